"""The package keeps clear of the frameworks, and says how to get them."""

import re
import sys
from importlib import metadata

import pytest
from course import LESSONS, ROOT, code_cells, lesson, read
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell
from packaging.requirements import Requirement
from solutions import SOLUTIONS

from bnlab import extras
from bnlab.claims import STRICT
from bnlab.course.saved_results import WORDS

FRAMEWORK_IMPORT = re.compile(r"(import|from) (torch|tensorflow|keras|transformers|huggingface)")


def test_only_the_clinics_measuring_imports_a_framework():
    at_the_top = re.compile(f"^({FRAMEWORK_IMPORT.pattern})", re.M)
    sources = (ROOT / "src").rglob("*.py")
    found = {
        (p.parent.name, m[3]) for p in sources for m in at_the_top.finditer(p.read_text("utf-8"))
    }
    assert found == {("measuring", "torch")}


def test_a_lesson_that_needs_the_extra_checks_for_it_first():
    needy = [p for p in LESSONS if any(FRAMEWORK_IMPORT.search(c.source) for c in code_cells(p))]
    assert len(needy) == 3
    for path in needy:
        first = next(cell.source for cell in read(path).cells if cell.cell_type == "code")
        code = "\n".join(cell.source for cell in code_cells(path))
        needs = "torch" if "transformers" in code else "pytorch"
        assert f"require_{'frameworks' if 'import tensorflow' in code else needs}()" in first
        assert path.name in (ROOT / "Makefile").read_text()


NEW = {"torch": "99", "transformers": "99", "huggingface_hub": "99", "safetensors": "99"}
NEW |= {"keras": "99", "tensorflow": "99"}


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Pretend to have these versions. None stands for a library that is missing."""

    def pretend(needs="", **changes):
        versions = NEW | changes
        for name, version in versions.items():
            (folder := tmp_path / f"{name}-{version}.dist-info").mkdir()
            about = f"Name: {name}\nVersion: {version or 99}\n{needs * (name == 'transformers')}"
            (folder / "METADATA").write_text(about, "utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setattr(extras, "find_spec", versions.get)

    return pretend


@pytest.mark.parametrize("require", [extras.require_torch, extras.require_frameworks])
@pytest.mark.parametrize(
    ("platform", "commands"),
    [
        (
            "linux",
            r'"torch>=[\d.]+" --index-url \S+/whl/cpu\s+%pip install "transformers>=[\d.]+"$',
        ),
        ("win32", r'"torch>=[\d.]+" "transformers>=[\d.]+"$'),
    ],
)
def test_the_message_gives_the_command_for_what_is_missing(
    require, platform, commands, install, monkeypatch
):
    install(torch=None, transformers=None)
    extras._meanwhile("12")  # IPython must load under the real platform
    with pytest.raises(ModuleNotFoundError, match=commands), monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        require()


def test_a_lesson_asks_only_for_what_it_uses(install):
    install(tensorflow=None, keras=None)
    extras.require_torch()
    with pytest.raises(ModuleNotFoundError, match=r'"keras.*" "tensorflow.*"$'):
        extras.require_frameworks()


def test_pytorch_alone_does_without_transformers(install):
    install(transformers=None, torch="2.9.0+cpu")
    extras.require_pytorch()


@pytest.mark.parametrize(
    ("name", "version", "require"),
    [
        ("keras", "2.15.0", extras.require_frameworks),
        ("tensorflow", "2.15.0", extras.require_frameworks),
        ("transformers", "4.20.1", extras.require_torch),
        ("huggingface_hub", "0.8", extras.require_torch),
        ("torch", "1.13.1+cu117", extras.require_pytorch),
    ],
)
def test_an_old_version_is_named_at_once(name, version, require, install):
    install(**{name: version})
    with pytest.raises(ModuleNotFoundError, match=f"{re.escape(version)} is too old") as caught:
        require()
    assert "--index-url" not in str(caught.value)  # which would take away their GPU


def test_pytorch_must_be_new_enough_for_the_installed_transformers(install):
    install('Requires-Dist: torch>=2.6; extra == "torch"', torch="2.4.0")
    extras.require_pytorch()
    with pytest.raises(ModuleNotFoundError, match=r'(?s)torch 2.4.0 is too old.*"torch>=2.6"'):
        extras.require_torch()


def run_all_without_the_extra(notebook):
    hide = "import bnlab.extras; bnlab.extras.find_spec = lambda name: None"
    notebook.cells.insert(0, new_code_cell(hide))
    NotebookClient(notebook).execute()  # which, like Run All, stops at an error
    return [cell for cell in notebook.cells[1:] if cell.cell_type == "code"]


def shown(cell):
    text = "".join(output.get("text", "") for output in cell.outputs)
    return text, [(output.data, output.metadata) for output in cell.outputs if "data" in output]


@pytest.mark.parametrize(
    ("number", "exercise"),
    [("11", "keras_running_update"), ("12", "fold_convolution"), ("14", "sorting_ratios")],
)
def test_without_the_extra_run_all_keeps_the_saved_results(number, exercise, monkeypatch):
    monkeypatch.delenv(STRICT)
    notebook = read(lesson(number))
    (answer,) = [cell for cell in notebook.cells if f'check("{exercise}"' in cell.source]
    answer.source = f'{SOLUTIONS[exercise]}\ncheck("{exercise}", {exercise})'
    notebook.cells.insert(3, slip := new_code_cell("torch.ones(1)"))

    first, *others = [cell for cell in run_all_without_the_extra(notebook) if cell is not slip]
    assert "%pip install" in first.outputs[0].traceback[0]
    assert slip.outputs[0].ename == "NameError"
    assert "correct" in answer.outputs[0].data["text/plain"]
    for cell, saved in zip(others, code_cells(lesson(number))[1:], strict=True):
        if cell is not answer:
            text, data = shown(saved)
            assert shown(cell) == (f"{WORDS['label']}\n" * bool(saved.outputs) + text, data)


def test_under_the_tests_a_missing_extra_is_a_failure():
    with pytest.raises(CellExecutionError, match="needs PyTorch"):
        run_all_without_the_extra(read(lesson("14")))


def test_no_requirement_would_replace_a_newer_version():
    limits = [limit for line in metadata.requires("bnlab") for limit in Requirement(line).specifier]
    assert {limit.operator for limit in limits} == {">="}
