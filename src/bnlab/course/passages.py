"""The words in a cell, apart from its code, its equations and its folds.

Each function hands every passage to `translate`, and puts what that returns in the same place. So
the same walk lists the passages for a translator, and makes a lesson in another language.
"""

import ast
import io
import re
import tokenize
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from bnlab.experiments.methods import NAMES

# A label is only shown. Any other string may be a key too, so it is the same throughout a lesson.
Kind = Literal["prose", "formula", "comment", "label", "string"]


class Passage(NamedTuple):
    kind: Kind
    text: str


Translate = Callable[[Passage], str]
Edit = tuple[tuple[int, int], tuple[int, int], str]  # from, to, each as (line, byte); the new code

BETWEEN_PASSAGES = re.compile(
    r"(?sm)(```.*?```|\$\$.*?\$\$|</?(?:details|summary|div)\b.*?>|<!--part:\w+-->|^#+ |\n\s*\n)"
)
PYTHON = re.compile(r"(?s)```python\n(.*)```")
IN_A_FORMULA = re.compile(r"(?<=\\text\{)[^{}]+")
SHOWING, LABELS = {"print", "claim"}, {"title", "xlabel", "ylabel", "across"}
NAME_IN_CODE = re.compile(r"\S*([_/\d]|\.\w)\S*")  # such as "bn1.weight"


def in_prose(markdown: str, translate: Translate) -> str:
    """A passage is a paragraph, a list, a table, or the words of a heading or of a fold's title."""
    pieces = BETWEEN_PASSAGES.split(markdown)
    for place, piece in enumerate(pieces):
        if code := PYTHON.fullmatch(piece):
            pieces[place] = f"```python\n{in_code(code[1], translate)}```"
            continue
        if place % 2 == 0 and (text := piece.strip()):
            piece = piece.replace(text, translate(Passage("prose", text)))
        pieces[place] = IN_A_FORMULA.sub(lambda text: translate(Passage("formula", text[0])), piece)
    return "".join(pieces)


def in_code(code: str, translate: Translate) -> str:
    """A passage is a string with words in it, or a comment of one or more lines."""
    source = code.encode()
    starts = [0, 0, *accumulate(map(len, source.splitlines(keepends=True)))]  # lines count from 1
    edits = [*_comments(code, translate), *_strings(ast.parse(code), "string", translate)]
    for (first, start), (last, end), new in sorted(edits, reverse=True):
        source = source[: starts[first] + start] + new.encode() + source[starts[last] + end :]
    return source.decode()


def _comments(code: str, translate: Translate) -> Iterator[Edit]:
    tokens = tokenize.generate_tokens(io.StringIO(code).readline)
    comments = [token for token in tokens if token.type == tokenize.COMMENT]

    def block(numbered: tuple[int, tokenize.TokenInfo]) -> object:
        number, token = numbered
        return token.start[0] - number if token.line.lstrip().startswith("#") else token

    for _, numbered in groupby(enumerate(comments), block):
        first, *_ = lines = [token for _, token in numbered]
        text = "\n".join(line.string.removeprefix("#").strip() for line in lines)
        if _has_words(text) and (new := translate(Passage("comment", text))) != text:
            start = first.start[0], len(first.line[: first.start[1]].encode())
            end = lines[-1].end[0], len(lines[-1].line.rstrip().encode())
            yield start, end, "# " + new.replace("\n", f"\n{' ' * first.start[1]}# ")


def _strings(node: ast.AST, kind: Kind, translate: Translate) -> Iterator[Edit]:
    match node:
        case ast.Constant(str(text)) if _is_for_reading(text, kind):
            yield from _edit(node, Passage(kind, text), "", translate)
        case ast.JoinedStr(parts):
            words = "".join(str(part.value) for part in parts if isinstance(part, ast.Constant))
            if _is_for_reading(words, kind):
                yield from _edit(node, Passage(kind, "".join(map(_part, parts))), "f", translate)
        case ast.Call(ast.Name("check")):
            return
        case _:
            is_shown = (isinstance(node, ast.Call) and ast.unparse(node.func) in SHOWING) or (
                isinstance(node, ast.keyword) and node.arg in LABELS
            )
            for child in ast.iter_child_nodes(node):
                yield from _strings(child, "label" if is_shown else "string", translate)


def _part(part: ast.expr) -> str:
    """A piece of an f-string, as it stands between the quotes."""
    if isinstance(part, ast.FormattedValue):
        conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
        form = "".join(map(_part, getattr(part.format_spec, "values", [])))
        return f"{{{ast.unparse(part.value)}{conversion}{form and ':'}{form}}}"
    return str(ast.literal_eval(part)).replace("{", "{{").replace("}", "}}")


def _edit(node: ast.expr, passage: Passage, prefix: str, translate: Translate) -> Iterator[Edit]:
    if (new := translate(passage)) != passage.text:
        escaped = new.replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n")
        end = node.end_lineno or 0, node.end_col_offset or 0
        yield (node.lineno, node.col_offset), end, f'{prefix}"{escaped}"'


def _is_for_reading(text: str, kind: Kind) -> bool:
    is_an_id = kind == "string" and (text in NAMES or NAME_IN_CODE.fullmatch(text))
    return _has_words(text) and not is_an_id


def _has_words(text: str) -> bool:
    return bool(re.search("[A-Za-z]{2}", text))
