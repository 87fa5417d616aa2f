"""The HTML of pictures, explorers, exercises and outputs. web/src brings it to life."""

import json
import re
from collections.abc import Iterable
from html import escape
from typing import Any

from bs4 import BeautifulSoup

from bnlab.words import Phrases, say

PHONE = "(max-width: 640px)"  # as in web/src/figures.css

WORDS: Phrases = {
    "kept": "Your answers are kept in this browser only. Download them to hand them in, or to go "
    "on somewhere else.",
    "download": "Download my answers",
    "restore": "Load answers from a file",
    "notebook": "{download} to {install} its experiments.",
    "notebook: download": "Download this notebook",
    "notebook: install": "run and change",
    "check": "Check",
    "reset": "Start again",
    "back": "Back to what passed",
    "keys": "Shift+Enter checks. Esc, then Tab, leaves the editor.",
    "no controls": "The controls need JavaScript.",
    "no editor": "The editor needs JavaScript.",
}


def _words(kind: str) -> str:
    return escape(say(WORDS[kind]))


def _button(kind: str, more: str = "") -> str:
    return f'<button type="button" class="{kind}"{more}>{_words(kind)}</button>'


def answer_file() -> str:
    return f"""<div class="answer-file">
<p>{_words("kept")}</p>
{_button("download")}
{_button("restore")}
<input type="file" accept=".json,application/json" hidden>
<p role="status"></p>
</div>"""


def download(file: str) -> str:
    notebook = f'<a href="notebooks/{file}" download>{_words("notebook: download")}</a>'
    install = f'<a href="installing.html">{_words("notebook: install")}</a>'
    words = say(WORDS["notebook"], download=notebook, install=install)
    return f'<p class="download-lesson">{words}</p>'


def picture(data: dict[str, Any]) -> str:
    wide, narrow = (
        f'"{each["file"]}" width="{each["width"]}" height="{each["height"]}"'
        for each in (data["wide"], data["narrow"])
    )
    return (
        f'<picture class="still"><source media="screen and {PHONE}" srcset={narrow}>'
        f'<img src={wide} alt="{escape(data["alt"])}"></picture>'
    )


def explorer(data: dict[str, Any]) -> str:
    pictures = [
        f'<div class="picture bnlab-layer {name}" data-frames="{layout["folder"]}" '
        f'data-per-file="{layout["per_file"]}">{layout["background"]}'
        f'<div class="frame">{layout["frame"]}</div></div>'
        for name, layout in (("wide", data["wide"]), ("narrow", data["narrow"]))
    ]
    return (
        f'<div class="explorer"><div class="controls">{"".join(map(_control, data["controls"]))}'
        f'</div><noscript><p>{_words("no controls")}</p></noscript><div class="stage">'
        f'<p class="notice" role="status"></p>{"".join(pictures)}</div></div>'
    )


def _control(control: dict[str, Any]) -> str:
    """Its value is the position of its stop. The player enables it."""
    names, start, kind = control["names"], control["start"], control["kind"]
    common = f'data-names="{escape(json.dumps(names))}" autocomplete="off" disabled'
    label = f"<span>{escape(control['label'])}</span>"
    if kind == "switch":
        inside = f'<input type="checkbox" {common}{" checked" * start}>{label}'
    elif kind == "menu":
        options = [
            f'<option value="{i}"{" selected" * (i == start)}>{escape(name)}</option>'
            for i, name in enumerate(names)
        ]
        inside = f"{label}<select {common}>{''.join(options)}</select>"
    else:
        inside = (
            f'{label}<input type="range" min="0" max="{len(names) - 1}" value="{start}" {common}>'
            f'<b aria-hidden="true" style="min-width: {max(map(len, names))}ch">'
            f"{escape(names[start])}</b>"
        )
    return f'<label class="{kind}">{inside}</label>'


def exercise(name: str, stub: str, setup: list[str]) -> str:
    return f"""<div class="exercise" data-name="{name}" data-setup="{escape(json.dumps(setup))}">
<pre class="plain">{escape(stub)}</pre>
<div class="editor"></div>
<div class="buttons">
{_button("check")}
{_button("reset")}
{_button("back", " hidden")}
<span class="passes"></span>
<span class="keys">{_words("keys")}</span>
</div>
<noscript><p>{_words("no editor")}</p></noscript>
<p class="warning-line" role="alert"></p>
<div class="verdict" role="status"></div>
</div>"""


def printed(pieces: Iterable[str | dict[str, str]]) -> str:
    """Printed text, and claims. Those are sentences, so they may wrap."""
    html = "".join(
        escape(p) if isinstance(p, str) else f'<span class="claim">{escape(p["line"])}</span>\n'
        for p in pieces
    ).strip("\n")
    return f'<pre class="output">{html}</pre>' if html.strip() else ""


def rich(html: str) -> str:
    """An output that is HTML already: a table from pandas, or the clinic's report."""
    output = BeautifulSoup(html, "html.parser")
    for style in output.select("style"):
        style.decompose()
    for table in output.select("table"):
        del table["border"]
    for corner in output.select("th:empty"):
        corner.name = "td"
    for cell in output.select("td"):  # a range over seeds stays on one line
        cell.string = re.sub(r"\(.*?\)", lambda span: span[0].replace(" ", "\u00a0"), cell.text)
    return f'<div class="output">{output}</div>'
