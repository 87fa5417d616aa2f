"""Students keep their own copies of released lessons. Those must run on today's package."""

import doctest
from functools import partial

import nbformat
import pytest
from course import LESSONS, RELEASES, read, released
from nbclient import NotebookClient

from bnlab.clinic.measuring import batches


def code(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def each(suffix):
    for release in RELEASES:
        for name, text in released(release, suffix).items():
            yield f"{release.stem}:{name}", text


# nbval runs today's lessons, and with them any released one that has the same code.
TODAYS = [code(read(path)) for path in LESSONS]
OLD = {name: nbformat.reads(text, as_version=4) for name, text in each(".ipynb")}
PAGES = dict(each(".md"))


def test_both_releases_are_kept_whole():
    counts = {release.stem: len(released(release, ".ipynb")) for release in RELEASES}
    assert counts == {"cbe7a51": 13, "c1849ed": 16}


@pytest.mark.parametrize("name", [name for name in OLD if code(OLD[name]) not in TODAYS])
def test_a_released_lesson_runs_without_errors_or_warnings(name, tmp_path, monkeypatch):
    if name == "cbe7a51:06_training_curves.ipynb":  # it asserts a result that rounding can change
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")  # as it was written and released with
        monkeypatch.setenv("OPENBLAS_THREAD_TIMEOUT", "4")  # idle threads leave the other core free
    notebook = OLD[name]
    pictures = count_pictures(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert [output.text for output in outputs(notebook) if output.get("name") == "stderr"] == []
    assert count_pictures(notebook) == pictures > 0


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_of_a_released_manual_give_what_it_says(page, monkeypatch):
    monkeypatch.setattr(batches, "progress_bar", partial(batches.progress_bar, show=False))
    examples = doctest.DocTestParser().get_doctest(PAGES[page], {}, page, page, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    result = runner.run(examples)
    assert result.attempted > 0
    assert result.failed == 0


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def count_pictures(notebook):
    return sum("image/png" in output.get("data", {}) for output in outputs(notebook))
