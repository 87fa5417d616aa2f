"""A Sphinx extension: typeset the math when the site is built, and link each (3.7) to its place."""

import json
import re
import subprocess
from functools import cache
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

TAG = re.compile(r"\\tag\{(\w+\.\d+)\}")
CITED = re.compile(r"\((\w+\.\d+)\)")
PARTICLE, PUNCTUATION = r"[^\W\d]+", r"[.,;:?!)]+"
NO_LINKS_IN = (nodes.literal, nodes.literal_block, nodes.raw, nodes.reference, nodes.title)


def setup(app: Sphinx) -> None:
    app.add_transform(Formulas)


class Formulas(SphinxTransform):
    default_priority = 700  # before Sphinx sees any math, or it would add MathJax from elsewhere

    def apply(self) -> None:
        source = Path(self.env.srcdir)
        self._typeset(source / "typeset.mjs")
        for text in list(self.document.findall(nodes.Text)):
            if not isinstance(text.parent, NO_LINKS_IN):
                text.parent.replace(text, _with_links(str(text), _pages(source)))

    def _typeset(self, script: Path) -> None:
        inline = list(self.document.findall(nodes.math))
        blocks = list(self.document.findall(nodes.math_block))
        parts = [side_by_side(TAG.sub("", block.astext())) for block in blocks]
        tex = [node.astext() + _take_punctuation(node) for node in inline]
        tex += [rf"\displaystyle {part}" for each in parts for part in each]
        done = subprocess.check_output(["node", script], input=json.dumps(tex), encoding="utf-8")
        typeset = iter(json.loads(done))
        for node in inline:
            html = f'<span translate="no">{next(typeset)}</span>'
            if len(node.astext()) < 24:  # it stays on one line, with any particle that follows
                html = f'<span class="short-formula">{html}{_take(node, PARTICLE)}</span>'
            node.replace_self(nodes.raw("", html, format="html"))
        for block, each in zip(blocks, parts, strict=True):
            html = (
                f'<div class="formula" translate="no">{"".join(next(typeset) for _ in each)}</div>'
            )
            name = ""
            if tag := TAG.search(block.astext()):
                name, html = f' id="eq-{tag[1]}"', f"{html}<span>({tag[1]})</span>"
            html = f'<div class="equation"{name}>{html}</div>'
            block.replace_self(nodes.raw("", html, format="html"))


def _take_punctuation(node: nodes.Node) -> str:
    """Move a comma or the like from the text after `node` into TeX, or it could start a line."""
    marks = _take(node, PUNCTUATION)
    return marks and rf"\text{{{marks}}}"


def _take(node: nodes.Node, pattern: str) -> str:
    """Remove what matches from the start of the text after `node`, and return it."""
    after = node.next_node(descend=False, siblings=True)
    if not isinstance(after, nodes.Text) or not (found := re.match(pattern, after)):
        return ""
    after.parent.replace(after, nodes.Text(after[found.end() :]))
    return found[0]


def side_by_side(tex: str) -> list[str]:
    """Cut a line of formulas at its wide spaces, so that a phone can put them one under another."""
    parts = [""]
    for piece in re.split(r"(\\q?quad\b)", tex):
        opened = len(re.findall(r"(?<!\\)\{|\\begin\b|\\left\b", parts[-1]))
        closed = len(re.findall(r"(?<!\\)\}|\\end\b|\\right\b", parts[-1]))
        if piece.endswith("quad") and opened == closed:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts if part.strip()]


@cache
def _pages(source: Path) -> dict[str, str]:
    """The page of each numbered equation."""
    return json.loads((source / "course.json").read_bytes())["equations"]


def _with_links(text: str, pages: dict[str, str]) -> list[nodes.Node]:
    made: list[nodes.Node] = []
    for place, piece in enumerate(CITED.split(text)):
        if place % 2 and piece in pages:
            address = f"{pages[piece]}.html#eq-{piece}"
            made.append(nodes.reference("", f"({piece})", refuri=address, internal=True))
        else:
            made.append(nodes.Text(f"({piece})" if place % 2 else piece))
    return made
