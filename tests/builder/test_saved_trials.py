"""What a light site's playground shows is what today's package trains."""

import numpy as np
import pytest
from website import saved_trials, training

from bnlab import datasets, experiments
from bnlab.experiments import comparing
from bnlab.explorers import playing

STALE = "Run: make trials"


@pytest.fixture(scope="module")
def data(digits):
    return datasets.halved(digits)


def test_every_setting_is_saved(data):
    names = {saved_trials.name_of(data, **each) for each in saved_trials.every_setting(data)}
    assert len(names) == 540 * 3
    assert all(map(saved_trials.saved, names)), STALE


@pytest.mark.parametrize("norm", playing.NORMS)
@pytest.mark.parametrize(("activation", "depth"), [("relu", 1), ("sigmoid", 2)])
def test_a_saved_trial_is_a_new_one(data, norm, activation, depth):
    """These settings are calm. In wild ones, rounding leads each machine its own way."""
    settings = {"depth": depth, "batch_size": 32, "lr": 0.03, "weights": 1}
    new = experiments.trial(data, norm, activation=activation, **settings)
    old = saved_trials.saved(saved_trials.name_of(data, norm, activation=activation, **settings))
    assert np.allclose([old.before, old.after], [new.before, new.after], rtol=0.02, atol=0), STALE
    for saved, run in zip(old.histories, new.histories, strict=True):
        assert (saved.steps, saved.diverged_at) == (run.steps, run.diverged_at), STALE
        assert np.allclose(saved.val_accuracy, run.val_accuracy, atol=0.01), STALE


@pytest.mark.parametrize(
    ("light", "lr", "is_trained"), [(True, 0.1, False), (True, 0.2, True), (False, 0.1, True)]
)
def test_only_a_light_build_takes_them(data, light, lr, is_trained, tmp_path, monkeypatch):
    monkeypatch.setattr(playing, "trial", playing.trial)  # so that these are put back
    monkeypatch.setattr(comparing, "in_parallel", comparing.in_parallel)
    training.keep_in(tmp_path, light)
    done = playing.trial(data, None, depth=1, batch_size=8, lr=lr, weights=1, activation="relu")
    assert bool(done.histories[0].train_loss) == is_trained
