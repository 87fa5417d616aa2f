"""Read a cell's top-level statements, each with the names that it sets, changes and uses."""

import ast
import re
import symtable
import warnings
from tokenize import TokenError
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

DEFINITION = re.compile(r"^\s*(?:def|class) +(\w+)|^(\w+) *=", re.MULTILINE)
STAR = "*"  # what `from a import *` sets


class Statement(NamedTuple):
    code: str  # after as many empty lines as stand above it in its cell
    sets: set[str]  # afresh
    changes: set[str]  # as in total += 1, b[0] = 1 or b.append(1)
    uses: set[str]
    node: ast.stmt | None = None

    @property
    def is_a_stub(self) -> bool:
        match self.node:
            case ast.Assign(value=ast.Constant(None)):
                return True
        return "NotImplementedError" in self.uses


def statements(text: str) -> list[Statement]:
    """A cell that Python cannot read counts as one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            python = _as_python(text)
            return [_statement(node, python.split("\n")) for node in ast.parse(python).body]
    except (SyntaxError, TokenError, ValueError, RuntimeError, MemoryError):
        return [Statement(text, {a or b for a, b in DEFINITION.findall(text)}, set(), set())]


def _as_python(text: str) -> str:
    """IPython's own syntax, such as !pip, becomes calls. Lines keep their numbers."""
    text = re.sub(r"(?m)^%%(time|capture)\b.*|^%time +", "", text)
    blank = len(text) - len(text.lstrip("\n"))
    return "\n" * blank + TransformerManager().transform_cell(text)


def _statement(node: ast.stmt, lines: list[str]) -> Statement:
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
    is_a_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
    changes = set() if is_a_definition else _changed_in(node) | (sets & uses)
    return Statement("\n" * (first - 1) + own, sets - changes, changes, uses | changes, node)


def _changed_in(statement: ast.stmt) -> set[str]:
    changed = set()
    for node in ast.walk(statement):
        match node:
            case (
                ast.AugAssign(owner)
                | ast.Subscript(owner, ctx=ast.Store())
                | ast.Attribute(owner, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(owner)))
            ):
                while isinstance(owner, ast.Subscript | ast.Attribute):
                    owner = owner.value
                changed |= {owner.id} if isinstance(owner, ast.Name) else set()
    return changed
