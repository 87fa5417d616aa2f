"""What kind of thing is wrong, for each cause that an edit or a step's slip can give.

Where the two are of one family, they are two views of one slip: the edit has its line, and the
step has the more exact words.
"""

from functools import cache

from bnlab.exercises.records import Cause

FAMILIES = {
    "brackets": "square brackets for grouping | brackets | wrong way round | brackets in {step} | "
    "wrong order in {step} | eps outside the root | square outside {step} | product outside "
    "{total} in {step} | root of each term | reciprocal of each term | "
    "power of a function | line broken in two",
    "operator": "wrong operator | wrong sign | wrong way round | ^ for ** | // for / | "
    "fraction for a size | flipped sign in {step} | wrong operation in {step} | "
    "{step} upside down | * for ** in {step} | mask inverted | comma for an operator | "
    "momentum reversed | wrong correction | stray comma | lists joined | text for a truth value | "
    "text plus a number | = for += | wrong condition | is for a truth value",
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
    "{output} rounded | extra option | array as a condition | generator for a list",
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
    "many times | return too early | raise left in | result passed by",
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
    *("wrong arguments: one tuple",),
    *("wrong arguments: given twice", "extra option", "wrong shape: not put back"),
    *("columns as rows", "list not in brackets", "is for a truth value", "generator for a list"),
}
# No right answer has these, so they are told even if something else is wrong too.
PLAIN = {"return inside the loop", "return too early", "line broken in two"}
PLAIN |= {"total overwritten: =+", "text for a truth value", "= for +=: unused"}
LEFT_OUT = "{term} left out of {step}"
# What is missing can often go in any of several lines.
MISSING = {"term missing", "power missing", "root missing", "sum missing"}
# Two of these edits can stand in for almost any one slip.
LOOSE = MISSING | {"extra term", "extra function", "wrong name", "wrong number", "fixed number"}
LOOSE |= {"extra line"}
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
