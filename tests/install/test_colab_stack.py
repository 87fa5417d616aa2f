"""The old kernel and widgets that Colab has. Colab's own front end is not tested."""

import subprocess
import sys

import pytest
from browser import jupyterlab
from course import LESSONS, ROOT

COLAB = ["ipykernel==6.17.1", "ipywidgets==7.7.1", "ipython==7.34.0"]
# JupyterLab 4 cannot show ipywidgets 7. Like Colab, JupyterLab 3 can.
FRONT_END = ["jupyterlab==3.6.*", "jupyterlab_widgets==1.*"]

pytestmark = pytest.mark.xdist_group("colab")


@pytest.fixture(scope="module")
def python(tmp_path_factory, without_the_working_tree):
    """An environment that had those packages first, and then got bnlab."""
    home = tmp_path_factory.mktemp("colab")
    subprocess.run([sys.executable, "-m", "venv", home], check=True)
    for wanted in (COLAB, [ROOT]):
        subprocess.run([home / "bin" / "python", "-m", "pip", "install", *wanted], check=True)
    return home / "bin" / "python"


def test_installing_leaves_them_in_place(python):
    installed = subprocess.check_output([python, "-m", "pip", "freeze"], text=True)
    assert set(COLAB) <= set(installed.split())


def test_every_kind_of_control_works_on_them(python):
    subprocess.run([python, "-m", "pip", "install", *FRONT_END, *COLAB], check=True)
    with jupyterlab(python) as lab:
        for lesson in LESSONS[3:6]:  # sliders, menus and tick boxes
            with lab.open(lesson) as notebook:
                notebook.run_all()
                assert notebook.errors() == []
                assert notebook.explorers()
                for explorer in notebook.explorers():
                    assert explorer.locator(".bnlab-frame svg").bounding_box()["width"] == 800
                    assert notebook.controls(explorer)
                    for control in notebook.controls(explorer):
                        assert notebook.move(explorer, control) is not None
