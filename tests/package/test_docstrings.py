"""Each public function and layer has an example that `help` shows, and it is right."""

import inspect
from functools import partial

import pytest
from docstrings import run_example, write_files
from threadpoolctl import threadpool_limits

import bnlab
from bnlab import (
    claims,
    datasets,
    exercises,
    experiments,
    explorers,
    figures,
    gradcheck,
    nn,
    textbook,
)
from bnlab.experiments import comparing
from bnlab.progress import progress_bar


def public(module):
    own = [name for name, thing in vars(module).items() if inspect.getmodule(thing) is module]
    for thing in (getattr(module, name) for name in getattr(module, "__all__", own)):
        is_layer = inspect.isclass(thing) and issubclass(thing, nn.Layer)
        if is_layer or inspect.isfunction(thing) or ">>>" in (thing.__doc__ or ""):
            yield pytest.param(thing, id=f"{module.__name__}.{thing.__name__}")


MODULES = (
    bnlab,
    claims,
    datasets,
    exercises,
    experiments,
    explorers,
    figures,
    gradcheck,
    nn,
    textbook,
)


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    """Several examples go on from that of `sweep`."""
    write_files(folder := tmp_path_factory.mktemp("examples"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(comparing, "progress_bar", partial(progress_bar, show=False))
        yield run_example(experiments.sweep)


@pytest.mark.parametrize("thing", [thing for module in MODULES for thing in public(module)])
def test_example(thing, names):
    with threadpool_limits():  # puts back what `use_one_thread` changes
        run_example(thing, names if "sweep`'s example" in thing.__doc__ else {})
    assert len(str(inspect.signature(thing))) < 500


def test_batch_norm_fits_on_a_screen():
    assert len(inspect.getsourcelines(nn.BatchNorm)[0]) <= 45
