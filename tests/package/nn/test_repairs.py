"""The two reusable fixes of lesson 08."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import bnlab
from bnlab import nn
from bnlab.gradcheck import check_gradient

MASK = np.array([[1, 1, 1], [1, 0, 0]])


def test_recomputed_statistics_are_those_seen_at_evaluation(blobs):
    net = nn.mlp([6, 8, 8, 3], "batch", dropout=0.5)
    net.layers[1].running_mean[:] = np.nan
    before = [parameter.value.copy() for parameter in net.parameters()]
    nn.recompute_statistics(net, blobs.x_train)

    outputs = net.outputs(blobs.x_train, training=False)
    for index in (1, 5):
        received = outputs[index - 1].astype(np.float64)
        assert_allclose(net.layers[index].running_mean, received.mean(0), atol=1e-5)
        assert_allclose(net.layers[index].running_var, received.var(0, ddof=1), rtol=1e-5)
    for parameter, old in zip(net.parameters(), before, strict=True):
        assert_array_equal(parameter.value, old)


def test_recomputing_reaches_inside_blocks_and_then_stops(blobs):
    norm = nn.BatchNorm(6)
    net = nn.Sequential(nn.Residual(nn.ReLU(), norm, where="pre"))
    nn.recompute_statistics(net, blobs.x_train)
    net.forward(blobs.x_val, training=False)
    assert_allclose(norm.running_mean, blobs.x_train.mean(0), atol=1e-5)


def test_a_failed_recompute_changes_nothing(blobs):
    net = nn.Sequential(nn.BatchNorm(6), nn.Linear(7, 2, seed=0))
    with pytest.raises(ValueError, match="needs x of shape"):
        nn.recompute_statistics(net, blobs.x_train)
    assert_array_equal(net.layers[0].running_mean, 0)
    with pytest.raises(ValueError, match="no BatchNorm"):
        nn.recompute_statistics(nn.mlp([6, 4, 3], "layer"), blobs.x_train)


def test_padding_has_no_effect_whatever_it_holds():
    x = np.array([[1, 3, 3], [9, np.nan, 1e9]])[..., None]
    out = bnlab.masked_batch_norm(x, MASK, 3, 10, eps=0)
    assert_allclose(out.x_hat[..., 0], [[-1, -1 / 3, -1 / 3], [5 / 3, 0, 0]])
    assert_allclose(out.y[..., 0], [[7, 9, 9], [15, 0, 0]])
    assert_allclose([out.mean, out.var], [[4], [9]])


def test_masked_backward(rng):
    x, dy = rng.normal(size=(2, 2, 3, 4))
    gamma, beta = rng.normal(size=(2, 4))
    dx, dgamma, dbeta = bnlab.masked_batch_norm(x, MASK, gamma, beta).backward(dy)

    def error(x, gamma, beta):
        return (bnlab.masked_batch_norm(x, MASK, gamma, beta).y * dy).sum()

    check_gradient(lambda v: error(v, gamma, beta), x, dx)
    check_gradient(lambda v: error(x, v, beta), gamma, dgamma)
    check_gradient(lambda v: error(x, gamma, v), beta, dbeta)


@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        (MASK.T, "shape"),
        (0 * MASK, "every position"),
        (2 * MASK, "only true"),
        (MASK, r"x\[1, 0, 0\]"),
    ],
)
def test_bad_masked_input_names_the_cause(mask, cause):
    with pytest.raises(ValueError, match=cause):
        bnlab.masked_batch_norm(np.array([[1, 2, 3], [np.nan, 0, 0]])[..., None], mask)
