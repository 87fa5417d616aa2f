"""What the tests and the commands rely on, on machines that we did not set up."""

import shutil
import subprocess
import sys
import warnings

import pytest
from course import ROOT


def test_pyzmqs_warning_on_windows_is_no_error():
    words = "Proactor event loop does not implement add_reader family of methods required for zmq."
    warnings.warn(words, RuntimeWarning, stacklevel=1)
    with pytest.raises(RuntimeWarning):
        warnings.warn("overflow", RuntimeWarning, stacklevel=1)


@pytest.mark.parametrize(
    "test",
    [
        "pytest.importorskip('no_such_library')",
        "@pytest.mark.parametrize('page', [])\ndef test(page): pass",
    ],
    ids=["a library is absent", "there is nothing to test"],
)
def test_a_test_that_would_be_skipped_fails(test, tmp_path):
    shutil.copy(ROOT / "conftest.py", tmp_path)
    (tmp_path / "test_it.py").write_text(f"import pytest\n{test}", "utf-8")
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert done.returncode != 0
    assert b"No test may be skipped" in done.stdout


def test_a_run_says_what_it_has_left_out():
    one = "test_pyzmqs_warning_on_windows_is_no_error"
    others = [f"--ignore={path}" for path in ROOT.glob("tests/test_*") if path.stem != __name__]
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "tests", "-k", one]
    said = subprocess.check_output([*command, *others], cwd=ROOT)
    (line,) = [line for line in said.splitlines() if line.startswith(b"Left out")]
    assert b"tests/site/" in line
    assert b"11_frameworks" in line
