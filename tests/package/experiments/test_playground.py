"""The playground trains the networks that it says, draws what they did, and keeps up."""

import asyncio
from copy import deepcopy

import numpy as np
import pytest
from explorer_samples import blobs, texts
from matplotlib.lines import Line2D
from numpy.testing import assert_allclose, assert_array_equal

from bnlab import datasets, experiments, explorers, nn
from bnlab.experiments import trials
from bnlab.explorers import playing
from bnlab.explorers.engine.view import View

FULL = blobs()
DATA = datasets.Dataset(FULL.x_train[:128], FULL.y_train[:128], FULL.x_val, FULL.y_val)
SETTINGS = {"depth": 2, "batch_size": 32, "lr": 0.03}


@pytest.fixture(autouse=True)
def nothing_trained_yet():
    playing._trials_on.cache_clear()


def ordinary(norm, activation, seed, weights):
    net = nn.mlp([6, trials.WIDTH, trials.WIDTH, 3], norm, activation=activation, seed=seed)
    hidden = [layer for layer in net.layers[:-1] if isinstance(layer, nn.Linear)]
    for layer in hidden:
        layer.weight.value *= weights
    return net, hidden


@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
@pytest.mark.parametrize("norm", [None, "batch", "layer"])
def test_each_seed_trains_as_nn_fit_would(norm, activation):
    done = experiments.trial(DATA, norm, **SETTINGS, weights=2, activation=activation)
    for seed, run in enumerate(done.histories):
        net, _ = ordinary(norm, activation, seed, weights=2)
        options = {"steps": trials.STEPS, "validate_every": trials.VALIDATE_EVERY}
        expected = nn.fit(net, DATA, nn.SGD(0.03), 32, seed=seed, progress=False, **options)
        assert run.steps == expected.steps
        assert_allclose(run.train_loss, expected.train_loss, atol=0.003)
        assert_allclose(run.val_loss, expected.val_loss, atol=0.003)


@pytest.mark.parametrize("norm", [None, "batch", "layer"])
def test_the_sizes_are_those_inside_an_ordinary_network(norm):
    done = experiments.trial(DATA, norm, **SETTINGS, weights=4)
    (net, hidden), squares = ordinary(norm, "relu", seed=1, weights=4), []
    for _, rows in zip(range(trials.PROBES), nn.training.endless_batches(128, 32, 1), strict=False):
        outputs = net.outputs(DATA.x_train[rows], training=True)
        net.backward(nn.softmax_cross_entropy(outputs[-1], DATA.y_train[rows])[1])
        active = [h for h, layer in zip(outputs, net.layers, strict=True) if type(layer) is nn.ReLU]
        gradients = [np.mean(layer.weight.grad**2) for layer in hidden]
        squares.append([[h.var(axis=0).mean() for h in active], gradients])
    assert_allclose(np.array(done.before)[:, 1], np.sqrt(np.mean(squares, axis=0)), rtol=1e-4)


def test_a_seed_that_diverges_leaves_the_others_alone():
    digits = datasets.halved(datasets.mnist())
    settings = {"depth": 6, "batch_size": 32, "lr": 1.5}
    together = experiments.trial(digits, None, **settings, seeds=tuple(range(12)))
    assert 0 < together.diverged < 12
    seed = int(np.isnan(together.accuracy).argmin())
    alone = experiments.trial(digits, None, **settings, seeds=(seed,))
    assert_allclose(
        alone.histories[0].train_loss[:5], together.histories[seed].train_loss[:5], 1e-3
    )
    assert_array_equal(np.isnan(together.after.gradients).any(1), np.isnan(together.accuracy))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"batch_size": 1}, "from 2 to half"),
        ({"batch_size": 100}, "from 2 to half"),
        ({"depth": 0}, "depth"),
        ({"lr": -1}, "learning rate"),
        ({"norm": "group"}, "norm must be"),
        ({"activation": "tanh"}, "activation must be"),
        ({"seeds": ()}, "seeds is empty"),
        ({"data": "digits"}, "must be a Dataset"),
    ],
)
def test_bad_settings_are_named(change, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        experiments.trial(**{"data": DATA, "norm": "batch"} | SETTINGS | change)


def drawn(explorer, panel):
    lines = explorer.picture.axes[panel].findobj(Line2D)
    return [line.get_xydata() for line in lines if line.get_animated()]


def test_the_picture_shows_each_seed_and_a_diverged_run_as_that():
    explorer, settings = explorers.playground(DATA), {"depth": 6, "lr": 1, "weights": 4}
    words = texts(explorer.svg(**settings, moment=1))
    plain, batch = (experiments.trial(DATA, n, batch_size=32, **settings) for n in (None, "batch"))
    assert "Three networks, each trained on 3 seeds" in words
    assert {"× 3 of 3 diverged", "no norm: 3 diverged"} < set(words)
    assert ", ".join(f"{score:.0%}" for score in sorted(batch.accuracy)) in words
    _, crosses, curves, no_crosses, *_ = drawn(explorer, 1)
    assert crosses[:, 0].tolist() == [run.diverged_at for run in plain.histories]
    assert len(no_crosses) == 0
    assert_array_equal(
        curves[:, 1].reshape(3, -1)[:, :-1], [r.val_accuracy for r in batch.histories]
    )
    for panel, sizes in zip((2, 3), batch.after, strict=True):
        assert np.isnan(drawn(explorer, panel)[0][:, 1]).all()
        assert_array_equal(drawn(explorer, panel)[1][:, 1].reshape(3, -1)[:, :-1], sizes)


def test_only_the_last_of_several_quick_moves_trains_and_none_trains_twice(monkeypatch):
    view, trained, notices = View(explorers.playground(DATA)), [], []

    def watched(data, norm, **settings):
        trained.append((norm, settings["depth"], settings["lr"]))
        notices.append(view.working.value)
        return experiments.trial(data, norm, **settings)

    async def move(*moves):
        for name, value in moves:
            view.controls[name].value = value
            await asyncio.sleep(0)
        await view.work

    monkeypatch.setattr(playing, "trial", watched)
    first = view.frame.value
    asyncio.run(move(("depth", 20), ("lr", 1), ("depth", 1)))
    assert trained == [(None, 1, 1), ("batch", 1, 1), ("layer", 1, 1)]
    assert "Training with batch norm (2 of 3)" in notices[1]
    assert "depth 1, batch size 32, rate 1," in view.frame.value
    asyncio.run(move(("depth", 6), ("lr", 0.1)))
    assert (len(trained), view.frame.value, view.working.value) == (3, first, "")


def test_an_error_while_training_is_shown(monkeypatch):
    view = View(explorers.playground(DATA))
    monkeypatch.setattr(playing, "trial", lambda *_, **__: 1 / 0)

    async def move():
        view.controls["depth"].value = 1
        await view.work

    with pytest.raises(ZeroDivisionError):
        asyncio.run(move())
    assert "ZeroDivisionError" in view.message.value
    assert view.working.value == ""


def test_a_challenge_has_some_controls_and_shares_its_results(monkeypatch):
    whole = explorers.playground(DATA).frame(depth=2, lr=0.3)
    monkeypatch.setattr(playing, "trial", lambda *_, **__: 1 / 0)
    part = explorers.playground(deepcopy(DATA), free=["lr"], depth=2, lr=0.3)
    assert list(part.controls) == ["lr"]
    assert texts(part.frame()) == texts(whole)
    changed = deepcopy(DATA)
    changed.x_train[0, 0] += 1
    with pytest.raises(ZeroDivisionError):
        explorers.playground(changed, depth=2, lr=0.3).frame()
    with pytest.raises(ValueError, match="no control 'rate'"):
        explorers.playground(DATA, free=["rate"])
