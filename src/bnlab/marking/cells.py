"""Find the answers in a student's notebook, each with only the statements that it needs.

So the lesson's experiments do not run, and nor do the student's own trials and plots.
"""

import ast
import re
from collections.abc import Iterator

from bnlab.marking.records import Code
from bnlab.marking.statements import STAR, Statement, statements

CHECK = re.compile(r"""\bcheck\(\s*["'](\w+)["']\s*,\s*(\w*)""")


class Cells:
    """`sources` has the text of each cell, or None if the cell is damaged."""

    def __init__(self, sources: list[str | None]) -> None:
        self.damaged = [number for number, text in enumerate(sources, start=1) if text is None]
        self.checks = {found for text in sources for found in CHECK.findall(text or "")}
        self.statements = [_as_an_answer(s) for text in sources for s in statements(text or "")]

    def student(self) -> str:
        """What a line such as student = "Kim" says, if there is one."""
        for statement in reversed(self.statements):
            match statement.node:
                case ast.Assign([ast.Name("student")], ast.Constant(str() | int() as given)):
                    return str(given)
        return ""

    def versions(self, name: str, lesson: list[str]) -> Iterator[tuple[Code, tuple[Code, ...]]]:
        """Each definition of the answer with what it needs: the last first, but stubs after all.

        `lesson` names its fellow exercises. In another lesson, the name may mean something else.
        """
        checked = {exercise for exercise, _ in self.checks}
        if checked and checked.isdisjoint(lesson):
            return
        aliases = {given for exercise, given in self.checks if exercise == name} | {name}
        for place in self._by_preference(len(self.statements)):
            for alias in sorted(self.statements[place].sets & aliases):
                own = self._life(alias, place, len(self.statements))
                lines = [self.statements[place].code]
                lines += [self.statements[later].code.lstrip("\n") for later in own[1:]]
                lines += [f"{name} = {alias}"] * (alias != name)
                yield Code(name, "\n".join(lines)), self._needed_by(own)

    def _by_preference(self, at: int) -> list[int]:
        """Where to look for a name that is used there: upwards, and then from the end."""
        order = [*range(at - 1, -1, -1), *range(len(self.statements) - 1, at, -1)]
        return sorted(order, key=lambda place: self.statements[place].is_a_stub)

    def _life(self, name: str, start: int, end: int) -> list[int]:
        """The statement that sets it, and those that go on to change it."""
        life = [start]
        if not isinstance(self.statements[start].node, ast.Import | ast.ImportFrom):
            for place in range(start + 1, end):
                if name in self.statements[place].sets:
                    break
                life += [place] * (name in self.statements[place].changes)
        return life

    def _needed_by(self, own: list[int]) -> tuple[Code, ...]:
        needed = {place: STAR for place in range(own[0]) if STAR in self.statements[place].sets}
        waiting = list(own)
        while waiting:
            user = self.statements[at := waiting.pop()]
            runs_later = isinstance(user.node, ast.FunctionDef | ast.ClassDef)
            order = self._by_preference(at)
            for name in sorted(user.uses - user.sets):
                for start in [place for place in order if name in self.statements[place].sets][:1]:
                    end = len(self.statements) if runs_later or start > at else at
                    new = [p for p in self._life(name, start, end) if p not in [*own, *needed]]
                    needed |= dict.fromkeys(new, name)
                    waiting += new
        return tuple(Code(needed[place], self.statements[place].code) for place in sorted(needed))


def _as_an_answer(statement: Statement) -> Statement:
    """check("name", "b") is as good as name = "b"."""
    match statement.node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), given])) if (
            name.isidentifier() and not isinstance(given, ast.Name)
        ):
            return statements(f"{name} = {ast.unparse(given)}")[0]
    return statement
