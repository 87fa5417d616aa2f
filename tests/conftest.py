import numpy as np
import pytest

from bnlab import datasets


@pytest.fixture(autouse=True)
def print_options_put_back():
    """A lesson's code may set them, and the doctests count on NumPy's own."""
    with np.printoptions():
        yield


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def digits():
    return datasets.mnist()


@pytest.fixture(scope="module")
def lab():
    from browser import jupyterlab  # needs Playwright, which `make test` does without

    with jupyterlab() as running:
        yield running


@pytest.fixture(scope="module")
def visitor():
    from visiting import visitors  # in tests/site, and needs Playwright too

    with visitors() as new:
        yield new


@pytest.fixture
def blobs(rng):
    """A small invented data set: three classes in six dimensions."""
    labels = rng.integers(3, size=161)
    x = (rng.normal(0, 2, (3, 6))[labels] + rng.normal(size=(161, 6))).astype(np.float32)
    return datasets.Dataset(x[:101], labels[:101], x[101:], labels[101:])


@pytest.fixture(scope="module")
def without_the_working_tree():
    """For the tests of an installed package."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH")
        yield
