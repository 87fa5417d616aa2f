"""Comparisons and measurements, on runs whose right answers are known. The numbers are invented."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bnlab import experiments, nn


def run(*accuracies, diverged_at=None):
    """A history that was validated every ten steps."""
    steps = list(range(0, 10 * len(accuracies), 10))
    return nn.History([], steps, [1 - a for a in accuracies], list(accuracies), diverged_at)


def runs(*histories):
    return experiments.Runs(list(histories))


BY_RATE = {
    0.01: runs(run(0.1, 0.5, 0.7), run(0.1, 0.5, 0.7)),
    0.1: runs(run(0.1, 0.7, 0.96), run(0.1, 0.7, 0.9)),
    1: runs(run(0.1, 0.85, 0.88), run(0.1, 0.8, 0.86)),
    10: runs(run(0.9, 0.9, 0.99), run(0.9, 0.99, diverged_at=15)),
}


def test_the_best_setting_depends_on_what_is_asked():
    assert experiments.best(BY_RATE) == 0.1
    assert experiments.best(BY_RATE, first_to=0.8) == 1
    assert experiments.best(BY_RATE, first_to=0.95) == 0.1  # nobody arrives, so accuracy decides
    assert experiments.tuned({"batch": BY_RATE}) == {"batch": BY_RATE[0.1]}


def test_a_summary_gives_the_mean_and_the_range():
    table = experiments.summary({"batch": BY_RATE[0.1], None: BY_RATE[10]}, steps_to=0.95)
    assert table.loc["batch norm"].tolist() == [
        "93.0% (90.0% to 96.0%)",
        "0.070 (0.040 to 0.100)",
        "20 (20 to 20); 1 of 2 never",
    ]
    assert table.loc["no norm", "accuracy"] == "99.0% (99.0% to 99.0%); 1 of 2 diverged"


def test_a_summary_of_a_sweep_has_a_row_per_setting():
    table = experiments.summary({"batch": BY_RATE})
    assert table.loc["batch norm, 0.1", "accuracy"] == "93.0% (90.0% to 96.0%)"
    assert len(table) == 4


@pytest.mark.parametrize("given", [list, iter, np.array])
def test_a_sweep_trains_every_combination_once(given):
    def train(method, rate, seed):
        return run(method + rate + seed / 100)

    results = experiments.sweep(train, given([0.2, 0.6]), given([0.1, 0.3]), given([0, 1]))
    found = {
        m: {r: runs.accuracy.round(2).tolist() for r, runs in results[m].items()} for m in results
    }
    assert found == {
        0.2: {0.1: [0.3, 0.31], 0.3: [0.5, 0.51]},
        0.6: {0.1: [0.7, 0.71], 0.3: [0.9, 0.91]},
    }


def never(*_):
    raise AssertionError("Bad arguments must be refused before anything trains.")


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: experiments.sweep(never, [None], [[784, 10], [784, 50, 10]]), "tuple"),
        (lambda: experiments.compare(never, [{"norm": "batch"}]), "tuple"),
        (lambda: experiments.compare(never, "batch"), r"\['batch'\]"),
        (lambda: experiments.sweep(never, [None], 0.1), r"\[0.1\]"),
        (lambda: experiments.compare(never, [None], seeds=3), "seeds must be a list"),
        (lambda: experiments.sweep(never, [None], []), "settings is empty"),
        (lambda: experiments.compare(lambda *_: None, [None]), r"return nn\.fit"),
        (lambda: experiments.best({"batch": BY_RATE}), r"best\(results\['batch'\]\)"),
        (lambda: experiments.tuned(BY_RATE), "results of a sweep"),
        (lambda: experiments.summary({None: BY_RATE[1]}, steps_to=90), "between 0 and 1"),
    ],
)
def test_a_wrong_argument_gets_the_remedy(call, advice):
    with pytest.raises((ValueError, TypeError), match=advice):
        call()


def record(net, data, **options):
    schedule = {"batch_size": 20, "steps": 4, "every": 2, "seed": 0} | options
    return experiments.record_unit_inputs(net, data, nn.SGD(0.1), **schedule)


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("dropout", [0, 0.5])
def test_the_recording_is_what_the_last_activation_receives(dropout, nested, blobs):
    net = nn.mlp([6, 8, 3], "batch", activation="sigmoid", dropout=dropout)
    net.layers.insert(0, nn.ReLU())
    front = nn.Sequential(*net.layers[:3])
    recording = record(nn.Sequential(net) if nested else net, blobs)
    assert recording.steps.tolist() == [0, 2, 4]
    assert_array_equal(recording.values[-1], front.forward(blobs.x_val, training=True))


def test_recording_trains_as_fit_does(blobs):
    watched, alone = (nn.mlp([6, 8, 8, 3], "batch", dropout=0.2) for _ in range(2))
    record(watched, blobs, seed=1)
    nn.fit(alone, blobs, nn.SGD(0.1), 20, seed=1, steps=4, progress=False)
    assert_array_equal(*(net.forward(blobs.x_val, training=False) for net in (watched, alone)))


def test_recording_needs_an_activation_and_a_schedule(blobs):
    with pytest.raises(ValueError, match="no activation"):
        record(nn.mlp([6, 3]), blobs)
    with pytest.raises(ValueError, match="every must be"):
        record(nn.mlp([6, 8, 3]), blobs, every=0)


def test_what_a_recording_measures():
    samples = np.linspace(-1, 1, 101)[:, None]
    recording = experiments.Recording(np.arange(3), np.array([samples + c for c in (0, 3, 1)]))
    assert_allclose(recording.percentiles(0)[:, 1], [2.3, 3, 3.7])
    assert_allclose(recording.drift(), [3])
    assert recording.jitter() == pytest.approx(2.5 / samples.std())


@pytest.mark.parametrize("shape", [(4, 1), (2, 1, 2)])
@pytest.mark.parametrize("nested", [False, True])
def test_a_reading_is_x_hat_under_the_stored_statistics(nested, shape):
    norm = nn.BatchNorm(1, eps=0)
    norm.running_mean, norm.running_var = np.array([2.0]), np.array([4.0])
    norm.gamma.value[:] = 5
    x = np.reshape([1.0, 3, 3, 9], shape)
    net = nn.Sequential(nn.Sequential(norm) if nested else norm, nn.Flatten())
    reading = experiments.take_reading(net, x, np.zeros(len(x), int))
    assert_allclose([reading.means, reading.stds], [[1], [1.5]])
    assert reading.accuracy == (1 if shape[-1] == 1 else 0)
    assert_array_equal(reading.example, x[0])


def runs_that(accuracy, arrives_at):
    return experiments.Runs([nn.History([], [arrives_at, 99], [1, 1], [0.8, accuracy])])


def test_tuning_follows_what_is_claimed_and_notices_the_edge_of_its_grid():
    grid = {0.1: runs_that(0.85, 50), 1: runs_that(0.95, 30), 10: runs_that(0.9, 10)}
    results = {"a": grid}
    assert experiments.best_settings(results) == {"a": 1}
    assert experiments.tuned(results, first_to=0.8) == {"a": grid[10]}
    assert experiments.inside_grid(results)
    assert not experiments.inside_grid(results, first_to=0.8)
    assert not experiments.inside_grid(results | {"b": {1: grid[1], 10: grid[10]}})
