"""Turn a notebook that has run into a page of Markdown for Sphinx."""

import ast
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any

from nbformat import NotebookNode

from bnlab.course.saving import is_only_a_widget
from bnlab.words import say
from website import markdown, markup
from website.drawing import CLAIM, EXPLORER, PICTURE


def raw(html: str) -> str:
    return f"````{{raw}} html\n{html}\n````" if html else ""


def exercises(notebook: NotebookNode) -> dict[str, str]:
    """The starting code of each code exercise, by its name."""
    return dict(filter(None, map(_exercise, notebook.cells)))


def outputs_of(notebook: NotebookNode, kind: str) -> list[dict[str, Any]]:
    every = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.data[kind] for output in every if kind in output.get("data", {})]


def page(notebook: NotebookNode, file: str) -> str:
    """`file` is the name under which the notebook can be downloaded."""
    title = markdown.opening_heading("\n\n".join(filter(None, _blocks(notebook))))
    if title is None:
        raise ValueError(f"{file} must begin with a heading, which is its page's title.")
    ending = raw(markup.answer_file()) if exercises(notebook) else ""
    return "\n\n".join([f"# {title.words}", raw(markup.download(file)), title.rest, ending])


def _blocks(notebook: NotebookNode) -> Iterator[str]:
    """A collapsed heading becomes a fold, which ends at the next heading of its rank or above."""
    rank = 0  # of the open fold
    setup: list[str] = []
    for cell in notebook.cells:
        heading = markdown.opening_heading(cell.source) if cell.cell_type == "markdown" else None
        if heading and heading.rank <= rank:
            rank = 0
            yield "</details>"
        if markdown.NOTEBOOK_ONLY in cell.metadata.get("tags", []):
            continue
        if heading and not rank and cell.metadata.get("jp-MarkdownHeadingCollapsed"):
            rank = heading.rank
            yield from (f"<details><summary>{escape(heading.words)}</summary>", heading.rest)
        elif cell.cell_type == "markdown":
            yield cell.source
        elif exercise := _exercise(cell):
            yield raw(markup.exercise(*exercise, setup))
        else:
            setup += _definitions(cell.source)
            yield _code(cell)
            yield from map(raw, _outputs(cell))
    yield "</details>" if rank else ""


def _exercise(cell: NotebookNode) -> tuple[str, str] | None:
    """The name and the starting code, if the cell ends with check("name", name)."""
    match ast.parse(cell.source).body[-1:] if cell.cell_type == "code" else []:
        case [ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(name), ast.Name(given)])) as last]:
            if name == given:
                return name, "\n".join(cell.source.split("\n")[: last.lineno - 1]).rstrip()
    return None


def _code(cell: NotebookNode) -> str:
    if "\n" not in cell.source and any(EXPLORER in each.get("data", {}) for each in cell.outputs):
        return ""  # the explorer says all that this line does
    block = f"````python\n{cell.source}\n````"
    if not cell.metadata.get("jupyter", {}).get("source_hidden"):
        return block
    words = say("Code: {comment}", comment=cell.source.partition("\n")[0].removeprefix("# "))
    return f"<details><summary>{escape(words)}</summary>\n\n{block}\n\n</details>"


def _outputs(cell: NotebookNode) -> Iterator[str]:
    """Printed lines and claims that follow each other share one box."""
    shown = [o for o in cell.outputs if not is_only_a_widget(o) and o.get("name") != "stderr"]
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


def _definitions(code: str) -> Iterator[str]:
    """What an answer can use from a cell: imports, functions, classes and written-out values."""
    for node in ast.parse(code).body:
        if isinstance(node, ast.ImportFrom):  # name by name, as some will fail in the browser
            yield from (f"from {node.module} import {ast.unparse(name)}" for name in node.names)
        elif isinstance(node, ast.Import | ast.FunctionDef | ast.ClassDef) or _is_written_out(node):
            yield ast.unparse(node)


def _is_written_out(node: ast.stmt) -> bool:
    """Whether it assigns only literals, perhaps inside `np.array`."""
    if not isinstance(node, ast.Assign):
        return False
    parts = [part for part in ast.walk(node.value) if isinstance(part, ast.Name | ast.Attribute)]
    return {ast.unparse(part) for part in parts} <= {"np", "np.array"}
