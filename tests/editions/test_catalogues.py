"""Each language is whole, says what the English says, and is saved as it would be made now."""

import re
from collections import Counter

import korean
import pytest
from course import LESSONS, ROOT, code_cells, each_lesson, read
from test_notebooks import faults as saving_faults
from translations import catalogues
from translations.faults import english_in, faults

from bnlab.course.editions import edition, saved_edition, translations
from bnlab.course.notebooks import fingerprint, stamp
from bnlab.course.passages import Passage
from bnlab.words import compiled_catalogue, in_language, language, languages

STYLES = {"ko": korean.faults}


@pytest.fixture(params=languages()[1:])
def code(request):
    with in_language(request.param):
        yield request.param


@pytest.mark.parametrize("path", [None, *LESSONS], ids=lambda path: path and path.stem)
def test_each_passage_has_a_sound_translation(code, path):
    catalogue = catalogues.of_lesson(path) if path else catalogues.messages()
    to_revisit = sorted(set(catalogue.missing().values()))
    assert to_revisit == [], "To see what has changed in the English, run: make translations"
    known = translations(catalogue.file)
    assert known.keys() == catalogue.wanted.keys(), "Run: make translations"
    rules = [faults, *([STYLES[code]] if code in STYLES else [])]
    found = [(text, f) for passage, text in known.items() for r in rules for f in r(passage, text)]
    assert found == []


def test_the_compiled_catalogue_is_current(code):
    compiled = catalogues.Catalogue(compiled_catalogue(code).with_suffix(".po"), {}).compiled()
    assert compiled_catalogue(code).read_bytes() == compiled, "Run: make translations"


@each_lesson
def test_the_saved_edition_is_current_and_clean(code, path):
    saved = read(saved_edition(path))
    assert stamp(saved) == stamp(edition(path)), "Run: make notebooks"
    assert (fingerprint(saved), language()) == (stamp(saved)["fingerprint"], code)
    assert saving_faults(saved) == set()


def shown(cell):
    return "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs)


@each_lesson
def test_the_saved_outputs_have_the_same_results_and_no_english(code, path):
    for english, own in zip(code_cells(path), code_cells(saved_edition(path)), strict=True):
        assert english_in(shown(own)) is None, shown(own)
        assert [o.output_type for o in own.outputs] == [o.output_type for o in english.outputs]
        if "nbval-ignore-output" not in own.metadata.get("tags", []):
            ours, theirs = (Counter(re.findall(r"✓|\d+\.\d+", shown(c))) for c in (english, own))
            assert ours == theirs, shown(own)


@pytest.mark.parametrize(
    ("kind", "english", "translation", "fault"),
    [
        ("prose", "It is $x^2$.", "$x^3$입니다.", "math"),
        ("prose", "It is 0.25.", "0.52입니다.", "numbers"),
        ("prose", "Take three.", "4개를 고르세요.", "numbers"),
        ("prose", "See [it](01.ipynb).", "[여기](02.ipynb)를 보세요.", "links"),
        ("prose", "Call `fit`.", "`fits` 함수를 부르세요.", "code"),
        ("prose", "**Batch norm** is.", "**배치 정규화(BN)**는 그렇습니다.", "emphasis"),
        ("prose", "From a to b, c to d.", "가~나, 다~라", "tilde"),
        ("prose", "A hint.", "힌트</details>입니다.", "markup"),
        ("prose", "Take the mean. Then divide.", "Take the mean. 그리고 나눕니다.", "English"),
        ("label", "mean {mu:.2f}", "평균 {mu:.3f}", "placeholders"),
        ("comment", "a: Yes\nb: No", "b: 아니요\na: 예", "choice"),
        (None, "{step} is wrong.", "{step}이 틀렸습니다.", "particle"),
        (None, "Train it.", "훈련하세요.", "avoids"),
    ],
)
def test_each_kind_of_fault_is_noticed(kind, english, translation, fault):
    passage = Passage(kind, english)
    found = [*faults(passage, translation), *korean.faults(passage, translation)]
    assert len([each for each in found if fault in each]) == len(found) == 1, found


def test_the_korean_readme_has_no_command_that_the_english_manual_lacks():
    manual = "".join(p.read_text("utf-8") for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    blocks = re.findall(r"(?s)```\w+\n(.*?)```", (ROOT / "README.ko.md").read_text("utf-8"))
    commands = [line.split("  #")[0].strip() for block in blocks for line in block.splitlines()]
    assert len(commands) > 5
    assert [
        c for c in commands if c not in manual and c.removesuffix(" --language ko") not in manual
    ] == []
