"""Networks as people really put them together, copy them and get them wrong."""

import pickle
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bnlab import NotFiniteError, batch_norm, nn


def linear(inputs=6, outputs=6):
    return nn.Linear(inputs, outputs, seed=inputs + outputs)


def every_kind_of_layer():
    return nn.Sequential(
        nn.BatchNorm(1),
        nn.Conv2d(1, 2, 3, seed=0),
        nn.GroupNorm(1, 2),
        nn.MaxPool2d(),
        nn.LeakyReLU(),
        nn.Flatten(),
        nn.Residual(nn.Sequential(linear(8, 8), nn.ReLU()), nn.LayerNorm(8), where="pre"),
        nn.RMSNorm(8),
        nn.DynamicTanh(8),
        nn.Sigmoid(),
        nn.Dropout(0.1, seed=0),
        linear(8, 3),
    )


@pytest.mark.parametrize(
    "build",
    [
        lambda relu: nn.Sequential(linear(), relu, linear(), relu),
        lambda relu: nn.Sequential(*[relu, linear(), nn.BatchNorm(6)] * 3),
        lambda relu: nn.Sequential(relu, nn.Sequential(linear(), relu)),
        lambda relu: nn.Residual(relu, relu, where="pre"),
        lambda relu: nn.Sequential(nn.Residual(relu, nn.LayerNorm(6), where="post"), relu),
    ],
)
def test_a_layer_at_two_places_is_refused_by_name(build):
    with pytest.raises(ValueError, match=r"same ReLU\(\) .* more than one place"):
        build(nn.ReLU())


def test_a_layer_repeated_later_is_refused_too(blobs):
    net = nn.mlp([6, 6, 3])
    net.layers.insert(0, net.layers[1])
    for use in (net.forward, net.outputs):
        with pytest.raises(ValueError, match="more than one place"):
            use(blobs.x_val, training=True)


def test_an_empty_sequential_may_stand_anywhere(blobs):
    nothing = nn.Sequential()
    net = nn.Sequential(nothing, linear(6, 3), nothing)
    assert nn.fit(net, blobs, nn.SGD(0.1), 20, progress=False).final_accuracy > 0.9


def test_a_parameter_in_two_layers_is_refused(blobs):
    first, second = linear(), linear()
    net = nn.Sequential(first, second)
    second.weight = first.weight
    with pytest.raises(ValueError, match="share a parameter"):
        nn.train_step(net, blobs.x_val, blobs.y_val, nn.SGD(0.1))


def state(net, blobs):
    """All that decides what the network does next, its dropout masks included."""
    twin = deepcopy(net)
    return [twin.forward(blobs.x_val, training=training) for training in (False, True)]


@pytest.mark.parametrize(
    ("last", "refused"),
    [
        (3, lambda net, d: nn.train_step(net, d.x_val, d.y_val + 5, nn.SGD(0.1))),
        (3, lambda net, d: nn.train_step(net, d.x_val, d.y_val[1:], nn.SGD(0.1))),
        (3, lambda net, d: nn.fit(net, replace(d, y_train=[*d.y_train[1:], 7]), nn.SGD(0.1), 5)),
        (3, lambda net, d: nn.fit(net, replace(d, y_val=d.y_val + 5), nn.SGD(0.1))),
        (3, lambda net, d: nn.train_step(net, d.x_val, d.y_val, nn.SGD)),
        (4, lambda net, d: net.forward(d.x_val, training=True)),
        (4, lambda net, d: net.outputs(d.x_val, training=True)),
    ],
)
def test_a_refusal_leaves_no_trace(last, refused, blobs):
    net = nn.mlp([6, 8, 3], "batch", dropout=0.5)
    before = state(net, blobs)
    net.layers.append(nn.LayerNorm(last))  # with 4 features, this refuses what reaches it
    with pytest.raises((ValueError, TypeError)):
        refused(net, blobs)
    net.layers.pop()
    assert_array_equal(state(net, blobs), before)


def test_a_step_that_overflows_leaves_the_statistics_alone(blobs):
    net = nn.mlp([6, 8, 3], "batch")
    net.layers[-1].bias.value[0] = np.inf
    with pytest.raises(NotFiniteError):
        nn.train_step(net, blobs.x_val, blobs.y_val, nn.SGD(0.1))
    assert_array_equal(net.layers[1].running_mean, 0)


@pytest.mark.parametrize("training", [True, False])
def test_a_saved_network_holds_none_of_its_data(training, rng):
    net, x = every_kind_of_layer(), np.float32(rng.normal(size=(2000, 1, 6, 6)))
    fresh = len(pickle.dumps(net))
    net.backward(net.forward(x, training=training))
    saved = pickle.dumps(net)
    assert len(saved) < fresh + 500  # less than a bit per sample
    assert_array_equal(*(n.forward(x, training=False) for n in (net, pickle.loads(saved))))


def test_a_saved_network_holds_no_gradients(rng):
    layer = linear()
    layer.backward(layer.forward(rng.normal(size=(1, 6)), training=True))  # a multiple of the input
    assert not pickle.loads(pickle.dumps(layer)).weight.grad.any()
    assert_array_equal(deepcopy(layer).weight.grad, layer.weight.grad)  # lesson 07 steps a copy


def test_backward_needs_a_forward_pass_of_the_same_shape():
    for layer in every_kind_of_layer().layers:
        with pytest.raises(RuntimeError, match="Call forward first"):
            layer.backward(np.ones((2, 8)))
    for layer in (nn.ReLU(), nn.Sigmoid(), nn.Dropout(0.5, seed=0), nn.DynamicTanh(6), linear()):
        layer.forward([[1] * 6] * 2, training=True)
        with pytest.raises(ValueError, match=r"dy has shape \(1, 6\)"):
            layer.backward(np.ones((1, 6)))


def pair():
    return [linear(), nn.BatchNorm(6)]


@pytest.mark.parametrize(
    ("make", "left"),
    [
        (lambda: nn.Sequential(nn.Residual(nn.Sequential(*pair()), nn.ReLU(), where="pre")), 0),
        (lambda: nn.Residual(nn.Sequential(*pair()), nn.Sequential(*pair()), where="post"), 0),
        (lambda: nn.Sequential(nn.Sequential(nn.ReLU(), linear()), nn.BatchNorm(6)), 0),
        (lambda: nn.Sequential(linear(), nn.Sequential(nn.BatchNorm(6), nn.ReLU())), 0),
        (lambda: nn.Sequential(linear(), nn.Dropout(0.5, seed=0), nn.BatchNorm(6)), 1),
        (lambda: nn.Residual(*pair(), where="post"), 1),
    ],
)
def test_folding_finds_a_pair_wherever_it_is(make, left, blobs):
    net = make()
    nn.fit(net, blobs, nn.Adam(0.03), 20, 2, progress=False)
    printed, folded = repr(net), nn.fold(net)
    assert sum(isinstance(layer, nn.BatchNorm) for layer in folded.walk()) == left
    assert_allclose(*(n.forward(blobs.x_val, training=False) for n in (net, folded)), atol=1e-4)
    assert repr(net) == printed
    assert not set(net.walk()) & set(folded.walk())


def test_layers_inside_a_readers_own_block_are_found():
    class Block(nn.Layer):
        def __init__(self):
            self.first, self.rest = linear(), [nn.BatchNorm(6)]

        forward = backward = None

    assert len(Block().parameters()) == 4


def test_a_readers_layer_may_leave_out_what_it_does_not_use(blobs):
    class Double(nn.Layer):
        def forward(self, x, training):
            return 2 * x

        def backward(self, dy):
            return 2 * dy

    net = nn.Sequential(Double(), linear(6, 3))
    assert nn.fit(net, blobs, nn.SGD(0.1), 20, progress=False).final_accuracy > 0.9


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: nn.BatchNorm(2, momentum=None), "recompute_statistics"),
        (lambda: nn.BatchNorm(2, momentum="0.1"), "momentum must be"),
        (lambda: nn.Sequential([nn.ReLU()]), r"Sequential\(\*layers\)"),
        (lambda: nn.Sequential(nn.ReLU), r"ReLU\(\.\.\.\)"),
        (lambda: nn.Sequential(np.tanh), "must be a layer"),
        (lambda: nn.Residual([nn.ReLU()], nn.ReLU(), where="pre"), r"Sequential\(\*layers\)"),
        (lambda: nn.Residual(nn.ReLU(), None, where="pre"), "must be a layer"),
        (lambda: nn.SGD([0.1]), "learning rate must be"),
        (lambda: nn.Adam(nn.mlp([2, 2]).parameters()), "learning rate must be"),
        (lambda: nn.Adam(betas=0.9), "betas"),
        (lambda: nn.Dropout(None, seed=0), "dropout rate must be"),
        (lambda: nn.LeakyReLU(None), "negative_slope must be"),
        (lambda: nn.Linear(2, 2, std=-1, seed=0), "std must be"),
        (lambda: nn.mlp(784, 10), "sizes"),
        (lambda: nn.mlp([2, 2, 2], ["batch"]), "norm must be"),
        (lambda: nn.mlp([2, 2, 2], activation=nn.ReLU()), "activation must be"),
        (lambda: nn.fit(nn.mlp([2, 2]), (np.eye(2), [0, 1]), nn.SGD(0.1)), r"Dataset\("),
        (lambda: nn.train_step(nn.mlp([2, 2]), np.eye(2), [0, 1], "adam"), r"nn\.Adam\("),
        (lambda: nn.softmax_cross_entropy([1.0, 2], [0]), r"\(m, classes\)"),
        (lambda: nn.evaluate(nn.mlp([2, 2]), np.ones((0, 2)), []), "empty"),
    ],
)
def test_a_wrong_argument_gets_the_cause_and_the_remedy(call, advice):
    with pytest.raises((ValueError, TypeError), match=advice):
        call()


def test_settings_made_by_hand_take_effect_or_are_refused(blobs):
    net, sgd = nn.mlp([6, 2, 3], "batch"), nn.SGD(0.1)
    net.layers[1].gamma.value, net.layers[0].frozen = [1, 2], True
    before = net.layers[0].weight.value.copy()
    nn.train_step(net, blobs.x_val, blobs.y_val, sgd)
    assert_array_equal(net.layers[0].weight.value, before)
    assert 0 < np.abs(net.layers[1].gamma.value - [1, 2]).max() < 0.5

    sgd.lr = -0.1
    with pytest.raises(ValueError, match="learning rate must be"):
        nn.train_step(net, blobs.x_val, blobs.y_val, sgd)
    for layer in (nn.BatchNorm(6), nn.Dropout(0.5, seed=0)):
        with pytest.raises(ValueError, match="training must be True or False"):
            layer.forward(blobs.x_val, "eval")
    with pytest.raises(ValueError, match=r"in `\.y`"):
        net.forward(batch_norm(blobs.x_val), training=False)
