"""The HTML of pictures, explorers, exercises and outputs. web/src brings it to life."""

import json
import re
from collections.abc import Iterable
from html import escape
from typing import Any

from bs4 import BeautifulSoup

from bnlab.exercises import QUESTIONS
from bnlab.words import ENGLISH, Phrases, language, say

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
    "code": "Code: {comment}",
    "code with claims": "Code: {comment} ({count} ✓)",
    "not run": "This site was built without PyTorch and TensorFlow. So this page shows the results "
    "that were saved with the lesson, and its pictures are stills. Its exercises work as usual.",
    "still": "Here this is a still, at the start of its controls. In the notebook, they move.",
    "choices": "Your choice",
    "decimals": "If it is not whole, two decimals are enough.",
    "student": "Your name or ID:",
    "earlier": "Back",
    "later": "Next",
    "train": "Train",
    "stop": "Stop",
    "query": "Search the course",
    "search": "Search",
}


def _words(kind: str) -> str:
    return escape(say(WORDS[kind]))


def _button(kind: str, more: str = "") -> str:
    return f'<button type="button" class="{kind}"{more}>{_words(kind)}</button>'


def answer_file() -> str:
    return f"""<div class="answer-file">
<p>{_words("kept")}</p>
<p><label>{_words("student")} <input class="student" maxlength="100"></label></p>
{_button("download")}
{_button("restore")}
<input type="file" accept=".json,application/json" hidden>
<p role="status"></p>
</div>"""


def installing() -> str:
    """The page that says how to get the notebooks. In another language, that is its README."""
    return "installing" if language() == ENGLISH else "overview"


def download(file: str) -> str:
    notebook = f'<a href="notebooks/{file}" download>{_words("notebook: download")}</a>'
    install = f'<a href="{installing()}.html">{_words("notebook: install")}</a>'
    words = say(WORDS["notebook"], download=notebook, install=install)
    return f'<p class="download-lesson">{words}</p>'


def not_run() -> str:
    return f'<p class="aside" data-pagefind-ignore>{_words("not run")}</p>'


def still_explorer() -> str:
    return f'<p class="aside" data-pagefind-ignore>{_words("still")}</p>'


def code_fold(comment: str, claims: int, is_spoiler: bool) -> str:
    """Only its opening. A spoiler is printed as an answer is: if the reader has opened it."""
    words = say(WORDS["code with claims" if claims else "code"], comment=comment, count=claims)
    return f'<details class="code{" answer" * is_spoiler}"><summary>{escape(words)}</summary>'


def search() -> str:
    return f"""<form class="search-page" role="search" aria-label="{_words("query")}">
<input type="search" name="q" aria-label="{_words("query")}" autocomplete="off">
<button>{_words("search")}</button>
<p role="status"></p>
<div class="results"></div>
</form>"""


def race(setup: list[str]) -> str:
    return f"""<div class="race" data-setup="{escape(json.dumps(setup))}">
<div class="buttons">{_button("train")}{_button("stop", " hidden")}
<progress max="1" value="0" aria-label="{_words("train")}" hidden></progress></div>
<div class="verdict" role="status"></div>
<div class="chart"></div>
</div>"""


def picture(data: dict[str, Any]) -> str:
    if "narrow" not in data:  # a saved picture: on a phone it scrolls sideways
        still = data["wide"]
        image = f'"{still["file"]}" width="{still["width"]}" height="{still["height"]}"'
        return f'<div class="still saved"><img src={image} alt="{escape(data["alt"])}"></div>'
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
    buttons = _button("earlier") + _button("later") if kind == "stepper" else ""
    return f'<label class="{kind}">{inside}</label>{buttons and f"<div>{buttons}</div>"}'


def exercise(name: str, stub: str, setup: list[str]) -> str:
    return f"""<div class="exercise" data-name="{name}" data-setup="{escape(json.dumps(setup))}">
<pre class="plain" translate="no">{escape(stub)}</pre>
<div class="editor" translate="no"></div>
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


def question(name: str, stub: str) -> str:
    """The comments of its cell are the choices, such as "# a: Neither", or else what to give."""
    comments = [line.removeprefix("# ") for line in stub.split("\n") if line.startswith("#")]
    if isinstance(QUESTIONS[name].right, str):
        radio = f'type="radio" name="{name}" autocomplete="off"'
        labels = [
            f'<label><input {radio} value="{escape(letter)}"> {escape(words)}</label>'
            for letter, _, words in (comment.partition(": ") for comment in comments)
        ]
        inputs = f'<fieldset aria-label="{_words("choices")}">{"".join(labels)}</fieldset>'
    else:
        box = '<input type="text" autocomplete="off" size="10">'
        inputs = (
            f"<label>{escape(' '.join(comments))} {box}</label> <small>{_words('decimals')}</small>"
        )
    return f"""<div class="question" data-name="{name}" data-setup="[]">
<pre class="plain" translate="no" hidden>{escape(stub)}</pre>
<div class="editor">{inputs}</div>
<div class="buttons">{_button("check")}<span class="passes"></span></div>
<p class="warning-line" role="alert"></p>
<div class="verdict" role="status"></div>
</div>"""


def printed(pieces: Iterable[str | dict[str, str]]) -> str:
    """Printed text, and claims. Those are sentences, so they may wrap."""
    html = "".join(
        escape(p)
        if isinstance(p, str)
        else f'<span class="claim" translate="yes">{escape(p["line"])}</span>\n'
        for p in pieces
    ).strip("\n")
    return f'<pre class="output" translate="no">{html}</pre>' if html.strip() else ""


def rich(html: str) -> str:
    """An output that is HTML already: a table from pandas, or the clinic's report."""
    output = BeautifulSoup(html, "html.parser")
    for style in output.select("style"):
        style.decompose()
    for code in output.select("pre, code"):
        code["translate"] = "no"
    for table in output.select("table"):
        del table["border"]
    for corner in output.select("th:empty"):
        corner.name = "td"
    for cell in output.select("td"):  # a range over seeds stays on one line
        cell.string = re.sub(r"\(.*?\)", lambda span: span[0].replace(" ", "\u00a0"), cell.text)
    return f'<div class="output">{output}</div>'
