"""The rules that every lesson keeps for its reader, as far as its text can show them."""

import ast
import re

import pytest
from course import LESSONS, code_cells, each_lesson, is_folded, read, shared_names

from bnlab.course import handouts

CORE = [path for path in LESSONS if "01" <= path.name[:2] <= "06"]


def only_defines(source):
    """Imports, functions, classes, settings and constants have no result to show."""
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
    others = [ast.unparse(node) for node in ast.parse(source).body if not isinstance(node, kinds)]
    setting = r"np\.set_printoptions|nn\.use_one_thread|torch\.set_num_threads|[A-Z_, ]+ = "
    return all(re.match(setting, line) for line in others)


@each_lesson
def test_a_cell_shows_its_result_and_checks_by_claim(path):
    for cell in code_cells(path):
        assert cell.outputs or only_defines(cell.source), cell.source
        assert not re.search(r"^\s*assert |check_gradient", cell.source, re.M), cell.source
        if "nbval-ignore-output" in cell.metadata.get("tags", []):  # plain nbval would miss it
            assert "claim(" not in cell.source
        assert not any("✗" in output.get("text", "") for output in cell.outputs)


@each_lesson
def test_a_name_that_other_cells_use_is_set_in_one_cell(path):
    assert {name: cells for name, cells in shared_names(path).items() if len(cells) > 1} == {}


@each_lesson
def test_a_question_is_followed_by_a_fold_or_by_an_explorer_and_a_fold(path):
    cells = read(path).cells
    for place, cell in enumerate(cells):
        if question := re.search(r"\*\*(Predict\.|Your guess).*", cell.source, re.S):
            assert "\n" not in question[0], "The question must end its cell."
            after = cells[place + 1 + ("explorers." in cells[place + 1].source)]
            assert after.source.startswith('<details class="answer">'), question[0]


@each_lesson
def test_no_heading_is_collapsed(path):
    """On such a heading, JupyterLab's Shift+Enter jumps to the top of the lesson."""
    assert not any("jp-MarkdownHeadingCollapsed" in cell.metadata for cell in read(path).cells)


@each_lesson
def test_no_equation_or_definition_is_folded(path):
    for cell in read(path).cells:
        for role, text in handouts.FOLD.findall(cell.source):
            assert r"\tag" not in text
            assert role == "solution" or "**" not in text, text
        if is_folded(cell):  # all that shows of it is its first line
            assert cell.source.startswith("# "), cell.source


def test_the_course_is_short():
    assert max(len(read(path).cells) for path in LESSONS) <= 60
    prose = [c.source for path in LESSONS for c in read(path).cells if c.cell_type == "markdown"]
    assert len(" ".join(prose).split()) <= 33_000


@each_lesson
def test_a_lesson_with_pytorch_keeps_to_one_thread(path):
    code = "\n".join(cell.source for cell in code_cells(path))
    assert ("torch.set_num_threads(1)" in code) == ("import torch" in code)


IDIOMS = {  # how it looks in code or in its syntax tree, and the words that explain it
    r"\blambda\b": "`lambda` makes",
    r"ListComp\(": "list comprehension",
    r"DictComp\(": "dict comprehension",
    r"\bclass \w": "a \\*\\*class\\*\\*",
    r"argmax": "`argmax",
    r":\.\d[f%]\}": "with three decimals",
    r", None\]": r"`\[:, None\]`",
    r"isinstance": "`isinstance`",
    r"deepcopy\(": "`deepcopy`",
    r"\(\*\w": "The star in",
    r"\bexcept\b": "`try` and `except`",
    r"\bfinally:": "The `finally` part",
    r"\.normal\(": "normal distribution|`rng.normal",
    r"keyword\(value=|GeneratorExp|:z\.|:=|\bnext\(|\bmap\(|getattr": "is never explained",
}


@each_lesson
def test_an_idiom_is_explained_by_the_time_it_appears(path):
    """A reader may have skipped the primer and any elective. The next text is soon enough.

    Nobody has to read folded code.
    """
    cells = [cell for earlier in CORE if earlier < path for cell in read(earlier).cells]
    cells += read(path).cells
    sources = [c.source if c.cell_type == "code" and not is_folded(c) else "" for c in cells]
    sources = [source + ast.dump(ast.parse(source)) for source in sources]
    for code, words in IDIOMS.items():
        uses = [place for place, source in enumerate(sources) if re.search(code, source)]
        if uses:
            prose = [c.source for c in cells[: uses[0] + 2] if c.cell_type == "markdown"]
            assert re.search(words, "\n".join(prose)), cells[uses[0]].source


@pytest.mark.parametrize("word", ["epoch", "logit", "softmax", "unit", "momentum", "dropout"])
def test_the_glossary_has_the_words_of_the_core(word):
    assert re.search(rf"^\|[^|]* {word}\b", read(LESSONS[0]).cells[-1].source, re.M)
