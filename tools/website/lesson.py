"""Turn a notebook that has run into a page of Markdown for Sphinx."""

import ast
import re
from collections.abc import Iterator
from html import escape
from typing import Any

from nbformat import NotebookNode

from bnlab.course.saving import is_only_a_widget
from website import markup
from website.drawing import EXPLORER, PICTURE

# How a lesson marks what differs between JupyterLab and the site. docs/website.md describes them.
NOTEBOOK_ONLY = "notebook-only"
NOTEBOOK_WORDS = re.compile(rf' ?<(span|div) class="{NOTEBOOK_ONLY}">.*?</\1>', re.DOTALL)
SITE_WORDS = re.compile(r"<!-- site:(.*?) ?-->", re.DOTALL)

CHECK = re.compile(r'\s*^check\("(\w+)", \1\)\s*\Z', re.MULTILINE)
HEADING = re.compile(r"(#+) (.*)")


def raw(html: str) -> str:
    return f"````{{raw}} html\n{html}\n````" if html else ""


def exercises(notebook: NotebookNode) -> dict[str, str]:
    """The starting code of each code exercise, by its name."""
    found = [CHECK.search(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    return {match[1]: match.string[: match.start()] for match in found if match}


def outputs_of(notebook: NotebookNode, kind: str) -> list[dict[str, Any]]:
    every = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.data[kind] for output in every if kind in output.get("data", {})]


def page(notebook: NotebookNode, file: str) -> str:
    """`file` is the name under which the notebook can be downloaded."""
    title, rest = "\n\n".join(filter(None, _blocks(notebook))).split("\n", 1)
    download = raw(
        f'<p class="download-lesson"><a href="notebooks/{file}" download>Download this notebook</a>'
        ' to <a href="installing.html">run and change</a> its experiments.</p>'
    )
    ending = raw(markup.ANSWER_FILE) if exercises(notebook) else ""
    return "\n\n".join([title, download, rest, ending])


def _blocks(notebook: NotebookNode) -> Iterator[str]:
    """A collapsed heading becomes a fold, which ends at the next heading of its rank or above."""
    rank = 0  # of the open fold
    setup: list[str] = []
    for cell in notebook.cells:
        heading = HEADING.match(cell.source) if cell.cell_type == "markdown" else None
        if heading and len(heading[1]) <= rank:
            rank = 0
            yield "</details>"
        if NOTEBOOK_ONLY in cell.metadata.get("tags", []):
            continue
        if heading and cell.metadata.get("jp-MarkdownHeadingCollapsed"):
            rank = len(heading[1])
            yield f"<details><summary>{escape(heading[2])}</summary>"
            yield _prose(cell.source[heading.end() :])
        elif cell.cell_type == "markdown":
            yield _prose(cell.source)
        elif check := CHECK.search(cell.source):
            yield raw(markup.exercise(check[1], cell.source[: check.start()], setup))
        else:
            setup += _definitions(cell.source)
            yield _code(cell)
            yield from (
                raw(_output(output)) for output in cell.outputs if not is_only_a_widget(output)
            )
    yield "</details>" if rank else ""


def _prose(text: str) -> str:
    text = SITE_WORDS.sub(r"\1", NOTEBOOK_WORDS.sub("", text))
    return re.sub(r"(?m)^ (?=\S)|^-  (?=\S)", lambda match: match[0][:-1], text)


def _code(cell: NotebookNode) -> str:
    if re.fullmatch(r"explorers\.\w+\([^\n]*\)", cell.source):
        return ""  # the explorer says all that this line does
    block = f"```python\n{cell.source}\n```"
    if not cell.metadata.get("jupyter", {}).get("source_hidden"):
        return block
    words = escape(cell.source.partition("\n")[0].removeprefix("# "))
    return f"<details><summary>Code: {words}</summary>\n\n{block}\n\n</details>"


def _output(output: NotebookNode) -> str:
    if output.output_type == "stream":
        return markup.printed(output.text) if output.name == "stdout" else ""
    ways = {EXPLORER: markup.explorer, PICTURE: markup.picture, "text/html": markup.rich}
    for kind, show in ways.items():
        if kind in output.data:
            return show(output.data[kind])
    if set(output.data) != {"text/plain"}:
        raise ValueError(f"The site cannot show an output of the kinds {list(output.data)}.")
    return markup.printed(output.data["text/plain"])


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
