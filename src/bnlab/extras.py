"""What lessons 11, 12 and 14 need beyond the course: PyTorch, TensorFlow and two models."""

import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from packaging.requirements import Requirement

from bnlab.course import saved_results
from bnlab.course.saved_results import UnavailableError
from bnlab.words import say

CPU_BUILDS = "https://download.pytorch.org/whl/cpu"
OTHER_NAMES = {"tensorflow": ["tensorflow-cpu", "tensorflow-macos"]}


class MissingExtraError(UnavailableError, ModuleNotFoundError):
    """A library is missing, or too old."""


class DownloadError(UnavailableError, RuntimeError):
    """A model could not be fetched."""


def require_frameworks() -> None:
    """Raise an error that gives the install command, unless the `frameworks` extra is installed."""
    _require("11", say("the `frameworks` extra"), _wanted("bnlab", "frameworks"))


def require_torch() -> None:
    """The same for the `torch` extra, which has no TensorFlow and no Keras."""
    # An installed `transformers` ignores a PyTorch that is older than it asks for.
    for_transformers = _wanted("transformers", "torch") if _version("transformers") else []
    _require("12", say("the `torch` extra"), _wanted("bnlab", "torch") + _torch(for_transformers))


def require_pytorch() -> None:
    """The same for PyTorch alone."""
    _require("14", "PyTorch", _torch(_wanted("bnlab", "torch")))


def download(model: str, revision: str, files: list[str]) -> Path:
    """Fetch these files of one version of a model, unless they are cached. Return their folder."""
    from huggingface_hub import constants, hf_hub_download

    try:
        paths = [hf_hub_download(model, file, revision=revision) for file in files]
    except Exception as error:  # a connection can fail in many ways
        host = urlsplit(constants.ENDPOINT).hostname
        told = say(
            "Could not download {model} from {host}: {cause}\n\nCheck your connection, that your "
            "network lets {host} through, and that the disk has room. Then choose Run All Cells "
            "again. Files that arrived are kept.",
            model=model,
            host=host,
            cause=_cause(error),
        )
        raise DownloadError(told + _meanwhile("12")) from None
    return Path(paths[0]).parent


def _cause(error: BaseException) -> str:
    """The hub's library wraps the cause in advice of its own. A file may be on another host."""
    if (response := getattr(error, "response", None)) is not None:
        host, status = urlsplit(str(response.url)).hostname, response.status_code
        return say("{host} answered with status {status}.", host=host, status=status)
    if error.__cause__:
        return _cause(error.__cause__)
    return f"{type(error).__name__}: {str(error)[:200]}"


def _wanted(package: str, extra: str) -> list[Requirement]:
    every = map(Requirement, metadata.requires(package) or [])
    return [each for each in every if each.marker and each.marker.evaluate({"extra": extra})]


def _torch(requirements: list[Requirement]) -> list[Requirement]:
    return [each for each in requirements if each.name == "torch"]


def _require(lesson: str, needs: str, wanted: list[Requirement]) -> None:
    unmet = [(each, fault) for each in wanted if (fault := _fault(each))]
    if not unmet:
        return
    lines = {each.name: f'"{each.name}{each.specifier}"' for each, _ in unmet}
    commands = []
    # On Linux the usual PyTorch brings 3 GB for GPUs. Who has one already may want those.
    if sys.platform == "linux" and find_spec("torch") is None:
        commands.append(f"%pip install {lines.pop('torch')} --index-url {CPU_BUILDS}")
    if lines:
        commands.append(f"%pip install {' '.join(lines.values())}")
    faults = {each.name: fault for each, fault in unmet}
    told = say(
        "This lesson needs {needs}: {faults}. Run this in a new cell, and then choose Kernel > "
        "Restart Kernel and Run All Cells:",
        needs=needs,
        faults=", ".join(faults.values()),
    )
    raise MissingExtraError("\n    ".join([f"{told}\n", *commands]) + _meanwhile(lesson))


def _fault(wanted: Requirement) -> str:
    if find_spec(wanted.name.replace("-", "_")) is None:
        return say("{name} is missing", name=wanted.name)
    found = _version(wanted.name)
    is_old = found and not wanted.specifier.contains(found, prereleases=True)
    return say("{name} {version} is too old", name=wanted.name, version=found) if is_old else ""


def _version(name: str) -> str | None:
    names = [name, *OTHER_NAMES.get(name, [])]
    return next((found.version for n in names for found in metadata.distributions(name=n)), None)


def _meanwhile(lesson: str) -> str:
    return "\n\n" + say(saved_results.WORDS["meanwhile"]) if saved_results.stand_in(lesson) else ""
