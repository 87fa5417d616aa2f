"""Write the pages that Sphinx reads: the front page, the lessons and the manual."""

import json
import shutil
from pathlib import Path
from typing import Any

import nbformat
from translations.phrases import in_scripts

from bnlab.course.editions import edition, notice
from bnlab.course.handouts import remove_solutions
from bnlab.course.notebooks import Notebook, as_bytes, lessons, read
from bnlab.course.passages import in_prose
from bnlab.explorers.engine.theme import dark_rules
from bnlab.words import ENGLISH, Phrases, in_language, language, say
from website import ROOT, WEB, lesson, markdown, markup
from website.drawing import EXPLORER
from website.formulas import TAG

MANUAL = (
    "installing website troubleshooting api clinic teaching translating performance contributing"
)
TITLES: Phrases = {
    "overview": "Overview",
    "installing": "Installing",
    "website": "The website",
    "troubleshooting": "Troubleshooting",
    "api": "API",
    "clinic": "Diagnosing a model",
    "teaching": "Teaching",
    "translating": "Translating",
    "performance": "Performance",
    "contributing": "Contributing",
    "changelog": "Changelog",
    "digits": "The digits",
    "search": "Search",
}  # in the contents
PARTS = {"start": "00", "core": "01", "electives": "07"}  # each with its first lesson
CAPTIONS: Phrases = {"start": "Start", "core": "Core", "electives": "Electives", "manual": "Manual"}
FRONT_EXPLORER = "02_scale_and_shift"  # the front page shows this lesson's first
WORDS: Phrases = {
    "try it": "**Try it now.** The dotted outline is a batch of numbers, normalized to mean 0 and "
    "spread 1. Drag γ and β, the two numbers that a network learns for it."
}


def write(
    source: Path,
    chosen: list[Path],
    runs: Path,
    python: dict[str, Any],
    solutions: bool,
    codes: list[str],
) -> None:
    def content(notebook: Notebook) -> bytes:
        if not solutions:
            remove_solutions(notebook)
        return as_bytes(notebook)

    notebooks = {
        path.stem: nbformat.reads(content(read(runs / path.name)).decode(), 4) for path in chosen
    }
    own = ROOT / f"README.{language()}.md"
    manual = {own if own.is_file() else ROOT / "README.md": "overview"}
    manual |= {ROOT / "docs" / f"{name}.md": name for name in MANUAL.split()}
    manual |= {ROOT / "CHANGELOG.md": "changelog", ROOT / "src/bnlab/datasets/digits.md": "digits"}
    # A link to a page that is left out becomes text.
    pages = {path.name: "" for path in [*lessons(), *ROOT.glob("README*.md")]}
    pages |= {path.name: f"{name}.md" for path, name in manual.items()}
    pages |= {path.name: f"{path.stem}.md" for path in chosen}

    texts = {name: path.read_text("utf-8") for path, name in manual.items()}
    texts |= {name: lesson.page(notebook, f"{name}.ipynb") for name, notebook in notebooks.items()}
    texts["index"] = _front(notebooks, list(manual.values()))
    texts["search"] = (
        f"---\norphan: true\n---\n# {say(TITLES['search'])}\n\n{lesson.raw(markup.search())}"
    )
    for name, text in texts.items():
        (source / f"{name}.md").write_text(text, "utf-8")
    for path in ROOT.glob("docs/*.gif"):
        shutil.copy(path, source)
    (source / "extra" / "notebooks").mkdir()
    for path in chosen:
        (source / "extra" / "notebooks" / path.name).write_bytes(content(edition(path)))
    (source / "static" / "dark.css").write_text(_dark_figures(notebooks), "utf-8")

    exercises = {name: lesson.exercises(notebook) for name, notebook in notebooks.items()}
    tex = {name: "".join(markdown.formulas(texts[name])) for name in notebooks}
    equations = {tag: name for name in notebooks for tag in TAG.findall(tex[name])}
    course = {"exercises": exercises, "equations": equations, "python": python}
    in_english = []
    if language() != ENGLISH:
        course["words"] = {phrase: say(phrase) for phrase in in_scripts()}
        in_english = [name for path, name in manual.items() if path != own]
    context = {"others": [_switch(c) for c in codes if c != language()], "in_english": in_english}
    (source / "context.json").write_text(json.dumps(context))
    (source / "course.json").write_text(json.dumps(course, separators=(",", ":")))
    (source / "pages.json").write_text(json.dumps(pages))


def _switch(code: str) -> tuple[str, str, str]:
    """Another language: its code, the way to its pages from ours, and what it calls itself."""
    folder = "../" * (language() != ENGLISH) + f"{code}/" * (code != ENGLISH)
    with in_language(code):
        return code, folder, say("English")


def _front(notebooks: dict[str, nbformat.NotebookNode], manual: list[str]) -> str:
    parts: dict[str, list[str]] = {part: [] for part in PARTS}
    for name in notebooks:
        parts[max((first, part) for part, first in PARTS.items() if first <= name)[1]].append(name)
    parts = {part: names for part, names in parts.items() if names}

    contents = []
    for part, names in parts.items():
        items = []
        for name in names:
            title = markdown.opening_heading(notebooks[name].cells[0].source)
            items.append(f"- [{title.words}]({name}.md) {markdown.first_bold(title.rest)}")
        contents += [
            f"### {say(CAPTIONS[part])}",
            "\n".join(["```{container} lessons", *items, "```"]),
        ]
    for part, names in (parts | {"manual": manual}).items():
        entries = "\n".join(
            f"{say(TITLES[name])} <{name}>" if name in TITLES else name for name in names
        )
        contents.append(
            f"```{{toctree}}\n:hidden:\n:caption: {say(CAPTIONS[part])}\n\n{entries}\n```"
        )

    trial = ""
    if FRONT_EXPLORER in notebooks:
        explorer = lesson.outputs_of(notebooks[FRONT_EXPLORER], EXPLORER)[0]
        trial = f"{say(WORDS['try it'])}\n\n{lesson.raw(markup.explorer(explorer))}"
    page = in_prose((WEB / "front.md").read_text("utf-8"), lambda passage: say(passage.text))
    return page.format(
        notice=notice() * (language() != ENGLISH),
        installing=markup.installing(),
        trial=trial,
        first=next(iter(notebooks)),
        contents="\n\n".join(contents),
        answers=lesson.raw(markup.answer_file()),
    )


def _dark_figures(notebooks: dict[str, nbformat.NotebookNode]) -> str:
    """The theme is dark if the reader has chosen so, or has left it to a system that is."""
    drawn = json.dumps([lesson.outputs_of(notebook, EXPLORER) for notebook in notebooks.values()])
    chosen, left = (dark_rules(drawn, f'body[data-theme="{name}"]') for name in ("dark", "auto"))
    return (
        f"@media screen {{\n{chosen}\n}}\n"
        f"@media screen and (prefers-color-scheme: dark) {{\n{left}\n}}\n"
    )
