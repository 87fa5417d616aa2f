"""After Run All, any cell can be run again, in any order, and shows what it showed.

Each cell is run once more, from the last to the first. It must show the same, and leave every
variable that other cells use as it was. Then no order can make a difference.

Training is cut short, which breaks many claims, as a reader's changes would. So this also shows
that every lesson goes on to its end after a claim has failed.
"""

import re
from pathlib import Path

import nbformat
import pytest
from course import each_lesson, lesson, read, shared_names
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from solutions import SOLUTIONS

from bnlab.claims import STRICT

HELPER = (
    f"import runpy; _helper = runpy.run_path({str(Path(__file__).with_name('in_kernel.py'))!r})"
)


def shown(cell):
    """Text and pictures. Of a progress bar only the end counts, and of a download nothing."""
    assert "error" not in [output.output_type for output in cell.outputs], cell.outputs
    text = "".join(output.get("text", "") for output in cell.outputs)
    data = [output.data for output in cell.outputs if "data" in output]
    data = [each for each in data if "B/s" not in each["text/plain"]]
    kinds = "text/plain", "text/html", "image/png"
    return re.sub(r"[^\n]*\r", "", text), [[each.get(kind) for kind in kinds] for each in data]


def faults_on_rerun(path):
    notebook = read(path)
    client = NotebookClient(notebook)
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]

    def run(source):
        notebook.cells = [new_code_cell(source)]
        return shown(client.execute_cell(notebook.cells[0], 0))

    def state():
        report = run(f"_helper['report'](globals(), {sorted(shared_names(path))})")[0]
        return set(report.splitlines())

    with client.setup_kernel():
        run(f"{HELPER}; _helper['shorten_training']()")
        first = [run(source) for source in sources]
        before, faults = state(), []
        for source, expected in reversed(list(zip(sources, first, strict=True))):
            if run(source) != expected:
                faults.append(("shows something else", source))
            after = state()
            faults += [(f"changes {line.split()[0]}", source) for line in sorted(after - before)]
            before = after
    return faults


@each_lesson
def test_any_cell_can_run_again(path, monkeypatch):
    monkeypatch.delenv(STRICT)
    assert faults_on_rerun(path) == []


def test_the_ways_to_go_wrong_are_noticed(tmp_path):
    sources = ["import numpy as np; rng = np.random.default_rng(0)", "print(rng.normal())"]
    sources += ["x = 1", "print(x)", "x = 2"]
    cells = [new_markdown_cell("#"), *map(new_code_cell, sources)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "faulty.ipynb")
    assert faults_on_rerun(tmp_path / "faulty.ipynb") == [
        ("shows something else", "print(x)"),
        ("changes x", "x = 1"),
        ("shows something else", "print(rng.normal())"),
        ("changes rng", "print(rng.normal())"),
        ("changes rng", sources[0]),
    ]


def test_the_learners_own_class_trains_as_ours_does():
    notebook = read(lesson("05"))
    (stub,) = [cell for cell in notebook.cells if cell.source.startswith("class BatchNorm")]
    stub.source = SOLUTIONS["BatchNorm"]
    compare = "ours = train(build(nn.BatchNorm, 0), 0, NORM_RATE)\n"
    compare += "print(Norm is BatchNorm, np.allclose(curves['batch', 'yours'][0], ours, atol=0.05))"
    notebook.cells.append(new_code_cell(compare))
    NotebookClient(notebook, coalesce_streams=True).execute()
    assert notebook.cells[-1].outputs[0].text == "True True\n"


def ran_with(number, *sources, instead=("", "")):
    """The lesson's outputs, with one text replaced and further cells at its end."""
    notebook = read(lesson(number))
    for cell in notebook.cells:
        cell.source = cell.source.replace(*instead)
    notebook.cells += map(new_code_cell, sources)
    NotebookClient(notebook).execute()
    return [shown(cell)[0] for cell in notebook.cells if cell.cell_type == "code"]


def test_the_cures_among_the_solutions_cure():
    cures = [f"{SOLUTIONS[f'cure_{case}']}\ntry_cure('{case}', cure_{case})" for case in "abcdef"]
    first = "print(*[fault.code for case in 'ABCDEF' for fault in examine(case).faults[:1]])"
    *_, faults = outputs = ran_with("14", *cures, first)
    assert [text.split()[-1] for text in outputs[-7:-1]] == ["Cured."] * 6
    assert (
        faults == "stale_statistics shifted_data sorted_batches not_finite random_in_evaluation\n"
    )


def test_lesson_12_takes_one_token_and_leaves_no_hook_after_an_error(monkeypatch):
    monkeypatch.delenv(STRICT)
    failing = (
        "try: watched('')\nexcept Exception: print(sum(len(n._forward_hooks) for n in layer_norms))"
    )
    text = "The coffee from Ethiopia tastes bright and"
    outputs = ran_with("12", failing, instead=(text, "The"))
    assert any("(1, 1, 768)" in each for each in outputs)
    assert outputs[-1] == "0\n"


@pytest.mark.parametrize("name", ["train_leaky", "train_wide", "train_long"])
def test_the_experiments_among_the_solutions_find_what_they_say(name):
    cells = read(lesson("06")).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    needed = [*code[:2], *(s for s in code if re.search(r"def (fit|sigmoid_net)\(", s))]
    needed.append("NORMS, RATES = [None, 'batch', 'layer'], [0.002, 0.008, 0.03, 0.12]")
    (solution,) = re.findall(rf"```python\n([^`]*def {name}[^`]*)```", cells[-1].source)
    assert "claim(" in solution
    NotebookClient(new_notebook(cells=list(map(new_code_cell, [*needed, solution])))).execute()
