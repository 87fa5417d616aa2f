"""The core against the textbook version and against finite differences."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import bnlab
from bnlab import textbook
from bnlab.gradcheck import check_gradient, numerical_gradient


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("name", ["batch_norm", "layer_norm"])
def test_core_agrees_with_textbook(name, seed):
    rng = np.random.default_rng(seed)
    m, D = rng.integers(1, 12, 2)
    x, dy = rng.normal(3, 2, (2, m, D))
    gamma, beta, eps = rng.normal(size=D), rng.normal(size=D), 10 ** rng.uniform(-6, 0)
    out = getattr(bnlab, name)(x, gamma, beta, eps=eps)
    forward = getattr(textbook, f"{name}_forward")(x, gamma, beta, eps)
    back = getattr(textbook, f"{name}_backward")(dy, x, gamma, eps)

    ours = [out.y, out.x_hat, out.mean, out.var, *out.backward(dy)]
    theirs = [forward.y, forward.x_hat, forward.mu.ravel(), forward.var.ravel()]
    for a, b in zip(ours, [*theirs, back.dx, back.dgamma, back.dbeta], strict=True):
        assert_allclose(a, b, atol=1e-9, strict=True)


def random_norm(name, rng):
    """Return a norm as f(x, gamma, beta), with an input shape and a parameter shape for it."""
    ndim = rng.integers(3 if name == "instance" else 2, 6)
    shape = [int(n) for n in rng.integers(1, 4, ndim)]
    if name in ("layer", "rms"):
        axis = tuple(int(a) for a in rng.permutation(ndim)[: rng.integers(1, ndim + 1)])
        features = [shape[a] for a in sorted(axis)]
        if name == "rms":
            return lambda x, g, b: bnlab.rms_norm(x, g, axis=axis, eps=0.01), shape, features
        return lambda x, g, b: bnlab.layer_norm(x, g, b, axis=axis, eps=0.01), shape, features
    if name == "group":
        shape[1] *= 2
        return lambda x, g, b: bnlab.group_norm(x, 2, g, b, eps=0.01), shape, shape[1:2]
    return lambda *given: getattr(bnlab, f"{name}_norm")(*given, eps=0.01), shape, shape[1:2]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", ["batch", "layer", "rms", "group", "instance"])
def test_backward_agrees_with_finite_differences(name, seed):
    rng = np.random.default_rng(seed)
    norm, shape, features = random_norm(name, rng)
    x, dy = rng.normal(size=(2, *shape))
    gamma, beta = rng.normal(size=(2, *features)) if seed % 4 else (1.7, -0.4)
    dx, dgamma, dbeta = norm(x, gamma, beta).backward(dy)

    check_gradient(lambda v: (norm(v, gamma, beta).y * dy).sum(), x, dx)
    check_gradient(lambda v: (norm(x, v, beta).y * dy).sum(), gamma, dgamma)
    if name != "rms":
        check_gradient(lambda v: (norm(x, gamma, v).y * dy).sum(), beta, dbeta)


def test_each_norm_shares_statistics_along_its_own_axes(rng):
    x = rng.normal(size=(3, 4, 5, 2))
    for out, axes in [
        (bnlab.batch_norm(x), (0, 2, 3)),
        (bnlab.layer_norm(x, axis=(1, 3)), (1, 3)),
        (bnlab.instance_norm(x), (2, 3)),
    ]:
        assert_allclose(out.mean, x.mean(axes), strict=True)
        expected = (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + 1e-5)
        assert_allclose(out.y, expected)
    assert_allclose(bnlab.group_norm(x, 2).var[:, 1], x[:, 2:].var((1, 2, 3)))
    assert_allclose(bnlab.rms_norm(x).y, x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5))


def test_nothing_passed_in_is_changed_or_kept(rng):
    x, dy, gamma = rng.normal(size=(4, 3)), rng.normal(size=(4, 3)), rng.normal(size=3)
    x.flags.writeable = dy.flags.writeable = False
    for norm in (bnlab.batch_norm, bnlab.layer_norm, bnlab.rms_norm):
        out = norm(x, gamma)
        before = out.backward(dy)[0]
        for array in (gamma, out.y, out.x_hat):
            array += 1
        assert_array_equal(out.backward(dy)[0], before)


def test_a_wrong_gradient_is_caught():
    assert_allclose(numerical_gradient(lambda v: (v**3).sum(), [1, 2]), [3, 12])
    for wrong in ([3, 12.001], [3, np.nan], [[3, 12]]):
        with pytest.raises(AssertionError):
            check_gradient(lambda v: (v**3).sum(), [1, 2], wrong)
    with pytest.raises(AssertionError):
        check_gradient(lambda v: 0.01 * v.sum(), [1], [0.0100005])
    with pytest.raises(ValueError, match="one number"):
        numerical_gradient(lambda v: v, [1, 2])


def test_import_loads_nothing_heavier_than_numpy():
    script = "import sys, bnlab, bnlab.nn, bnlab.exercises; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"matplotlib", "pandas", "ipywidgets", "sympy", "tqdm"} & set(loaded)
