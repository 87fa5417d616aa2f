"""Read Markdown with markdown-it, the parser that MyST uses, and change it for the site.

docs/website.md describes how a lesson marks what differs between JupyterLab and the site.
"""

from collections.abc import Mapping
from html.parser import HTMLParser
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bnlab.course.homework import NOTEBOOK_ONLY

SITE_ONLY = "site:"
PARSER = MarkdownIt().enable("table").use(dollarmath_plugin)


class Heading(NamedTuple):
    rank: int
    words: str
    rest: str  # the Markdown below it


def opening_heading(text: str) -> Heading | None:
    match PARSER.parse(text):
        case [Token(type="heading_open", tag=tag, map=[_, end]), inside, *_]:
            return Heading(int(tag[1]), inside.content, "\n".join(text.split("\n")[end:]))
    return None


def first_bold(text: str) -> str:
    """The words of the first bold passage, as Markdown."""
    tokens = [child for token in PARSER.parse(text) for child in token.children or []]
    kinds = [token.type for token in tokens]
    inside = tokens[kinds.index("strong_open") + 1 : kinds.index("strong_close")]
    return "".join(f"{t.markup}{t.content}{t.markup * bool(t.content)}" for t in inside)


def formulas(text: str) -> list[str]:
    """The TeX of each formula that has a line to itself."""
    return [token.content for token in PARSER.parse(text) if token.type == "math_block"]


def for_the_site(parser: MarkdownIt, pages: Mapping[str, str]) -> None:
    """A plugin. `pages` says which page each linked file has become, by the file's name.

    It is empty for a lesson that this site leaves out.
    """

    def rule(state: StateCore) -> None:
        state.tokens[:] = _as_shown(state.tokens, state)
        for token in (token for token in state.tokens if token.children):
            token.children = _as_shown(token.children, state)
            token.children = _without_dead_links(token.children, pages)
            for child in token.children:
                for key in child.attrs.keys() & {"href", "src"}:
                    child.attrs[key] = _relinked(str(child.attrs[key]), pages)

    parser.core.ruler.push("for_the_site", rule)


def _as_shown(tokens: list[Token], state: StateCore) -> list[Token]:
    """Without what is for the notebook alone, and with what is for the site alone."""
    shown: list[Token] = []
    hiding, depth = "", 0  # the tag that hides its content, and how many of its kind are open
    for token in tokens:
        html = _Html(token.content if token.type in ("html_block", "html_inline") else "")
        if not depth and html.hiding:
            hiding = html.hiding
            if shown and shown[-1].type == "text":
                shown[-1].content = shown[-1].content.removesuffix(" ")
        if hiding:
            depth += html.opened.count(hiding) - html.closed.count(hiding)
            hiding = hiding if depth else ""
        elif html.comment.lstrip().startswith(SITE_ONLY):
            words = html.comment.lstrip().removeprefix(SITE_ONLY).rstrip()
            shown += _parsed(words + token.content.partition("-->")[2], token, state)
        else:
            shown.append(token)
    if hiding:
        raise ValueError(f'A <{hiding} class="{NOTEBOOK_ONLY}"> is never closed.')
    return shown


def _parsed(text: str, like: Token, state: StateCore) -> list[Token]:
    if like.block:
        return state.md.parse(text, state.env)
    return state.md.inline.parse(text, state.md, state.env, [])


class _Html(HTMLParser):
    """The tags and the first comment of one piece of HTML."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.opened, self.closed, self.hiding, self.comment = [], [], "", ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.opened.append(tag)
        if NOTEBOOK_ONLY in (dict(attrs).get("class") or "").split():
            self.hiding = tag

    def handle_endtag(self, tag: str) -> None:
        self.closed.append(tag)

    def handle_comment(self, data: str) -> None:
        self.comment = self.comment or data


def _without_dead_links(tokens: list[Token], pages: Mapping[str, str]) -> list[Token]:
    kept, is_dead = [], False
    for token in tokens:
        if token.type == "link_open":
            address = urlsplit(str(token.attrs["href"]))
            is_dead = not address.scheme and pages.get(PurePosixPath(address.path).name) == ""
        if not (is_dead and token.type in ("link_open", "link_close")):
            kept.append(token)
    return kept


def _relinked(address: str, pages: Mapping[str, str]) -> str:
    """All pages and pictures stand in one folder."""
    parts = urlsplit(address)
    name = PurePosixPath(parts.path).name
    return address if parts.scheme else parts._replace(path=pages.get(name, name)).geturl()
