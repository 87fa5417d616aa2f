"""Edits that add, remove or move one pair of brackets."""

import ast
from itertools import combinations, pairwise

from bnlab.exercises.finding.mending.code import (
    LIKELY,
    POSSIBLE,
    SIGNS,
    SURE,
    UNLIKELY,
    Code,
    Edit,
    Edits,
    Node,
    called,
    is_method,
)


def of(code: Code, node: Node) -> Edits:
    """`node` counts if it is a whole row of operands, such as `a * (b + c) / f(d)`."""
    yield from _option(code, node)
    yield from _nested(code, node) if called(node) else ()
    is_inside = isinstance(code.parent[node], ast.BinOp) and not _is_bracketed(code, node)
    if is_inside or not isinstance(node, ast.BinOp | ast.Call):
        return
    nodes, texts, signs = _row(code, node)
    parts = {_reach(part, nodes): part for part in ast.walk(node) if isinstance(part, ast.BinOp)}
    for i, j in combinations(range(len(nodes)), 2):
        torn = [part for (a, b), part in parts.items() if a < i <= b < j or i < a <= j < b]
        if torn:  # which Python works out first, as it is written
            yield code.edit(
                "brackets: missing",
                _cost_of_brackets(texts, signs, i, j),
                node,
                _written(texts, signs, i, j),
                first=_torn(code, torn, is_a_sum=bool({*signs[i:j]} & {"+", "-"})),
            )
    for k, (one, other) in enumerate(pairwise(nodes)):
        groups = _groups(code, one) + _groups(code, other)
        if signs[k] == "*" and called(one) and called(one) == called(other) and len(groups) == 2:
            (head, a, tail), (_, b, _) = groups  # f(a) * f(b), for f(a * b)
            held = [*texts[:k], code.whole(a), code.whole(b), *texts[k + 2 :]]
            new = _written(held, signs, k, k + 1, head, tail)
            yield code.edit("brackets: each factor", 0.9 * LIKELY, node, new, function=called(one))
    for k, operand in enumerate(nodes):
        for head, inner, tail in _groups(code, operand):
            _, inner_texts, inner_signs = _row(code, inner)
            row = texts[:k] + inner_texts + texts[k + 1 :], signs[:k] + inner_signs + signs[k:]
            last, facts = k + len(inner_texts) - 1, {"group": " ".join(texts[k].split())}
            # To take eps into a sum is only another way to multiply it by the count.
            takes_eps = called(operand) == "sum" and texts[k + 1 : k + 2] == ["eps"]
            if tail == ")" and head == "(":
                new = _written(*row, k, k, "", "")
                yield code.edit("brackets: too many", 0.9 * LIKELY, node, new, **facts)
            if head != "(" and inner_signs and not takes_eps:  # f(a - b) ** 2, for f((a - b) ** 2)
                held = [*texts[:k], code.whole(inner), *texts[k + 1 :]]
                for j in range(k + 1, len(texts)):
                    new = _written(held, signs, k, j, head, tail)
                    yield code.edit("brackets: misplaced", LIKELY, node, new, **facts)
            ends = [(k, j) for j in range(k, len(row[0])) if j != last and not takes_eps]
            for i, j in ends + [(i, last) for i in range(last + 1) if i != k]:
                new = _written(*row, i, j, head, tail)
                yield code.edit("brackets: misplaced", LIKELY, node, new, **facts)


def _cost_of_brackets(texts: list[str], signs: list[str], i: int, j: int) -> float:
    """For a new pair, from operand `i` to operand `j`."""
    if {*signs[max(i - 1, 0) : j + 1]} <= {"+", "-"}:
        return POSSIBLE  # a sign is likelier
    if signs[i - 1 : j] == ["**", "/"] and texts[j].isdigit():  # as in ** 1/2
        return SURE
    cuts = (k + 1 for k in range(i, j) if signs[k] in "+-")
    is_multiplied_out = any({*texts[i:k]} & {*texts[k : j + 1]} for k in cuts)
    return 1.2 * UNLIKELY if is_multiplied_out else 0.8 * LIKELY  # then a term has lost a factor


def _torn(code: Code, parts: list[Node], is_a_sum: bool) -> str:
    """A factor that is torn from a term of a sum is named with all of that term."""
    terms = [code.of(part) for part in parts if not isinstance(part.op, ast.Add | ast.Sub)]
    return max(terms, key=len) if is_a_sum and terms else min(map(code.of, parts), key=len)


def _nested(code: Code, node: Node) -> Edits:
    """f(g(a)), for g(f(a))."""
    for head, middle, tail in _groups(code, node):
        for start, inner, end in _groups(code, middle) if called(middle) else ():
            new = f"{start}{head}{code.of(inner)}{tail}{end}"
            facts = {"function": called(middle), "other": called(node)}
            yield code.edit("brackets: order of functions", LIKELY, node, new, None, **facts)


def _option(code: Code, node: Node) -> Edits:
    """An option such as axis=0 has fallen into the brackets of the call inside, or outside."""
    match node:
        case ast.Call(keywords=[*_, ast.keyword(value=ast.BinOp(option) as late)]):
            rest = code.text[code.span(option)[1] : code.span(late)[1]]  # as in axis=0 + eps
            new = f"({code.text[code.span(node)[0] : code.span(option)[1]]}){rest})"
            yield code.edit("brackets: misplaced", 0.8 * LIKELY, node, new, group=code.of(node))
        case ast.Call(args=[inner]) if node.keywords and isinstance(inner, ast.Call | ast.BinOp):
            options = code.text[code.wide_span(inner)[1] : code.span(node)[1] - 1]
            for call in (each for each in ast.walk(inner) if isinstance(each, ast.Call)):
                end, last = code.span(call)[1] - 1, code.span(node)[1] - 1
                new = options if call.args else options.lstrip(", ")
                changes = (end, end, new), (last - len(options), last, "")
                yield Edit("brackets: option", 0.8 * LIKELY, changes, {"function": called(node)})
        case ast.Call(args=[ast.Call(args=[*_, last], keywords=[_, *_]) as inner]):
            start, end = code.span(last)[1], code.span(inner)[1]
            new = ")" + code.text[start : end - 1]
            yield code.edit(
                "brackets: option", 0.8 * LIKELY, (start, end), new, function=called(inner)
            )


def _is_bracketed(code: Code, operand: Node) -> bool:
    return code.wide_span(operand) != code.span(operand)


def _row(code: Code, node: Node) -> tuple[list[Node], list[str], list[str]]:
    """The operands, their texts, and the signs between them."""
    if not isinstance(node, ast.BinOp) or type(node.op) not in SIGNS:
        return [node], [code.whole(node)], []
    left, right = (
        ([side], [code.text[slice(*code.wide_span(side))]], [])
        if _is_bracketed(code, side) or not isinstance(side, ast.BinOp)
        else _row(code, side)
        for side in (node.left, node.right)
    )
    return left[0] + right[0], left[1] + right[1], [*left[2], SIGNS[type(node.op)], *right[2]]


def _reach(part: Node, operands: list[Node]) -> tuple[int, int]:
    """The first and the last of the operands that are in `part`."""
    inside = [k for k, operand in enumerate(operands) if operand in ast.walk(part)] or [-1]
    return inside[0], inside[-1]


def _groups(code: Code, operand: Node) -> list[tuple[str, Node, str]]:
    """What an operand has in brackets, with the text that opens and closes them."""
    if isinstance(operand, ast.BinOp):
        return [("(", operand, ")")]
    if isinstance(operand, ast.UnaryOp):
        return [(f"-{a}", inner, b) for a, inner, b in _groups(code, operand.operand)]
    if (
        not isinstance(operand, ast.Call) or called(operand) == "len"
    ):  # which would swallow anything
        return []
    start, end = code.span(operand)
    if is_method(operand):
        owner: Node = operand.func
        return [("(", owner.value, ")" + code.text[code.wide_span(owner.value)[1] : end])]
    if not operand.args:
        return []
    a, b = code.span(operand.args[0])
    return [(code.text[start:a], operand.args[0], code.text[b:end])]


def _written(
    texts: list[str], signs: list[str], i: int, j: int, head: str = "(", tail: str = ")"
) -> str:
    texts = list(texts)
    texts[i] = head + texts[i]
    texts[j] += tail
    return "".join(f"{text} {sign} " for text, sign in zip(texts, signs, strict=False)) + texts[-1]
