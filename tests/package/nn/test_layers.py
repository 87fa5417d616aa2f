"""Every layer's backward pass, and what batch norm does beyond the function."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bnlab import NotFiniteError, nn
from bnlab.gradcheck import check_gradient

LAYERS = {
    "linear": (lambda: nn.Linear(4, 3, seed=0), (5, 4)),
    "linear, no bias": (lambda: nn.Linear(4, 3, bias=False, seed=0), (5, 4)),
    "relu": (nn.ReLU, (5, 4)),
    "leaky relu": (lambda: nn.LeakyReLU(0.2), (5, 4)),
    "sigmoid": (nn.Sigmoid, (5, 4)),
    "dropout": (lambda: nn.Dropout(0.4, seed=0), (5, 4)),
    "batch norm": (lambda: nn.BatchNorm(4), (5, 4)),
    "batch norm, images": (lambda: nn.BatchNorm(2), (3, 2, 2, 3)),
    "layer norm": (lambda: nn.LayerNorm(4), (5, 4)),
    "group norm": (lambda: nn.GroupNorm(2, 4), (3, 4, 2)),
    "rms norm": (lambda: nn.RMSNorm(4), (2, 3, 4)),
    "dynamic tanh": (lambda: nn.DynamicTanh(4), (2, 3, 4)),
    "convolution": (lambda: nn.Conv2d(2, 3, 2, seed=0), (2, 2, 3, 4)),
    "pooling": (nn.MaxPool2d, (2, 2, 4, 2)),
    "flatten": (nn.Flatten, (2, 3, 2)),
    "pre-norm": (
        lambda: nn.Residual(nn.Linear(4, 4, seed=0), nn.LayerNorm(4), where="pre"),
        (5, 4),
    ),
    "post-norm": (
        lambda: nn.Residual(nn.Linear(4, 4, seed=0), nn.BatchNorm(4), where="post"),
        (5, 4),
    ),
    "network": (lambda: nn.mlp([4, 5, 3, 2], "batch", activation="sigmoid", dropout=0.2), (6, 4)),
}


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("name", LAYERS)
def test_gradients(name, training, rng):
    make, shape = LAYERS[name]
    x, warm_up = rng.normal(size=(2, *shape))
    values = [rng.normal(size=p.value.shape) for p in make().parameters()]

    def run(x, values):
        layer = make()  # a fresh one each time, so that dropout draws the same masks
        layer.forward(warm_up, training=True)
        for parameter, value in zip(layer.parameters(), values, strict=True):
            parameter.value = value
        return layer, layer.forward(x, training=training)

    layer, y = run(x, values)
    dy = rng.normal(size=y.shape)
    check_gradient(lambda v: (run(v, values)[1] * dy).sum(), x, layer.backward(dy))
    for i, parameter in enumerate(layer.parameters()):

        def error(value, i=i):
            return (run(x, [*values[:i], value, *values[i + 1 :]])[1] * dy).sum()

        check_gradient(error, values[i], parameter.grad)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("name", LAYERS)
def test_float32_stays_float32(name, training, rng):
    make, shape = LAYERS[name]
    layer = make()
    y = layer.forward(np.float32(rng.normal(size=shape)), training=training)
    arrays = [y, layer.backward(y), *(p.grad for p in layer.parameters())]
    assert {array.dtype for array in arrays} == {np.dtype("float32")}


def test_cross_entropy(rng):
    logits, labels = rng.normal(size=(5, 3)), rng.integers(3, size=5)
    gradient = nn.softmax_cross_entropy(logits, labels)[1]
    check_gradient(lambda v: nn.softmax_cross_entropy(v, labels)[0], logits, gradient)
    assert nn.softmax_cross_entropy(np.float32([[1000, 0]]), [1])[0] == 1000
    with pytest.raises(ValueError, match="labels must be 0 to 2"):
        nn.softmax_cross_entropy(logits, labels + 3)


def test_dropout_keeps_the_mean_and_rests_in_evaluation():
    layer, x = nn.Dropout(0.3, seed=0), np.ones(100_000)
    y = layer.forward(x, training=True)
    assert_allclose([np.mean(y == 0), y.mean()], [0.3, 1], atol=0.01)
    assert_array_equal(layer.forward(x, training=False), x)


def test_running_statistics():
    layer = nn.BatchNorm(1)
    layer.forward([1, 2, 3, 4], training=True)
    y = layer.forward([[2.0]], training=False)
    assert_allclose([layer.running_mean, layer.running_var], [[0.25], [1.066667]], atol=1e-6)
    assert_allclose(y, [[1.75 / np.sqrt(1.066667 + 1e-5)]], atol=1e-6)


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_bad_batch_leaves_running_statistics_alone(bad, training):
    layer = nn.BatchNorm(2)
    with pytest.raises(NotFiniteError, match=r"x\[1, 0\]"):
        layer.forward([[1, 2], [bad, 4]], training=training)
    assert_array_equal([layer.running_mean, layer.running_var], [[0, 0], [1, 1]])


@pytest.mark.parametrize(("offset", "scale"), [(1e6, 1), (0, 1e20)])
def test_evaluation_is_accurate_on_hard_float32(offset, scale, rng):
    x = np.float32(offset + scale * rng.normal(size=(256, 2)))
    layer, exact = nn.BatchNorm(2, momentum=1), x.astype(np.float64)
    layer.forward(x, training=True)
    expected = (exact - exact.mean(0)) / np.sqrt(exact.var(0, ddof=1) + 1e-5)
    assert_allclose(layer.forward(x, training=False), expected, atol=1e-5)


def test_training_has_no_default():
    with pytest.raises(TypeError, match="training"):
        nn.BatchNorm(2).forward(np.eye(2))


@pytest.mark.parametrize("bias", [True, False])
def test_folding_keeps_the_outputs_and_the_original(bias, blobs):
    net = nn.Sequential(
        nn.Linear(6, 5, bias=bias, seed=0), nn.BatchNorm(5), nn.Linear(5, 3, seed=1)
    )
    if bias:
        net.layers[0].bias.value += 3
    nn.fit(net, blobs, nn.Adam(0.03), 20, 3, progress=False)
    expected = net.forward(blobs.x_val, training=False)
    folded = nn.fold(net)
    assert [type(layer) for layer in folded.layers] == [nn.Linear, nn.Linear]
    assert_allclose(folded.forward(blobs.x_val, training=False), expected, atol=1e-4)
    assert_array_equal(net.forward(blobs.x_val, training=False), expected)


def test_convolution_is_a_weighted_sum_of_each_patch(rng):
    layer, x = nn.Conv2d(2, 3, 2, seed=0), rng.normal(size=(2, 2, 3, 4))
    y = layer.forward(x, training=True)
    for n, c, i, j in np.ndindex(y.shape):
        expected = (x[n, :, i : i + 2, j : j + 2] * layer.weight.value[c]).sum()
        assert y[n, c, i, j] == pytest.approx(expected, abs=1e-5)


def test_pooling_gives_a_tied_gradient_out_once():
    layer = nn.MaxPool2d()
    assert_array_equal(layer.forward(np.array([[[[1.0, 5], [5, 2]]]]), training=True), [[[[5]]]])
    assert_array_equal(layer.backward(np.array([[[[3.0]]]])), [[[[0, 3], [0, 0]]]])


@pytest.mark.parametrize("optimizer", [nn.SGD, nn.Adam])
def test_frozen_parameters_stay_and_pass_gradients_on(optimizer, blobs):
    net = nn.mlp([6, 8, 3], "batch")
    before = [parameter.value.copy() for parameter in net.parameters()]
    for parameter in net.layers[-1].parameters():
        parameter.frozen = True
    nn.fit(net, blobs, optimizer(0.1), 20, 1, progress=False)
    for parameter, old in zip(net.parameters(), before, strict=True):
        assert np.array_equal(parameter.value, old) == parameter.frozen


@pytest.mark.parametrize(
    ("layer", "expected"),
    [
        (nn.ReLU(), [0, 3]),
        (nn.LeakyReLU(0.2), [-0.2, 3]),
        (nn.Sigmoid(), 1 / (1 + np.exp([1, -3]))),
        (nn.DynamicTanh(2), np.tanh([-0.5, 1.5])),
        (nn.LayerNorm(2, eps=12), [-0.5, 0.5]),
        (nn.GroupNorm(1, 2, eps=12), [-0.5, 0.5]),
        (nn.RMSNorm(2, eps=11), [-0.25, 0.75]),
        (nn.BatchNorm(2, eps=3), [-0.5, 1.5]),
        (nn.Residual(nn.ReLU(), nn.LayerNorm(2, eps=0), where="pre"), [-1, 4]),
        (nn.Residual(nn.ReLU(), nn.LayerNorm(2, eps=0), where="post"), [-1, 1]),
    ],
)
def test_known_values(layer, expected):
    assert_allclose(layer.forward([[-1, 3]], training=False), [expected])
