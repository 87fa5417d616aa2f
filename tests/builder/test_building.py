"""What the build does with a first download, and with a lesson that fails."""

import re

import pytest
from course import LESSONS, code_cells, read
from nbclient.exceptions import CellExecutionError
from nbformat import v4, write
from website import lesson, running

from bnlab.words import in_language

FIRST_DOWNLOAD = """from tqdm.notebook import tqdm
list(tqdm(range(3), desc="model.safetensors", disable=False))
print("Downloaded.")"""


def printed(cell):
    """A kernel may send one line in several pieces."""
    return "".join(piece.text for piece in cell.outputs)


def written(path, code):
    cells = [v4.new_markdown_cell("# Title\n\nWords."), v4.new_code_cell(code)]
    write(v4.new_notebook(cells=cells), path)
    return path


@pytest.fixture(autouse=True)
def nothing_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "KEPT", tmp_path / "kept")


def test_a_lesson_runs_again_only_if_more_than_its_prose_has_changed(tmp_path, monkeypatch):
    def built(number, code, words):
        written(path := tmp_path / "01.ipynb", code)
        path.write_text(path.read_text().replace("Words.", words))
        running.run_all([path], tmp_path / f"runs{number}")
        prose, ran = read(tmp_path / f"runs{number}" / path.name).cells
        assert words in prose.source
        return printed(ran)

    code = "import time; print(time.time_ns())"
    first = built(0, code, "One.")
    assert built(1, code, "Two.") == first
    assert (edited := built(2, f"{code}  # edited", "Two.")) != first
    monkeypatch.setattr(running, "_setting", lambda: "another package")
    assert built(3, f"{code}  # edited", "Two.") != edited


def test_a_second_language_takes_what_the_first_has_trained(tmp_path):
    code = """import time; from bnlab import experiments, nn
runs = experiments.compare(lambda *_: nn.History([time.time()]), ["a"], parallel=True)
print(runs["a"].histories[0].train_loss, runs["a"].histories[0])"""
    path, shown = written(tmp_path / "06.ipynb", code), []
    for language in ("en", "ko"):
        with in_language(language):
            running.run_all([path], tmp_path / language)
        shown.append(printed(read(tmp_path / language / path.name).cells[1]).partition("]"))
    assert shown[0][0] == shown[1][0]
    assert "1 steps" in shown[0][2]
    assert "스텝" in shown[1][2]


def test_a_light_build_runs_no_framework_and_says_what_is_still(tmp_path, monkeypatch):
    needy = [p for p in LESSONS if any("import torch" in c.source for c in code_cells(p))]
    monkeypatch.setattr(running, "run", lambda *_: 1 / 0)
    running.run_all(needy, tmp_path / "runs", light=True)
    assert len(needy) == 3
    for path in needy:
        page = lesson.page(read(tmp_path / "runs" / path.name), path.name)
        cells = [c for c in code_cells(path) if "notebook-only" not in c.metadata.get("tags", [])]
        pictures = [o for c in cells for o in c.outputs if "image/png" in o.get("data", {})]
        files = re.findall(r'<img src="(.*?)"', page)
        assert len(files) == len(pictures) > 0
        assert all((tmp_path / "runs" / "files" / file).is_file() for file in files)
        assert page.count("built without PyTorch") == 1
        assert page.count("this is a still") == sum("explorers." in c.source for c in cells)
        assert 'class="exercise"' in page
        assert "\r" not in page


def test_the_progress_bars_of_a_first_download_are_left_out(tmp_path):
    notebook = running.run(written(tmp_path / "12.ipynb", FIRST_DOWNLOAD), "pass")
    assert "model.safetensors" in notebook.cells[1].outputs[0].data["text/plain"]
    outputs = lesson.page(notebook, "12.ipynb").rpartition('Downloaded.")')[2]
    assert "Downloaded." in outputs
    assert "model.safetensors" not in outputs


def test_a_claim_that_fails_stops_the_build_without_running_the_rest(tmp_path, monkeypatch):
    monkeypatch.setenv(running.STRICT, "0")
    failing = written(tmp_path / "a.ipynb", "from bnlab.claims import claim; claim('no', False)")
    others = [written(tmp_path / f"{n}.ipynb", "import time; time.sleep(3)") for n in range(12)]
    with pytest.raises(CellExecutionError, match="does not hold: no"):
        running.run_all([failing, *others], tmp_path / "runs")
    assert len(list((tmp_path / "runs").glob("*.ipynb"))) < len(others)
