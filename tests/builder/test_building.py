"""What the build does with a first download, and with a lesson that fails."""

import pytest
from nbclient.exceptions import CellExecutionError
from nbformat import v4, write
from website import lesson, running

FIRST_DOWNLOAD = """from tqdm.notebook import tqdm
list(tqdm(range(3), desc="model.safetensors", disable=False))
print("Downloaded.")"""


def written(path, code):
    cells = [v4.new_markdown_cell("# Title\n\nWords."), v4.new_code_cell(code)]
    write(v4.new_notebook(cells=cells), path)
    return path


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
    monkeypatch.setattr(running, "lessons", lambda: [failing, *others])
    with pytest.raises(CellExecutionError, match="does not hold: no"):
        running.run_all(tmp_path / "runs")
    assert len(list((tmp_path / "runs").glob("*.ipynb"))) < len(others)
