"""Input that could give a wrong number without a word. The data here is invented."""

import pickle

import numpy as np
import pandas as pd
import pytest

from bnlab import datasets, experiments, figures, nn


def timestamps(rng, spread=10, offset=1.7e9):
    z = rng.normal(size=(600, 2))
    x, y = z * [spread, 1] + [offset, 0], z[:, 0] > 0
    return datasets.Dataset(x[:400], y[:400], x[400:], y[400:])


def train(net, data):
    return nn.fit(net, data, nn.Adam(0.01), 50, progress=False).final_accuracy


@pytest.mark.parametrize("spread", [0, 10, 1000])  # with 0, it drowns the other column
def test_a_timestamp_is_refused_before_float32_rounds_it(spread, rng):
    data = timestamps(rng, spread)
    images = 1.7e9 + (spread + 1) * rng.normal(size=(4, 1, 3, 3))
    for use in (
        lambda: train(nn.mlp([2, 16, 2], "batch"), data),
        lambda: nn.Linear(2, 3, seed=0).forward(data.x_val[:4], training=True),
        lambda: nn.Conv2d(1, 2, 2, seed=0).forward(images, training=True),
        lambda: experiments.trial(data, "batch", depth=1, batch_size=8, lr=0.1),
    ):
        with pytest.raises(ValueError, match=r"1\.7e\+09.*float32 rounds.*Subtract"):
            use()


def test_the_advice_on_timestamps_works(rng):
    data = timestamps(rng)
    mean = data.x_train.mean(axis=0)
    centred = datasets.Dataset(data.x_train - mean, data.y_train, data.x_val - mean, data.y_val)
    assert train(nn.mlp([2, 16, 2], "batch"), centred) > 0.95


@pytest.mark.parametrize(
    "x", [[[1.7e9, 1]], [[1.7e9, 1]] * 3, [[1.7e9, 1], [1.6e9, 2]], [[1, 2], [1 + 1e-12, 2]]]
)
def test_what_float32_can_tell_apart_goes_through(x):
    layer = nn.Linear(2, 3, seed=0)
    assert np.allclose(layer.forward(x, training=False), x @ layer.weight.value, rtol=1e-5)


@pytest.fixture
def table(blobs):
    return pd.DataFrame(blobs.x_train, columns=list("abcdef"))


TRAININGS = {
    "fit": lambda net, x, y: nn.fit(net, datasets.Dataset(x, y, x, y), nn.SGD(0.1), progress=False),
    "train_step": lambda net, x, y: nn.train_step(net, x, y, nn.SGD(0.1)),
    "forward": lambda net, x, y: net.forward(x, training=True),
}
USES = TRAININGS | {
    "evaluate": nn.evaluate,
    "take_reading": experiments.take_reading,
    "predict": lambda net, x, y: net.forward(x, training=False),
    "outputs": lambda net, x, y: net.outputs(x, training=False),
    "recompute": lambda net, x, y: nn.recompute_statistics(net, x),
    "folded": lambda net, x, y: nn.evaluate(nn.fold(net), x, y),
    "pickled": lambda net, x, y: nn.evaluate(pickle.loads(pickle.dumps(net)), x, y),
}


@pytest.mark.parametrize("training", TRAININGS)
@pytest.mark.parametrize("use", USES)
def test_columns_in_another_order_than_in_training_are_refused(training, use, table, blobs):
    net = nn.mlp([6, 8, 3], "batch")
    TRAININGS[training](net, table, blobs.y_train)
    with pytest.raises(ValueError, match=r"'c' is column 2, but in training it was column 3"):
        USES[use](net, table[list("acbdef")], blobs.y_train)
    USES[use](net, table, blobs.y_train)


@pytest.mark.parametrize("layer", [nn.Linear(6, 3, seed=0), nn.BatchNorm(6)], ids=repr)
def test_a_lone_layer_knows_its_columns_and_other_names_go_by_position(layer, table):
    layer.forward(table, training=True)
    with pytest.raises(ValueError, match="in training"):
        layer.forward(table[list("fedcba")], training=False)
    for other in (table.to_numpy(), table.rename(columns=str.upper)):
        assert (layer.forward(other, False) == layer.forward(table, False)).all()


@pytest.mark.parametrize("name", ["_under", "_child0", "_nolegend_", "$5"])
def test_every_series_is_in_the_legend(name):
    run = nn.History([], [0, 1], [2, 1], [0.1, 0.9])
    for picture in (
        figures.lines([1, 2], {name: [1, 2], "b": [2, 1]}, title="", xlabel="", ylabel=""),
        figures.histograms({"": {name: np.arange(5), "b": np.arange(5)}}, title="", xlabel=""),
        figures.training_curves({name: run, "b": run}, title=""),
        figures.sweep({k: {1: experiments.Runs([run])} for k in (name, "b")}, title="", xlabel=""),
    ):
        assert [text.get_text() for text in picture.legends[0].get_texts()] == [name, "b"]


@pytest.mark.parametrize("name", ["gamma", "beta"])
def test_numbers_in_place_of_a_parameter_are_pointed_to_its_value(name):
    layer = nn.BatchNorm(2)
    with pytest.raises(TypeError, match=rf"\.{name}\.value = "):
        setattr(layer, name, np.ones(2))
    setattr(layer, name, nn.Parameter([3, 4]))
    assert getattr(layer, name).value.tolist() == [3, 4]
