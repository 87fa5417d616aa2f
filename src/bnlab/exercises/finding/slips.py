"""The slips that any step can suffer. Each is written once here, and serves every exercise."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import product, takewhile
from typing import Any

from bnlab.exercises.formulas import Expression, Geometry, Program
from bnlab.inputs import Axes, Shape
from bnlab.words import Note, both

# The search spends a budget of 3: three common slips, or two that are less common, or a rare
# one with a common one. Small differences in cost decide between slips that give equal numbers.
COMMON, RARE = 1.0, 1.9


@dataclass(init=False)
class Slip:
    """What a node becomes. `kind` and `facts` are those of its Cause, which adds the step."""

    expression: Expression
    kind: str
    cost: float
    facts: dict[str, Any]

    def __init__(self, expression: Expression, kind: str, cost: float = RARE, **facts: Any) -> None:
        self.expression, self.kind, self.cost, self.facts = expression, kind, cost, facts


Slips = Iterator[Slip]

NO_AXIS, WRONG_AXIS = AXIS_SLIPS = "no axis in {step}", "wrong axis in {step}"
SUBSTITUTION = "{used} for {term} in {step}"
UNNAMED = {"sum": "the sum", "mean": "the average", "sqrt": "the root", "tanh": "the tanh"}


def axis_slip(
    new: Expression, axes: Axes, geometry: Geometry, ndim: int, cost: float = COMMON
) -> Slip:
    """A sum or an average that runs over `axes`."""
    return Slip(
        new, NO_AXIS if len(axes) == ndim else WRONG_AXIS, cost, way=Note(geometry.ways[axes])
    )


@dataclass(frozen=True)
class Slipper:
    """Makes the slips of one program. `shapes` holds the shape of each node's right value."""

    program: Program
    geometry: Geometry
    shapes: Mapping[str, Shape]
    output: str

    def of(self, name: str) -> Slips:
        """Every slip of this node."""
        node = self.program[name]
        match node.expression:
            case ("same", str(given)) if given.startswith("given "):
                yield from self._argument(name, given)
            case ("count", axes):
                yield from self._count(lambda n: n, node.expression)
            case ("same", value):
                yield from self._step(name, value)
            case ("+" | "-" as op, a, b):
                yield from self._sum_of_two(op, a, b)
            case ("*" | "/" as op, a, b):
                yield from self._product(op, a, b)
            case ("**", a, power):
                yield from self._power(a, power)
            case (op, a, axes):
                yield from self._reduction(op, a, axes)
            case ("sqrt", a):
                yield from self._root(a)
            case ("unbiased", var):
                yield from self._correction(var)
            case (op, a):
                yield from self._function(op, a)
        if node.step:
            yield from self._other_operands(name)

    def term(self, operand: Expression) -> Note:
        """What a cause calls this operand."""
        if not isinstance(operand, str):
            return Note("the number {number:g}", number=operand)
        expression, _, _, called = self.program[operand]
        if called or expression[0] in UNNAMED:
            return Note(called or UNNAMED[expression[0]])
        inner = self.term([each for each in expression[1:] if isinstance(each, str)][-1])
        return inner if "step" in inner.facts else Note("the part with {step}", step=inner)

    def _inside(self, operand: Expression) -> Expression:
        """The operation that gives an operand, or () for a number or an argument."""
        while operand in self.program and self.program[operand].expression[0] == "same":
            operand = self.program[operand].expression[1]
        return self.program[operand].expression if operand in self.program else ()

    def _terms(self, operand: Expression, sign: str = "+") -> list[tuple[str, Expression]]:
        match self._inside(operand):
            case ("+" | "-" as op, a, b):
                return self._terms(a, sign) + self._terms(b, "+" if op == sign else "-")
        return [(sign, operand)]

    def _argument(self, name: str, given: str) -> Slips:
        fixed = {"eps": (0, 1e-5, 1e-6, 1e-4, 1e-3, 1e-2), "momentum": (0.1, 0.9, 0.99, 0.01)}
        for index, number in enumerate(fixed.get(name, ())):
            cost = 0.97 if index < 2 else 1.3
            yield Slip(float(number), "{argument} ignored: fixed", cost, argument=name)
        if name == "momentum":
            yield Slip(("-", 1.0, given), "momentum reversed", 0.97)
        if name == "mask":
            yield Slip(("-", 1.0, given), "mask inverted", COMMON)
            yield Slip(1.0, "mask ignored", 0.97)
        if name in ("running_var", "var"):
            yield Slip(("unbiased", given), "extra correction", argument=name)
        if name == "gamma":
            yield Slip(("abs", given), "sign of gamma lost")

    def _step(self, name: str, value: str) -> Slips:
        if set(self.shapes[name]) == {1} and name != self.output:
            return  # a single number, such as 1 - momentum: its slips are better told of its term
        yield from self._extras(value) if name == self.output else ()
        if "eps" in self.program:
            yield Slip(("+", value, "eps"), "eps added to {step}")
        yield Slip(("minus", value), "flipped sign in {step}", 1.1)
        m = Note(self.geometry.count)
        correction = ("/", "m", ("-", "m", 1.0)), Note("{m} / ({m} − 1)", m=m)
        for factor, shown in [(2.0, Note("2")), ("m", m), correction]:
            yield Slip(("*", value, factor), "factor of {factor} in {step}: large", factor=shown)
            yield Slip(("/", value, factor), "factor of {factor} in {step}: small", factor=shown)
        yield Slip(("**", value, 2.0), "extra square in {step}")
        yield Slip(("sqrt", value), "extra root in {step}")
        yield Slip(("abs", value), "sign lost in {step}")
        yield Slip(("/", 1.0, value), "{step} upside down")

    def _extras(self, value: str) -> Slips:
        """One operation too many, at the very end."""
        for axes, way in self.geometry.ways.items():
            yield Slip(("sum", value, frozenset(axes)), "extra sum in {step}", way=Note(way))
            yield Slip(("mean", value, frozenset(axes)), "extra mean in {step}", way=Note(way))
        for name, node in self.program.items():
            if node.called and (not node.step or name == "s") and name not in ("m", "eps"):
                for op in "*/+":
                    yield Slip(
                        (op, value, name), "extra {term} in {step}: " + op, term=self.term(name)
                    )

    def _sum_of_two(self, op: str, a: Expression, b: Expression) -> Slips:
        A, B, other = self.term(a), self.term(b), "-" if op == "+" else "+"
        yield Slip((other, a, b), "flipped sign in {step}: term", COMMON, term=B)
        yield Slip((op, ("minus", a), b), "flipped sign in {step}: term", term=A)
        if op == "-":
            yield Slip(("-", b, a), "flipped sign in {step}: difference", 1.05)
        for left, gone, cost in ((a, b, COMMON), ((op, 0.0, b), a, 1.2)):
            kind = "{term} left out of {step}" + ": or 0" * (self._inside(gone) != ())
            yield Slip(left, kind, cost, term=self.term(gone))
        for wrong in "*/":
            for term in [b, (op, 0.0, b)] if op == "-" else [b]:
                yield Slip((wrong, a, term), f"wrong operation in {{step}}: {wrong} for +", term=B)
        for side, other_term in ((a, B), (b, A)):  # a factor of one term reaches the other too
            match self._inside(side):
                case ("*" | "/" as own, p, q):
                    splits: list[Any] = [(own, p, q), (own, q, p)][: 1 + (own == "*")]
                    match own, self._inside(q):
                        case "*", ("/", top, divisor):
                            splits.append(("/", ("*", p, top), divisor))
                    for by, rest, factor in splits:
                        inner = (op, rest, b) if side is a else (op, a, rest)
                        facts = {"factor": self.term(factor), "term": other_term}
                        yield Slip((by, inner, factor), "wrong order in {step}", 1.25, **facts)
                case ("**", p, power) if side is b:
                    yield Slip(("**", (op, a, p), power), "brackets in {step}: wide power", term=A)
        match op, self._inside(b):
            case "-", ("mean", x, axes) if x == a:  # no slip: x.var() finds a mean of its own
                yield Slip(("-", a, ("mean", a, axes)), "", 0.01)

    def _product(self, op: str, a: Expression, b: Expression) -> Slips:
        A, B = self.term(a), self.term(b)
        yield Slip(a, "{term} left out of {step}", COMMON, term=B)
        yield Slip((op, 1.0, b), "{term} left out of {step}", COMMON, term=A)
        if op == "/":
            yield Slip(("*", a, b), "wrong operation in {step}: * for /", 1.1, term=B)
            yield Slip(("/", b, a), "{step} upside down: fraction")
            yield Slip(("-", a, b), "wrong operation in {step}: - for /", term=B)
        else:
            yield Slip(("/", a, b), "wrong operation in {step}: / for *", 1.2, term=B)
            yield Slip(("/", b, a), "wrong operation in {step}: / for *", 1.2, term=A)
            yield Slip(("+", a, b), "wrong operation in {step}: + for *", first=A, second=B)
        orders = ((a, b, B), (b, a, A))[: 1 + (op == "*")]
        for p, twice, named in orders:
            yield Slip((op, (op, p, twice), twice), "factor repeated in {step}", 1.3, term=named)
        for bracket, factor, named in orders:
            yield from self._short_reach(op, self._terms(bracket), factor, named)
        match op, self._inside(b):
            case "/", ("*" | "+" | "-" as inner, p, q):
                out = (inner, ("/", a, p), q)
                kind = "brackets in {step}: divisor" + " times" * (inner == "*")
                yield Slip(out, kind, COMMON, term=self.term(q))
            case "/", ("mean" | "sum" as reduction, operand, axes):
                each = ("*", a, (reduction, ("/", 1.0, operand), axes))
                yield Slip(each, "reciprocal of each term", 1.2)
            case "*", ("mean" | "sum" as reduction, operand, axes):
                within = (reduction, ("*", a, operand), axes)
                yield Slip(within, "brackets in {step}: inside", 1.2, factor=A, term=B)
            case "/", ("sqrt", under) if self._inside(under)[2:] == ("eps",):
                late = ("+", ("/", a, ("sqrt", self._inside(under)[1])), "eps")
                yield Slip(late, "eps outside the root: after dividing", COMMON)
        if b in ("m", "n"):
            yield from self._count(lambda n: (op, a, n), b)

    def _short_reach(self, op: str, terms: list[Any], factor: Expression, named: Note) -> Slips:
        """The factor of a bracket reaches only one of its terms, or all but one."""
        subsets = [[t] for t in terms] + [[t for t in terms if t != u] for u in terms]
        for reached in subsets[: len(terms) * (len(terms) - 1)]:
            total: Expression = 0.0
            for sign, term in terms:
                total = (sign, total, (op, term, factor) if (sign, term) in reached else term)
            scaled = reduce(both, (self.term(term) for _, term in reached))
            cost = COMMON if len(terms) == 2 else 1.2
            yield Slip(total, "brackets in {step}: short factor", cost, factor=named, term=scaled)

    def _power(self, a: Expression, power: float) -> Slips:
        A = self.term(a)
        yield Slip(a, "power left out of {step}", COMMON, term=A)
        for wrong in (2.0, 1.5, 0.5, 6.0, 4.0, -3.0, -1.0, -2.0) if power == 3 else (3.0, -2.0):
            cost = 1.1 if wrong == 2 else RARE
            yield Slip(("**", a, wrong), "wrong power in {step}", cost, term=A, power=wrong)
        yield Slip(("*", a, power), "* for ** in {step}")
        yield Slip(("abs", a), "absolute value in {step}", 1.1)
        match self._inside(a):
            case ("-" | "+" as op, p, q):
                kind = "brackets in {step}: short power"
                yield Slip((op, p, ("**", q, power)), kind, 1.2, term=self.term(q))
                yield Slip((op, ("**", p, power), q), kind, term=self.term(p))
            case ("tanh", u):
                yield Slip(("tanh", ("**", u, power)), "brackets in {step}: tanh")

    def _root(self, a: Expression) -> Slips:
        _, var, eps = self._inside(a)
        yield Slip(a, "variance for standard deviation", COMMON)
        yield Slip(("/", a, 2.0), "half for a root")
        yield Slip(("**", a, 2.0), "square for a root")
        yield Slip(("+", ("sqrt", var), eps), "eps outside the root", 0.98)
        squared = ("sqrt", ("+", ("**", var, 2.0), eps))
        yield Slip(squared, "variance squared", 1.1, term=self.term(var))
        yield Slip(("sqrt", ("+", ("sqrt", var), eps)), "root taken twice", 1.1)
        yield Slip(("+", ("sqrt", var), ("sqrt", eps)), "root of each term")
        match self._inside(var):
            case ("mean", squares, axes):
                roots = ("mean", ("sqrt", ("+", squares, eps)), axes)
                yield Slip(roots, "root of each term: before the average", 1.2)
        yield Slip(("+", var, ("sqrt", eps)), "brackets in {step}: root")
        yield Slip(("sqrt", ("+", var, ("**", eps, 2.0))), "eps squared")
        yield Slip(("+", ("sqrt", a), eps), "eps added twice")
        yield Slip(("sqrt", ("+", a, eps)), "eps added twice")
        yield Slip(("sqrt", ("larger", var, eps)), "eps as a floor")
        yield Slip(("larger", ("sqrt", var), eps), "eps as a floor")

    def _reduction(self, op: str, a: Expression, axes: frozenset[int]) -> Slips:
        ndim, inside = len(self.shapes[a]) - 1, self._inside(a)
        centred: Expression = self._inside(inside[1]) if inside[::2] == ("**", 2.0) else ()
        is_variance = op == "mean" and centred[:1] == ("-",)
        for wrong in self.geometry.ways:
            over = frozenset(wrong)
            yield axis_slip((op, a, over), wrong, self.geometry, ndim)
            if is_variance:  # as x.var(axis) does it, around a mean of its own
                squares = ("**", ("-", centred[1], ("mean", centred[1], over)), 2.0)
                yield axis_slip((op, squares, over), wrong, self.geometry, ndim)
                if over < axes:
                    yield Slip((op, squares, axes), "variances of the parts in {step}", 0.98)
        if op == "max":
            return
        count, total = ("count", axes), Note(UNNAMED[op])
        if op == "sum":
            yield Slip(a, "sum left out of {step}", 1.1)
            yield Slip(("mean", a, axes), "mean for sum in {step}", COMMON)
        else:
            yield Slip(a, "average left out of {step}", 1.1)
            yield Slip(("sum", a, axes), "sum for mean in {step}", COMMON)
            is_corrected = any(n.expression[0] == "unbiased" for n in self.program.values())
            for slip in self._count(lambda n: ("/", ("sum", a, axes), n), count):
                if is_variance and slip.kind == "m-1 in {step}":
                    slip.kind = "wrong correction: twice" if is_corrected else "m-1 in {step}: ddof"
                yield slip
            yield Slip(("/", a, count), "sum left out of {step}: count kept", 1.2)
        yield Slip(("median", a, axes), "median in {step}")
        yield Slip(("max", a, axes), "largest value in {step}")
        divisor = count if op == "mean" else 1.0
        yield Slip(("/", ("last", a, axes), divisor), "last term only in {step}")
        yield Slip(("/", ("carried", a, axes), divisor), "total never reset in {step}")
        match inside:
            case ("**", p, power):
                yield Slip(("**", (op, p, axes), power), "square outside {step}", 1.05, total=total)
            case ("*", p, q):
                P, Q = (op, p, axes), (op, q, axes)
                for pair, which in (((P, Q), ": both"), ((P, q), ""), ((p, Q), "")):
                    kind = "product outside {total} in {step}" + which
                    yield Slip(("*", *pair), kind, 1.2, total=total)
        if is_variance:
            yield Slip(("sqrt", (op, a, axes)), "standard deviation for variance", 0.98)
            square = (op, ("**", centred[1], 2.0), axes)
            yield Slip(("-", square, centred[2]), "mean not squared", 1.2)

    def _count(self, using: Callable[..., Expression], n: Expression) -> Slips:
        yield Slip(using(("-", n, 1.0)), "m-1 in {step}", COMMON)
        yield Slip(using(("+", n, 1.0)), "m+1 in {step}")
        for wrong in self.geometry.ways:
            yield Slip(using(("count", frozenset(wrong))), "wrong count in {step}", 1.2)

    def _correction(self, var: Expression) -> Slips:
        yield Slip(var, "biased running variance", COMMON)
        less, more, columns = ("-", "m", 1.0), ("+", "m", 1.0), ("count", frozenset([1]))
        for kind, factor in {
            "wrong correction: upside down": ("/", less, "m"),
            "wrong correction: twice": ("**", ("/", "m", less), 2.0),
            "wrong correction: features": ("/", columns, ("-", columns, 1.0)),
            "wrong correction: no numerator": ("/", 1.0, less),
            "wrong correction: off by one": ("/", more, "m"),
            "wrong correction: sign": ("/", "m", more),
        }.items():
            yield Slip(("*", var, factor), kind, 0.98)

    def _function(self, op: str, a: Expression) -> Slips:
        if op == "minus":
            yield Slip(a, "flipped sign in {step}: minus", COMMON)
            return
        yield Slip(a, "{function} left out of {step}", COMMON, function=op)
        if op == "tanh":
            yield Slip((op, (op, a)), "{function} twice in {step}", 1.2, function=op)
        for base in ("2", "10") if op == "log" else ():
            yield Slip((f"log{base}", a), "wrong base", COMMON, base=base)

    def _other_operands(self, name: str) -> Slips:
        """An earlier value of the same shape, or another argument, in an operand's place."""
        op, *operands = self.program[name].expression
        named = [key for key in takewhile(name.__ne__, self.program) if self.program[key].called]
        for (place, right), other in product(enumerate(operands), named):
            if right not in named or other == right:
                continue
            are_arguments = not any(self.program[k].step or k == "m" for k in (other, right))
            if are_arguments or self.shapes[other] == self.shapes[right]:
                new = (op, *operands[:place], other, *operands[place + 1 :])
                yield Slip(new, SUBSTITUTION, 1.2, used=self.term(other), term=self.term(right))
