"""Turn a notebook that has run into a page of Markdown for Sphinx."""

import ast
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from nbformat import NotebookNode

from bnlab.course import homework
from bnlab.course.saving import is_only_a_widget
from bnlab.exercises import QUESTIONS
from website import markdown, markup
from website.drawing import CLAIM, EXPLORER, PICTURE, SAVED

TRAIN_HERE, SPOILER = "train-here", "spoiler"  # tags of cells


def raw(html: str) -> str:
    return f"````{{raw}} html\n{html}\n````" if html else ""


def exercises(notebook: NotebookNode) -> dict[str, str]:
    """The starting code of each exercise, by its name."""
    return {each.name: each.stub for each in homework.assignments(notebook)}


def outputs_of(notebook: NotebookNode, kind: str) -> list[dict[str, Any]]:
    every = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.data[kind] for output in every if kind in output.get("data", {})]


def page(notebook: NotebookNode, file: str) -> str:
    """`file` is the name under which the notebook can be downloaded."""
    title = markdown.opening_heading("\n\n".join(filter(None, _blocks(notebook))))
    if title is None:
        raise ValueError(f"{file} must begin with a heading, which is its page's title.")
    ending = raw(markup.answer_file()) if exercises(notebook) else ""
    opening = markup.download(file) + markup.not_run() * (SAVED in notebook.metadata)
    return "\n\n".join([f"# {title.words}", raw(opening), title.rest, ending])


def _blocks(notebook: NotebookNode) -> Iterator[str]:
    setup: list[str] = []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if homework.NOTEBOOK_ONLY in tags:
            continue
        if cell.cell_type == "markdown":
            yield cell.source
        elif exercise := homework.exercise_in(cell.source):
            name, stub = exercise
            yield raw(
                markup.question(name, stub)
                if name in QUESTIONS
                else markup.exercise(name, stub, setup)
            )
        elif TRAIN_HERE in tags:
            yield raw(markup.race(setup))
        else:
            setup += homework.definitions(cell.source)
            yield from _code_and_outputs(cell)


def _code_and_outputs(cell: NotebookNode) -> Iterator[str]:
    """Folded code takes its claims with it. Its pictures and tables stay in view."""
    shown = [o for o in cell.outputs if not is_only_a_widget(o) and o.get("name") != "stderr"]
    block = f"````python\n{cell.source}\n````"
    is_an_explorer = ast.unparse(ast.parse(cell.source).body[-1:]).startswith("explorers.")
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        claims = [o for o in shown if CLAIM in o.get("data", {})]
        inside = [o for o in shown if o in claims or (claims and "text" in o)]
        shown = [o for o in shown if o not in inside]
        comment = cell.source.partition("\n")[0].removeprefix("# ")
        yield markup.code_fold(comment, len(claims), SPOILER in cell.metadata.get("tags", []))
        yield from (block, *map(raw, _outputs(inside)), "</details>")
    elif not (is_an_explorer and len(ast.parse(cell.source).body) == 1):  # that would add nothing
        yield block
    yield from map(raw, _outputs(shown))
    if is_an_explorer and not any(EXPLORER in o.get("data", {}) for o in shown):
        yield raw(markup.still_explorer())


def _outputs(shown: list[NotebookNode]) -> Iterator[str]:
    """Printed lines and claims that follow each other share one box."""
    for is_printed, outputs in groupby(shown, lambda o: "text" in o or CLAIM in o.data):
        if is_printed:
            yield markup.printed(o.text if "text" in o else o.data[CLAIM] for o in outputs)
        else:
            yield from (_displayed(output.data) for output in outputs)


def _displayed(data: dict[str, Any]) -> str:
    ways = {EXPLORER: markup.explorer, PICTURE: markup.picture, "text/html": markup.rich}
    for kind, show in ways.items():
        if kind in data:
            return show(data[kind])
    if set(data) != {"text/plain"}:
        raise ValueError(f"The site cannot show an output of the kinds {list(data)}.")
    return markup.printed([data["text/plain"]])
