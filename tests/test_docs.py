"""The manual's examples run, its links lead somewhere, and its lists are complete."""

import doctest
import re

import pytest
from course import ROOT

from bnlab.exercises import EXERCISES, QUESTIONS

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/teaching.md"])
def test_examples(page):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.testfile(str(ROOT / page), False, optionflags=flags, encoding="utf-8")
    assert result.attempted > 0
    assert result.failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_instructors_are_told_of_every_exercise():
    page = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    assert [name for name in EXERCISES | QUESTIONS if f"`{name}`" not in page] == []
