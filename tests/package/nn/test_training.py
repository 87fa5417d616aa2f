"""The trainer, the data it trains on, and comparisons across seeds."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bnlab import experiments, figures, nn


def train(data, norm, lr, seed):
    net = nn.mlp([6, 16, 16, 3], norm, seed=seed)
    return nn.fit(net, data, nn.SGD(lr), 20, 4, seed, progress=False)


def test_mnist_split_is_stratified_and_disjoint(digits):
    assert_array_equal(np.bincount(digits.y_train), [400] * 10)
    assert_array_equal(np.bincount(digits.y_val), [100] * 10)
    assert (digits.x_train.dtype, digits.x_train.min(), digits.x_train.max()) == ("float32", 0, 1)
    assert not {row.tobytes() for row in digits.x_train} & {row.tobytes() for row in digits.x_val}
    assert len(set(digits.y_train[:100])) == 10


@pytest.mark.parametrize("seed", range(3))
def test_batch_norm_network_passes_93_percent(digits, seed):
    net = nn.mlp([784, 200, 200, 200, 10], norm="batch", seed=seed)
    history = nn.fit(net, digits, nn.Adam(lr=1e-3), batch_size=200, epochs=15, seed=seed)
    assert max(history.val_accuracy) > 0.93


def test_a_seed_fixes_the_run(blobs):
    assert train(blobs, "batch", 0.1, 0) == train(blobs, "batch", 0.1, 0)
    assert train(blobs, "batch", 0.1, 0) != train(blobs, "batch", 0.1, 1)


def test_a_seed_gives_every_norm_the_same_weights():
    plain, normed = nn.mlp([4, 5, 3]), nn.mlp([4, 5, 3], "layer", dropout=0.5)
    for index in (0, -1):
        assert_array_equal(plain.layers[index].weight.value, normed.layers[index].weight.value)


def test_validation_has_no_effect_on_training(blobs):
    nets = [nn.mlp([6, 8, 3], "batch", dropout=0.2) for _ in range(2)]
    for net, every in zip(nets, (1, 1000), strict=True):
        history = nn.fit(net, blobs, nn.Adam(), 20, 2, validate_every=every, progress=False)
    assert_array_equal(*(net.forward(blobs.x_val, training=False) for net in nets))
    assert history.steps == [0, 10]


def test_batches_cover_every_row_and_none_is_alone(rng):
    for rows in range(2, 40):
        for size in range(2, 12):
            batches = nn.minibatches(rows, size, rng)
            assert sorted(np.concatenate(batches)) == list(range(rows))
            assert all(2 <= len(batch) <= 1.5 * size for batch in batches)


def test_adam_follows_its_formula(rng):
    parameter, adam = nn.Parameter(np.zeros(4)), nn.Adam(0.1, eps=0.01)
    value = first = second = np.zeros(4)
    for step in range(1, 20):
        parameter.grad = np.float32(rng.normal(size=4))
        adam.step([parameter])
        first, second = (
            0.9 * first + 0.1 * parameter.grad,
            0.999 * second + 0.001 * parameter.grad**2,
        )
        value = value - 0.1 * first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.999**step)) + 0.01)
    assert_allclose(parameter.value, value, atol=1e-5)


def test_a_diverged_run_is_recorded_and_drawn(blobs):
    results = experiments.sweep(lambda *given: train(blobs, *given), [None], [0.1, 1e12])
    lost = results[None][1e12]
    assert lost.diverged == 3
    assert np.isnan(lost.accuracy).all()
    assert experiments.best(results[None]) == experiments.best(results[None], first_to=0.0) == 0.1
    assert experiments.summary({None: lost}).loc["no norm", "accuracy"] == "3 of 3 diverged"

    (ax,) = figures.sweep(results, title="", xlabel="").axes
    assert sum(len(line.get_xdata()) for line in ax.lines if line.get_marker() == "x") == 3
    curves = figures.training_curves({None: lost}, title="")
    assert "3 of 3 diverged" in curves.legends[0].get_texts()[0].get_text()
    assert sum(line.get_marker() == "x" for line in curves.axes[0].lines) == 3
    assert curves._repr_mimebundle_()[0]["image/png"]


def test_bad_input_is_an_error_and_not_a_divergence(blobs):
    with pytest.raises(ValueError, match=r"needs x of shape \(m, 7\)"):
        nn.fit(nn.mlp([7, 3]), blobs, nn.SGD(0.1))
    with pytest.raises(ValueError, match="101 rows"):
        replace(blobs, y_train=blobs.y_val)
    with pytest.raises(ValueError, match="batch_size"):
        nn.fit(nn.mlp([6, 3]), blobs, nn.SGD(0.1), batch_size=0)
    with pytest.raises(ValueError, match="norm must be"):
        nn.mlp([6, 4, 3], "bacth")
    blobs.x_train[3, 2] = np.nan
    with pytest.raises(ValueError, match=r"x_train\[3, 2\]"):
        nn.fit(nn.mlp([6, 3]), blobs, nn.SGD(0.1))


def test_a_number_of_steps_can_replace_epochs(blobs):
    def run(**length):
        return nn.fit(nn.mlp([6, 8, 3]), blobs, nn.SGD(0.1), 20, progress=False, **length)

    assert run(steps=7).train_loss == run(epochs=2).train_loss[:7]
    assert run(steps=7).steps == [0, 5, 7]


def test_the_digits_never_change(digits):
    """The lessons' claims rest on these very digits, in this order."""
    arrays = digits.x_train, digits.y_train, digits.x_val, digits.y_val
    content = b"".join(array.tobytes() for array in arrays)
    assert hashlib.sha256(content).hexdigest()[:16] == "c72954329fdbd935"


def test_a_training_step_runs_in_training_mode(blobs):
    net = nn.Sequential(nn.BatchNorm(6))
    x, labels = blobs.x_val, blobs.y_val
    expected, _ = nn.softmax_cross_entropy((x - x.mean(0)) / x.std(0), labels)
    assert nn.train_step(net, x, labels, nn.SGD(0.1)) == pytest.approx(expected, 1e-4)
    assert_allclose(net.layers[0].running_mean, 0.1 * x.mean(0), 1e-5)


def test_weights_start_with_the_spread_of_he_et_al():
    assert nn.Linear(200, 500, seed=0).weight.value.std() == pytest.approx(0.1, 0.02)
    assert nn.Conv2d(8, 500, 5, seed=0).weight.value.std() == pytest.approx(0.1, 0.02)
    assert nn.mlp([200, 500], std=3).layers[0].weight.value.std() == pytest.approx(3, 0.02)


def test_sgd_follows_its_formula():
    parameter = nn.Parameter([1, 2])
    parameter.grad = np.float32([10, -10])
    nn.SGD(0.25).step([parameter])
    assert_array_equal(parameter.value, [-1.5, 4.5])


def test_evaluation_scores_every_row_however_many():
    logits, labels = np.eye(3)[np.arange(2500) % 3], np.arange(2500) % 3
    labels[:250] = (labels[:250] + 1) % 3
    loss, accuracy = nn.evaluate(nn.Sequential(), logits, labels)
    assert (loss, accuracy) == pytest.approx((np.log(np.e + 2) - 0.9, 0.9))


def test_the_order_of_the_batches_changes_with_the_seed_and_the_epoch(blobs):
    def losses(seed):
        return nn.fit(nn.mlp([6, 3]), blobs, nn.SGD(0), 20, 2, seed, progress=False).train_loss

    assert losses(0) != losses(1)
    assert losses(0)[:5] != losses(0)[5:]


def test_a_history_counts_steps_exactly(blobs):
    assert nn.History([], [0, 10, 20], [], [0.1, 0.9, 0.95]).steps_to(0.9) == 10
    history = train(blobs, None, 1e12, 0)
    assert history.diverged_at == len(history.train_loss) + 1


@pytest.mark.parametrize(
    ("norm", "layer"),
    [
        ("batch", "BatchNorm(8)"),
        ("layer", "LayerNorm(8)"),
        ("group", "GroupNorm(4, 8)"),
        ("rms", "RMSNorm(8)"),
        ("dynamic_tanh", "DynamicTanh(8)"),
    ],
)
def test_mlp_builds_what_it_is_asked_for(norm, layer):
    net = nn.mlp([6, 8, 3], norm, activation="leaky_relu", dropout=0.5)
    block = ["Linear(6, 8, bias=False)", layer, "LeakyReLU()", "Dropout(0.5)"]
    assert list(map(repr, net.layers)) == [*block, "Linear(8, 3, bias=True)"]
