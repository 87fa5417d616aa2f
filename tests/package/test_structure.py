"""Imports point one way, and every record that can be made has its words."""

import ast
import re
from graphlib import TopologicalSorter

import pytest
from course import ROOT

from bnlab.clinic.cures import COMMENTS, LOOPS
from bnlab.clinic.sentences import SENTENCES
from bnlab.exercises import EXERCISES
from bnlab.exercises.exercise import Exercise
from bnlab.exercises.running.cases import cases
from bnlab.exercises.wording import PHRASES

SOURCE = ROOT / "src"
TREES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for path in SOURCE.rglob("*.py")
}


def imports(module):
    """Also those inside functions, and those that only the type checker follows."""
    found = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{each.name}" for each in node.names)
            found |= {name if name in TREES else node.module for name in names}
    return found & set(TREES)


def test_there_is_no_circle_of_imports():
    order = list(TopologicalSorter({name: imports(name) for name in TREES}).static_order())
    assert order.index("bnlab.explorers.engine.frames") < order.index("bnlab.explorers.engine.view")


@pytest.mark.parametrize(
    ("part", "others"),
    [
        (r"explorers\.engine", r"explorers(?!\.engine)"),
        (r"exercises\.running", r"exercises\.(finding|wording|verdict|catalog)"),
        (r"exercises\.finding", r"exercises\.(wording|verdict|catalog)"),
        (r"exercises\.wording", r"exercises\.(running|finding|catalog)"),
        (r"clinic\.measuring", r"clinic\.(rules|report|cures|sentences|picture)"),
        (r"clinic\.rules", r"clinic\.(measuring|report|cures|sentences|picture)"),
        (r"clinic\.(report|cures|picture)", r"clinic\.measuring"),
        (r"(inputs|norms|nn|datasets)", r"(experiments|figures|explorers|exercises|clinic|course)"),
    ],
)
def test_parts_stay_apart(part, others):
    used = {
        name for module in TREES if re.match(rf"bnlab\.{part}", module) for name in imports(module)
    }
    assert used
    assert [name for name in used if re.match(rf"bnlab\.{others}", name)] == []


@pytest.mark.parametrize(
    ("part", "phrases"),
    [
        ("bnlab.exercises", PHRASES),
        ("bnlab.clinic.(rules|measuring)", [*SENTENCES, *COMMENTS, *LOOPS, "recompute"]),
    ],
)
def test_every_kind_of_note_has_its_sentence(part, phrases):
    kinds = set()
    for tree in (tree for name, tree in TREES.items() if re.match(part, name)):
        for node in ast.walk(tree):
            match node:
                case ast.Call(
                    ast.Name("Note" | "Cause" | "passed" | "unchecked"), [ast.Constant(kind)]
                ) | ast.Call(ast.Name("Slip"), [_, ast.Constant(kind), *_]):
                    kinds.add(kind)
    assert len(kinds) > 20
    assert [k for k in kinds - set(phrases) if re.search("[a-z]", re.sub("{.*?}", "", k))] == []


def test_every_step_way_and_quirk_has_its_words():
    ids = {f"fails with {case.quirk}" for case in cases() if case.quirk}
    tasks = [*EXERCISES.values(), *EXERCISES["BatchNorm"].parts]
    for formulas in (
        task.formulas for task in tasks if isinstance(task, Exercise) and task.formulas
    ):
        ids |= set(formulas.geometry.ways.values())
        for form in [*formulas.forms, *(wrong.steps for wrong in formulas.wrong_forms)]:
            ids |= set(re.findall(r"(?m)  # (.*?)(?: \(\w+\.\d\))? *$", form))
    assert {name for name in ids - set(PHRASES) if name[0] != "`"} == {"x̂"}
