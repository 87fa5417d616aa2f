"""Start JupyterLab, and check beforehand the options that are meant for it."""

import argparse
import os
import re
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

SETTING = re.compile(r"--([A-Za-z_]\w*\.[\w.]+)(?:=.*)?")  # such as --ServerApp.port=9000
SHOWN = {"no-browser": "only print the address to open", "port": "default: 8888, or the next free"}


def add_options(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    """Teach `parser` JupyterLab's options. Those that are given end up in the list `for_lab`."""
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.labapp import LabApp

    apps: list[Any] = [ServerApp(), LabApp()]
    flags = {flag: None for app in apps for flag in app.flags}
    settings = {alias: setting for app in apps for alias, setting in app.aliases.items()}
    settings |= {found[1]: found[1] for found in map(SETTING.fullmatch, arguments) if found}
    traits = {
        f"{owner.__name__}.{name}": trait
        for app in apps
        for owner in app.classes
        for name, trait in owner.class_traits(config=True).items()
    }
    for name in flags | settings:
        option = f"--{name}" if len(name) > 1 else f"-{name}"
        how: dict[str, Any] = {"action": "append_const", "const": option}
        if name not in flags:
            checked = partial(_checked, name, traits.get(settings[name]))
            how = {"action": "append", "type": checked, "metavar": name.upper()}
        parser.add_argument(option, dest="for_lab", help=SHOWN.get(name, argparse.SUPPRESS), **how)


def _checked(name: str, trait: Any, value: str) -> str:
    from traitlets import Bool, Float, Int, TraitError

    try:
        if isinstance(trait, Bool | Int | Float):
            number = trait.validate(None, trait.from_string(value))
            if trait.name == "port" and not 0 <= number < 2**16:
                raise ValueError("a port is a number from 0 to 65535")
    except (ValueError, TraitError) as error:
        raise argparse.ArgumentTypeError(f"cannot be {value!r}: {error}") from None
    return f"--{name}={value}"


def start(lesson: Path, options: list[str]) -> None:
    """Serve the lesson's folder until Ctrl-C. JupyterLab's own login and loopback defaults stay."""
    from jupyterlab.labapp import LabApp

    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as is usual in a container
        options = [*options, "--allow-root"]
    os.chdir(lesson.parent)
    LabApp.launch_instance([*options, f"--LabApp.default_url=/lab/tree/{quote(lesson.name)}"])  # type: ignore[no-untyped-call]
