"""Find the answers in a student's notebook, each with only the statements that it needs.

So the lesson's experiments do not run, and nor do the student's own trials and plots.
"""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from bnlab.marking.records import Code

MOST_VERSIONS = 5  # of one answer
LOOPS = ast.For, ast.While, ast.With  # what they set is an experiment's, and no helper
CHECK = re.compile(r"""\bcheck\(\s*["'](\w+)["']\s*,\s*(\w*)""")
DEFINITION = re.compile(r"^\s*(?:def|class) +(\w+)|^(\w+) *=", re.MULTILINE)
STAR = "*"  # what `from a import *` sets


class Statement(NamedTuple):
    cell: int
    code: str  # after as many empty lines as stand above it in its cell
    sets: frozenset[str]
    uses: frozenset[str]


class Cells:
    """`sources` has the text of each cell, or None if the cell is damaged."""

    def __init__(self, sources: list[str | None]) -> None:
        self.damaged = [number for number, text in enumerate(sources, start=1) if text is None]
        self.statements = [s for n, text in enumerate(sources) for s in _statements(n, text or "")]
        self.checks = {found for text in sources for found in CHECK.findall(text or "")}

    def student(self) -> str:
        """The text in a line such as student = "Kim", if there is one."""
        for statement in reversed(self.statements):
            if found := re.fullmatch(r"""\s*student *= *(["'])(.*?)\1\s*(#.*)?""", statement.code):
                return found[2]
        return ""

    def versions(self, name: str, lesson: list[str]) -> list[tuple[Code, tuple[Code, ...]]]:
        """Each definition of the answer, the last first, with what it needs.

        `lesson` names its fellow exercises. In another lesson, the name may mean something else.
        """
        checked = {exercise for exercise, _ in self.checks}
        if checked and checked.isdisjoint(lesson):
            return []
        aliases = {given for exercise, given in self.checks if exercise == name} | {name}
        found = []
        for place, statement in reversed(list(enumerate(self.statements))):
            for alias in sorted(statement.sets & aliases):
                renaming = f"\n{name} = {alias}" * (alias != name)
                found.append((Code(name, statement.code + renaming), self._needed_by(place)))
        return list(dict.fromkeys(found))[:MOST_VERSIONS]

    def _needed_by(self, answer: int) -> tuple[Code, ...]:
        """For each name that it uses, the nearest definition above it, or else the last below."""
        above = range(answer - 1, -1, -1)
        order = [*above, *range(len(self.statements) - 1, answer, -1)]
        order.sort(key=lambda place: "NotImplementedError" in self.statements[place].uses)
        needed = {place: STAR for place in above if STAR in self.statements[place].sets}
        names, seen = sorted(self.statements[answer].uses), set(self.statements[answer].sets)
        while names:
            if (name := names.pop()) not in seen:
                seen.add(name)
                for place in [p for p in order if name in self.statements[p].sets][:1]:
                    needed.setdefault(place, name)
                    names += sorted(self.statements[place].uses)
        return tuple(Code(needed[place], self.statements[place].code) for place in sorted(needed))


def _statements(cell: int, text: str) -> Iterator[Statement]:
    """Those at the top level that set a name. A cell that Python cannot read counts as one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            python = _as_python(text)
            body, lines = ast.parse(python).body, python.split("\n")
            found = [_statement(cell, node, lines) for node in body if not isinstance(node, LOOPS)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        names = frozenset(a or b for a, b in DEFINITION.findall(text))
        found = [Statement(cell, text, names, frozenset())]
    yield from (statement for statement in found if statement.sets)


def _as_python(text: str) -> str:
    """IPython's own syntax, such as %time, becomes calls. Lines keep their numbers."""
    text = re.sub(r"\A\s*%%(time|capture)\b.*", lambda magic: "\n" * magic[0].count("\n"), text)
    blank = len(text) - len(text.lstrip("\n"))
    return "\n" * blank + TransformerManager().transform_cell(text)


def _statement(cell: int, node: ast.stmt, lines: list[str]) -> Statement:
    first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", []))])
    own = "\n".join(lines[first - 1 : node.end_lineno])
    if len(ast.parse(own).body) != 1:  # it shares its line with another
        own = ast.unparse(node)
    top = symtable.symtable(own, "cell", "exec")
    sets = {
        each.get_name() for each in top.get_symbols() if each.is_assigned() or each.is_imported()
    }
    if isinstance(node, ast.ImportFrom) and node.names[0].name == STAR:
        sets.add(STAR)
    uses, scopes = set(), [top]
    for scope in scopes:
        scopes += scope.get_children()
        uses |= {e.get_name() for e in scope.get_symbols() if e.is_global() and e.is_referenced()}
    return Statement(cell, "\n" * (first - 1) + own, frozenset(sets), frozenset(uses))
