"""An exercise's answer as named steps, taken apart into single operations.

A step is a line such as `var = mean((x - mu)**2)  # the variance (1.2)`. Its comment holds its ID,
which mistakes are named after, and its equation. A step that no result needs is a decoy: a value
that a learner might use in place of the right one.
"""

import ast
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bnlab.inputs import Array, Axes, Shape

# A node's name, a number, or a tuple (operation, operand, ...). Axes are given as a frozenset.
Expression = Any

OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


def _last_term(terms: Array, axis: Axes, keepdims: bool) -> Array:
    """What a loop leaves if it assigns each term and does not add it."""
    return terms[tuple(slice(-1, None) if i in axis else slice(None) for i in range(terms.ndim))]


def _carried_total(terms: Array, axis: Axes, keepdims: bool) -> Array:
    """What a loop over rows or columns gives if it never resets its total."""
    return np.asarray(terms.sum(axis, keepdims=True).cumsum(axis=-2).cumsum(axis=0))


REDUCTIONS: dict[str, Any] = {
    **{name: getattr(np, name) for name in ("sum", "mean", "median", "max")},
    "last": _last_term,
    "carried": _carried_total,
}
FUNCTIONS: dict[str, Any] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide},
    **{"same": np.asarray, "minus": np.negative, "larger": np.maximum},
    **{name: getattr(np, name) for name in ("sqrt", "abs", "exp", "log", "log2", "log10", "tanh")},
}


class Node(NamedTuple):
    """One operation. It is `called` by an ID only if it is an argument, or a step's result."""

    expression: Expression
    step: str
    equation: str
    called: str = ""


Program = dict[str, Node]


@dataclass(frozen=True)
class Geometry:
    """The axes that `mean` and `sum` run over, and the ID of each way that they might run."""

    axes: Axes
    ways: Mapping[Axes, str]
    features: int = 1  # the axis along which a flat argument, such as gamma, lies
    count: str = "m"  # what the lessons call the number of terms


class WrongForm(NamedTuple):
    """A mistake that runs through all the steps. It needs the argument that it is `about`."""

    name: str
    explanation: str
    steps: str
    about: str = ""


@dataclass(frozen=True)
class Formulas:
    """Each of `forms` is one way to write the answer.

    `prepare` may reshape the arguments, and may add some for decoys, with names that begin with _.
    """

    geometry: Geometry
    forms: tuple[str, ...]
    prepare: Callable[[dict[str, Any]], dict[str, Any]] = dict
    wrong_forms: tuple[WrongForm, ...] = ()

    def inputs(self, arguments: dict[str, Any]) -> dict[str, Array]:
        """The arguments with equally many axes, and one more axis last, to count variants."""
        arrays = {name: np.asarray(v, float) for name, v in self.prepare(arguments).items()}
        ndim, lined_up = max(2, *(array.ndim for array in arrays.values())), {}
        for name, array in arrays.items():
            shape = (1,) * self.geometry.features * (array.ndim == 1) + array.shape
            lined_up[f"given {name}"] = array.reshape(shape + (1,) * (ndim + 1 - len(shape)))
        return lined_up


def parse(form: str, arguments: list[str], axes: Axes) -> Program:
    """The nodes of `form`, in an order in which they can be worked out."""
    program = {"m": Node(("count", frozenset(axes)), "", "", "the count of terms")}
    for name in arguments:
        program[name] = Node(
            ("same", f"given {name}"), "", "", "" if name[0] == "_" else f"`{name}`"
        )

    def add(tree: ast.expr, step: str, equation: str) -> Expression:
        match tree:
            case ast.Name(name):
                return name
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.UnaryOp(ast.USub(), operand):
                expression: Expression = ("minus", add(operand, step, equation))
            case ast.BinOp(left, operator, right):
                operands = add(left, step, equation), add(right, step, equation)
                expression = (OPERATORS[type(operator)], *operands)
            case ast.Call(ast.Name(name), [operand, *own]) if name in REDUCTIONS:
                over = frozenset(map(ast.literal_eval, own) if own else axes)
                expression = (name, add(operand, step, equation), over)
            case ast.Call(ast.Name(name), [operand]):
                expression = (name, add(operand, step, equation))
            case _:
                raise ValueError(f"A step cannot hold {ast.unparse(tree)}.")
        program[f"node {len(program)}"] = Node(expression, step, equation)
        return f"node {len(program) - 1}"

    for line in filter(None, map(str.strip, form.splitlines())):
        parts = re.fullmatch(r"(\w+) = (.*?) +# (.*?)(?: (\(\w+\.\d\)))?", line)
        if parts is None:
            raise ValueError(f"A step must read `name = formula  # its ID (1.1)`, not {line!r}.")
        name, formula, step, equation = parts.groups("")
        result = add(ast.parse(formula, mode="eval").body, step, equation)
        program[name] = Node(("same", result), step, equation, step)
    return program


def evaluate(expression: Expression, value_of: Callable[[str], Any], shape: Shape) -> Any:
    """Work out an expression for a problem of that shape, and for all variants at once."""
    match expression:
        case str():
            return value_of(expression)
        case ("count", axes):
            return evaluate(math.prod(shape[axis] for axis in axes), value_of, shape)
        case ("**", base, float(power)):
            return evaluate(base, value_of, shape) ** power
        case ("unbiased", var):
            return evaluate(("/", ("*", var, "m"), ("-", "m", 1.0)), value_of, shape)
        case (name, operand, frozenset() as axes):
            terms = evaluate(operand, value_of, shape)
            terms = np.broadcast_to(terms, (*shape, terms.shape[-1]))
            return REDUCTIONS[name](terms, axis=tuple(axes), keepdims=True)
        case (name, *operands):
            return FUNCTIONS[name](*(evaluate(each, value_of, shape) for each in operands))
    return np.full([1] * (len(shape) + 1), expression, np.float32)  # which widens nothing


def run(
    program: Program, inputs: dict[str, Array], changes: Mapping[str, Expression] = {}
) -> dict[str, Array]:
    """The value of every node, with the expressions of some nodes changed."""
    values, shape = dict(inputs), shape_of(inputs)
    for name, node in program.items():
        values[name] = evaluate(changes.get(name, node.expression), values.__getitem__, shape)
    return values


def shape_of(inputs: dict[str, Array]) -> Shape:
    """The shape of the whole problem, such as (m, D)."""
    return np.broadcast_shapes(*(array.shape for array in inputs.values()))[:-1]


def needed_for(name: str, program: Program) -> set[str]:
    """The nodes that go into this one, and itself."""
    found = {name}
    for key in reversed(program):
        if key in found:
            found |= {each for each in program[key].expression[1:] if each in program}
    return found
