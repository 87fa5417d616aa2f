"""What kind of thing is wrong, for each cause that an edit or a step's slip can give.

Where the two are of one family, they are two views of one slip: the edit has its line, and the
step has the more exact words.
"""

from functools import cache

from bnlab.exercises.records import Cause
from bnlab.words import Note

FAMILIES = {
    "brackets": "square brackets for grouping | brackets | wrong way round | brackets in {step} | "
    "wrong order in {step} | eps outside the root | square outside {step} | product outside "
    "{total} in {step} | root of each term | power of a function | line broken in two",
    "operator": "wrong operator | wrong sign | wrong way round | ^ for ** | // for / | "
    "fraction for a size | flipped sign in {step} | wrong operation in {step} | "
    "{step} upside down | * for ** in {step} | mask inverted | comma for an operator | "
    "momentum reversed | wrong correction | stray comma | lists joined | text for a truth value | "
    "text plus a number | = for += | wrong condition",
    "axis": "wrong axis | no axis | wrong size | no axis in {step} | wrong axis in {step} | "
    "wrong count in {step} | loop along the wrong axis | wrong correction | row for column | "
    "variances of the parts in {step} | text for an axis",
    "shape": "keepdims missing | keepdims too many | axis to add | wrong shape | "
    "list for an array | shape for a size | shape not in brackets | list for a tuple | "
    "results in one array | shape of {output} | crossed axes in {output} | shape cannot grow | "
    "columns as rows | list not in brackets",
    "function": "length of a number | wrong function | result of append kept | extra function | "
    "root missing | sum missing | math for np | np. missing | method not called | not a function "
    "| no such attribute | wrong keyword | wrong arguments | square brackets for a call | whole "
    "numbers only | mean for sum in {step} | sum for mean in {step} | median in {step} | largest "
    "value in {step} | wrong base | {function} twice in {step} "
    "| variance for standard deviation | standard deviation for "
    "variance | root taken twice | square for a root | extra root in {step} | extra sum in {step} "
    "| extra mean in {step} | sum left out of {step} | average left out of {step} | absolute "
    "value in {step} | sign lost in {step} | {function} left out of {step} | eps as a floor | "
    "{output} rounded | extra option | array as a condition",
    "number": "wrong number | total not started at 0 | fixed number | count off by one | "
    "wrong size | power missing | m-1 in {step} | m+1 in {step} | wrong count in {step} | "
    "wrong power in {step} | power left out of {step} | half for a root | "
    "biased running variance | wrong correction | extra correction | "
    "factor of {factor} in {step} | {argument} ignored | fixed size",
    "name": "old value lost | function hidden "
    "| wrong name | wrong count in {step} | undefined name | notebook "
    "variable {variable} | self. missing | parameter without .value | unpacked in another order | "
    "{used} for {term} in {step} | {first} and {second} swapped | momentum reversed | arguments "
    "in another order",
    "index": "round brackets for an index | wrong index | count for indices | floats for indices "
    "| index missing | extra index | indices swapped | row for column | whole columns picked | no "
    "such place in the list | slice leaves values out | count for a position",
    "loop": "loops where one should be | array changes while it is read | loop without zip | loop "
    "without enumerate | counter used twice | total not started at 0 | counter raised too early | "
    "loop skips the first | loop skips the last | loop runs too far | loop counts from 1 | loop "
    "takes long steps | loop over a number | loop over values | loop over a range of values | "
    "loop along the wrong axis | loop of the wrong length | loop left early | endless loop | "
    "return inside the loop | inside the loop | outside the loop | total overwritten | += for = | "
    "total used too early | left from another loop | counter stands still | loop variable "
    "replaced | total restarted | total never reset | last term only in {step} | total never "
    "reset in {step} | value changes in the loop | outside the if | inside the if",
    "term": "term missing | extra term | power missing | {term} left out of {step} | "
    "extra {term} in {step} | factor repeated in {step} | factor of {factor} in {step} | "
    "{argument} ignored | mask ignored | eps added to {step} | eps added twice | eps squared | "
    "extra square in {step} | power left out of {step} | variance squared | mean not squared | "
    "biased running variance | extra correction | wrong correction | sum for mean in {step} | "
    "mean for sum in {step} | extra line",
    "result": "helper only prints | wrong number of names | results in another order | two names "
    "for one array | value not returned | result thrown away | results in one array | one row "
    "many times | return too early | raise left in",
}
# These show the mended line, as the slip is in Python and gives none of the math away.
IN_PYTHON = {
    *("^ for **", "// for /", "fraction for a size", "math for np", "np. missing", "wrong keyword"),
    *("method not called", "not a function", "no such attribute", "square brackets for a call"),
    *("keepdims missing", "keepdims too many", "axis to add", "list for an array", "self. missing"),
    *("shape not in brackets", "parameter without .value", "two names for one array"),
    *("loop skips the first", "loop skips the last", "loop runs too far", "loop counts from 1"),
    *("loop over a number", "loop over values", "loop over a range of values", "total overwritten"),
    *("wrong index", "index missing", "extra index", "indices swapped", "row for column"),
    *("one row many times", "whole numbers only", "shape for a size", "list for a tuple"),
    *("result thrown away", "results in one array", "loop variable replaced"),
    *("result of append kept", "total not started at 0", "undefined name: capital"),
    *("loop without zip", "loop without enumerate", "floats for indices", "length of a number"),
    *("round brackets for an index", "square brackets for grouping", "helper only prints"),
    *("undefined name: library", "undefined name: no attribute", "text for a truth value"),
    *("stray comma", "power of a function", "value not returned: last", "lists joined"),
    *("wrong arguments: given twice", "extra option", "wrong shape: not put back"),
    *("columns as rows", "list not in brackets"),
}
# No right answer has these, so they are told even if something else is wrong too.
PLAIN = {"return inside the loop", "return too early", "line broken in two"}
PLAIN |= {"total overwritten: =+", "text for a truth value", "= for +=: unused"}
LEFT_OUT = "{term} left out of {step}"
# What is missing can often go in any of several lines.
MISSING = {"term missing", "power missing", "root missing", "sum missing"}
WRONG_TOTAL = {"sum for mean in {step}", "mean for sum in {step}", "wrong count in {step}"}
# The steps say more than these do.
VAGUE = {"power missing", "wrong number", "term missing"}
VAGUE |= {"term missing: constant", "term missing: count"}
# Two of these edits can stand in for almost any one slip.
LOOSE = MISSING | {"extra term", "extra function", "wrong name", "wrong number", "fixed number"}
LOOSE |= {"extra line"}
# But these bring in a value that was never used, which is a sign of its own.
UNUSED = {"term missing: never used", "wrong name: never used", "wrong name: misspelt"}
# The two slips of a loop that the steps know too.
IN_STEPS = {
    "total overwritten": "last term only in {step}",
    "total never reset": "total never reset in {step}",
}
_MEMBERS = {family: set(patterns.split(" | ")) for family, patterns in FAMILIES.items()}


def families(cause: Cause) -> set[str]:
    return _families(cause.pattern)


@cache
def _families(pattern: str) -> set[str]:
    return {family for family, patterns in _MEMBERS.items() if pattern in patterns}


def is_mechanical(cause: Cause) -> bool:
    """Whether it is a slip in Python or in a loop, which the steps of the math know nothing of."""
    of_names = {"undefined name", "notebook variable {variable}", "function hidden"}
    of_names |= {"unpacked in another order", "old value lost", "value not returned"}
    is_in_python = {cause.kind, cause.pattern} & (IN_PYTHON | PLAIN | of_names)
    return bool(is_in_python) or "loop" in families(cause)


def reconciled(
    edits: list[Cause], slips: list[Cause], are_all: bool, equations: Note
) -> list[Note]:
    """Tell of each edit, in the words of the slips in the steps that bear it out.

    The `slips` may be all that is wrong. Gives nothing if the edits look like a detour.
    """
    if not edits:
        return []
    are_several = len(edits) > 1
    if are_several and not are_all and any(map(is_mechanical, edits)):
        slips = [s for s in slips if s.pattern in IN_STEPS.values() or _is_plain_to_see(s)]
    alike = [_alike(edit, slips, are_several) for edit in edits]
    alone = [edit for edit, same in zip(edits, alike, strict=True) if not same]
    if sum(edit.pattern in LOOSE for edit in edits) > 1 and not are_all:
        return []
    unseen = {edit.pattern for edit in alone if not edit.has_a_witness}
    if len(unseen - (LOOSE & {edits[-1].pattern})) > 1:
        return []
    told: list[Cause] = []
    see, more = Note("see", equations=equations), []
    for edit, same in zip(edits, alike, strict=True):
        if are_several and _is_math(edit) and are_all and (not same or same[0] in told):
            return []
        if not (same or are_several) and (is_vague(edit, are_all) or is_a_guess(edit, slips)):
            return []
        if not same and are_several:
            if edit.pattern in LOOSE and not edit.ends_a_crash and edit is edits[-1]:
                more = [Note("more to find")]
                continue  # it may only undo a side effect of the other edit
            if _may_be_a_detour(edit, edits):
                return []
        is_needless = is_mechanical(edit) or any(see in cause.more for cause in told)
        if edit.pattern in MISSING or edit.kind == "wrong sign: whole":
            edit.place_is = "one of several"
        placed = [_told_with(slip, edit) for slip in same if slip not in told]
        told += placed or [edit if is_needless else edit.then(see)]
    told.sort(key=lambda cause: (not is_mechanical(cause), cause.places[:1]))
    return [*told, *more] if told else []


def is_a_guess(edit: Cause, slips: list[Cause]) -> bool:
    """Whether it makes the answer pass, and yet may only make up for a slip in an earlier value."""
    is_shown = any(set(edit.places) & set(slip.places) for slip in slips)
    return edit.pattern in LOOSE and not (edit.kind in UNUSED or edit.ends_a_crash or is_shown)


def is_vague(edit: Cause, steps_explain_all: bool) -> bool:
    """Whether the steps know better where this belongs, so that it only happens to pass."""
    if edit.pattern in ("root missing", "sum missing"):
        return True
    return steps_explain_all and (edit.kind in VAGUE or edit.is_in_right_math)


def _alike(edit: Cause, slips: list[Cause], is_one_of_several: bool) -> list[Cause]:
    """The slips that are the edit in other words. If they disagree, it is the plainer story."""
    same = [slip for slip in slips if _is_one_slip(edit, slip) or (slip.phrase and _is_math(edit))]
    rivals = {slip.pattern for slip in slips if "shape" not in families(slip)}
    return same if len(same if is_one_of_several else rivals) < 2 else []


def _is_math(edit: Cause) -> bool:
    return not is_mechanical(edit) and edit.kind != "brackets: missing"


def _is_plain_to_see(slip: Cause) -> bool:
    """Whether it holds whatever a loop may have done to the numbers."""
    return slip.pattern == "{argument} ignored"


def _told_with(slip: Cause, edit: Cause) -> Cause:
    """The slip, at the edit's line. Only the edit can say how the code is written."""
    if edit.pattern in MISSING and (slip.phrase or slip.pattern in WRONG_TOTAL):
        return slip  # the edit may only make up for it, in any line
    placed = slip.at(*edit.places, mended=edit.mended)
    placed.place_is = edit.place_is
    if edit.pattern in {"brackets", "no axis", *IN_STEPS} and not slip.phrase:
        placed.more = Note(edit.kind, **edit.facts), *slip.more
    return placed


def outranks(crash: Note | None, slips: list[Cause], are_all: bool, edit: Cause) -> bool:
    """Whether a cause is known that is surer than an edit which is not enough."""
    if isinstance(crash, Cause):
        return crash.pattern != edit.pattern and not edit.mended
    are_sure = are_all and not any(slip.is_doubtful for slip in slips)
    if edit.kind in PLAIN or (edit.mends_a_result and is_mechanical(edit) and not are_sure):
        return False
    return any(families(slip) - {"shape"} or slip.phrase for slip in slips)


def goes_around(edits: list[Cause], crash: Note | None) -> bool:
    """Whether the values at the crash show a cause, which edits of the math only get past."""
    if not isinstance(crash, Cause) or not is_mechanical(crash):
        return False
    own = families(crash)
    return not any(is_mechanical(e) or e.pattern == "brackets" or families(e) & own for e in edits)


def _may_be_a_detour(edit: Cause, edits: list[Cause]) -> bool:
    """Several edits can pass by working around one slip, so each needs a witness of its own."""
    ignored = {edit.pattern} | (LOOSE if is_mechanical(edit) else set())
    others = [each for each in edits if each.pattern not in ignored]
    shares_a_line = any(set(edit.places) & set(each.places) for each in others)
    return shares_a_line or not (edit is edits[-1] or edit.ends_a_crash or is_mechanical(edit))


def _is_one_slip(edit: Cause, slip: Cause) -> bool:
    if is_mechanical(edit) or is_mechanical(slip):
        return IN_STEPS.get(edit.pattern) == slip.pattern
    are_opposite = (edit.pattern, slip.pattern) == ("extra term", LEFT_OUT)
    return bool(families(edit) & families(slip)) and not are_opposite
