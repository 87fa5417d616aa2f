"""The three experiments find faults in modules of any class, and say where they start."""

import copy

import pytest
import torch
from patients import X_VAL, Y_VAL, X, Y, accuracy, after_fix, codes, loader, trained
from torch import nn
from torch.nn import functional

from bnlab import clinic

TRAIN, VAL = loader(), loader(X_VAL, Y_VAL, 100, shuffle=False)


class Does(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x, self.training)


def around(layer, seed=0):
    """A small network whose layer '2' is this one."""
    torch.manual_seed(seed)
    return nn.Sequential(nn.Flatten(), nn.Linear(196, 32), layer, nn.ReLU(), nn.Linear(32, 10))


def first_fault(model, train=TRAIN, val=VAL):
    fault = clinic.diagnose(model, train, val).faults[0]
    return fault.code, fault.layers


class ByHand(nn.Module):
    """Its statistics are plain attributes, which it replaces at each step."""

    def __init__(self, kept=0.9, is_training=lambda self: self.training):
        super().__init__()
        self.kept, self.is_training = kept, is_training
        self.mean, self.var = torch.zeros(1, 32), torch.ones(1, 32)

    def forward(self, x):
        mean, var = self.mean, self.var
        if self.is_training(self):
            mean, var = x.mean(0, keepdim=True), x.var(0, correction=0, keepdim=True)
            self.mean = (self.kept * self.mean + (1 - self.kept) * mean).detach()
            self.var = (self.kept * self.var + (1 - self.kept) * var).detach()
        return (x - mean) / (var + 1e-5).sqrt()


class Functional(nn.Module):
    def __init__(self, kept):
        super().__init__()
        self.kept = kept
        self.register_buffer("mean", torch.zeros(32))
        self.register_buffer("var", torch.ones(32))

    def forward(self, x):
        options = {"training": self.training, "momentum": 1 - self.kept}
        return functional.batch_norm(x, self.mean, self.var, **options)


def by_gradients(kept):
    return ByHand(kept, lambda _: torch.is_grad_enabled())


@pytest.mark.parametrize("make", [ByHand, Functional, by_gradients])
def test_a_hand_written_norm_is_healthy_or_stale_and_is_recomputed_exactly(make):
    healthy, stale = (trained(around(make(kept)), TRAIN) for kept in (0.9, 0.9999))
    assert repr(clinic.diagnose(healthy, TRAIN, VAL)).startswith("No fault found.")
    assert first_fault(stale) == first_fault(stale, X.split(64)[::-1][1:], None)
    assert first_fault(stale) == ("stale_statistics", ("2",))
    assert accuracy(after_fix(stale, TRAIN, VAL)) > 0.88 > accuracy(stale)
    mean = clinic.recomputed(stale, X.split(100))[2].mean.flatten()
    torch.testing.assert_close(mean, stale[:2](X).mean(0), atol=1e-3, rtol=1e-3)


def test_nan_in_a_hand_written_norm_is_found_and_repaired():
    model = trained(around(ByHand()), TRAIN)
    model[2].var = model[2].var * torch.nan
    assert first_fault(model) == ("not_finite", ("2",))
    assert accuracy(after_fix(model, TRAIN, VAL)) > 0.88


def lit(x, seed):
    """Each image has a brightness of its own."""
    draws = torch.rand(2, len(x), 1, 1, 1, generator=torch.Generator().manual_seed(seed))
    return x * (0.1 + 3 * draws[0]) + 2 * draws[1]


def convolution(norm):
    torch.manual_seed(0)
    return nn.Sequential(nn.Conv2d(1, 8, 3), norm, nn.ReLU(), nn.Flatten(), nn.Linear(1152, 10))


def test_an_instance_norm_that_tracks_statistics():
    train, val = loader(lit(X, 0)), loader(lit(X_VAL, 1), Y_VAL)
    model = trained(convolution(nn.InstanceNorm2d(8, affine=True, track_running_stats=True)), train)
    assert first_fault(model, train, val) == ("stale_statistics", ("1",))
    cured = after_fix(model, train, val)
    assert accuracy(cured, lit(X_VAL, 1)) > 0.88 > accuracy(model, lit(X_VAL, 1))
    assert codes(clinic.diagnose(cured, train, val)) == []


def test_a_batch_norm_trained_on_single_images_has_learned_as_an_instance_norm():
    train, val = loader(lit(X, 0), size=1), loader(lit(X_VAL, 1), Y_VAL)
    model = trained(convolution(nn.BatchNorm2d(8)), train, 2000)
    assert first_fault(model, train, val) == ("small_batches", ("1",))
    assert first_fault(clinic.recomputed(model, train), train, val)[0] == "small_batches"
    cured = after_fix(model, train, val)
    assert accuracy(cured, lit(X_VAL, 1)) > accuracy(model, lit(X_VAL, 1)) + 0.1


def drop_path(x, training):
    return x + x.flip(1) * (torch.rand(len(x), 1) < 0.5) / 0.5 if training else x + x.flip(1)


@pytest.mark.parametrize("has_labels", [True, False])
@pytest.mark.parametrize(
    ("function", "code"),
    [
        (lambda x, training: functional.dropout(x), "random_in_evaluation"),
        (lambda x, training: x + 0.1 * torch.randn_like(x), "random_in_evaluation"),
        (lambda x, training: x - x.mean(0), "batch_dependent"),
        (lambda x, training: x + torch.arange(len(x))[:, None] / 64, "batch_dependent"),
        (lambda x, training: x.softmax(0) + x, "batch_dependent"),
        (lambda x, training: x if training else x - 4, "unexplained_gap"),
        (lambda x, training: drop_path(x, True) if training else x.flip(1) * 0, "unexplained_gap"),
        (lambda x, training: functional.dropout(x, 0.7, training), None),
        (drop_path, None),
    ],
)
def test_each_experiment_names_the_module_where_the_difference_starts(function, code, has_labels):
    model = trained(around(Does(function)), TRAIN)
    report = clinic.diagnose(model, TRAIN if has_labels else [x for x, _ in TRAIN])
    assert [(f.code, f.layers) for f in report.faults] == [(code, ("2",))] * bool(code)


def test_the_size_of_an_unexplained_gap_is_the_true_change():
    model, batches = around(Does(lambda x, training: x if training else x / 4)), X[:256].split(64)
    with torch.no_grad():
        new, old = model.train()(X[:256]), model.eval()(X[:256])
    change = (new - old).square().mean().sqrt() / old.std(correction=0)
    (fault,) = clinic.diagnose(model, batches).faults
    assert f"differ by {change:.0%}. It starts in '2'." in fault.evidence


class Listed(nn.Module):
    def __init__(self, layers):
        super().__init__()
        self.first, self.layers, self.last = nn.Linear(196, 32), layers, nn.Linear(32, 10)

    def forward(self, x):
        x = self.first(x.flatten(1))
        for layer in self.layers.values() if hasattr(self.layers, "values") else self.layers:
            x = layer(x)
        return self.last(x.relu())


@pytest.mark.parametrize(
    ("layers", "code", "name"),
    [
        ([nn.BatchNorm1d(32)], "batch_dependent", "layers.0"),
        ({"drop": nn.Dropout()}, "random_in_evaluation", "layers.drop"),
    ],
)
@pytest.mark.parametrize("is_nested", [False, True])
def test_layers_in_a_plain_list_or_dict(layers, code, name, is_nested):
    torch.manual_seed(0)
    model = Listed(copy.deepcopy(layers))
    model = trained(nn.Sequential(model) if is_nested else model, TRAIN)
    assert first_fault(model) == (code, ("0." * is_nested + name,))
    cured = after_fix(model, TRAIN, VAL)
    assert repr(clinic.diagnose(cured, TRAIN, VAL)).startswith("No fault found.")


def test_code_between_two_modules_is_blamed_on_its_owner():
    model = Listed([lambda x: x - x.mean(0)]).eval()
    (fault,) = clinic.diagnose(nn.Sequential(model).eval(), TRAIN).faults
    assert "in the forward of '0', before that calls '0.last'" in fault.evidence


def test_nan_after_the_last_norm():
    model = around(nn.BatchNorm1d(32)).append(Does(lambda x, training: x.log())).eval()
    assert first_fault(model) == ("not_finite", ("5",))
    masked = Does(lambda x, training: x.masked_fill(torch.arange(10) == 3, -torch.inf))
    assert codes(clinic.diagnose(around(nn.Identity()).append(masked).eval(), TRAIN)) == []


class Detector(nn.Module):
    def __init__(self):
        super().__init__()
        self.boxes, self.scores = around(nn.BatchNorm1d(32)), around(nn.BatchNorm1d(32), 1)

    def forward(self, x):
        return {"boxes": 1000 * self.boxes(x), "scores": self.scores(x) / 1000}


@pytest.mark.parametrize("sick", ["boxes", "scores"])
def test_each_output_is_judged_alone_even_if_the_labels_are_for_another(sick):
    model = Detector().eval()
    trained(model.boxes, TRAIN), trained(model.scores, TRAIN)
    model.get_submodule(sick)[2].running_mean += 3
    assert first_fault(model) == ("stale_statistics", (f"{sick}.2",))


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn = nn.GRU(14, 10)

    def forward(self, x):
        return self.rnn(x)[0]


def test_an_rnn_that_runs_along_the_batch_and_one_whose_time_comes_first():
    rows, model = X[:, 0].split(50), Recurrent().eval()
    assert first_fault(model, list(zip(rows, Y.split(50), strict=True)), None) == (
        "batch_dependent",
        ("rnn",),
    )
    time_first = [(x.transpose(0, 1), y) for x, y in zip(rows, Y.split(50), strict=True)]
    assert repr(clinic.diagnose(model, time_first)).startswith("No fault found.")
    assert repr(clinic.diagnose(model, rows)).startswith("Inconclusive.")


def needs_targets(x, training):
    assert not training, "targets are missing"
    return x


@pytest.mark.parametrize(
    ("model", "settles"),
    [
        (around(nn.Identity()).append(Does(lambda x, _: x.argmax(1))).eval(), "returns its logits"),
        (around(Does(needs_targets)).eval(), "targets are missing"),
        (around(Does(lambda x, _: x.reshape(64, 32))).eval(), "could not be cut"),
        (around(nn.Dropout()).train(), "call model.eval() first"),
    ],
)
def test_an_experiment_that_cannot_be_run_is_never_an_all_clear(model, settles):
    report = clinic.diagnose(model, TRAIN)
    assert repr(report).startswith("Inconclusive.")
    assert settles in " ".join(report.inconclusive)


@pytest.mark.parametrize("count", [2, 10])
@pytest.mark.parametrize(
    "layer",
    [
        nn.BatchNorm1d(32),
        nn.BatchNorm1d(32, track_running_stats=False),
        ByHand(),
        Does(drop_path),
        Does(lambda x, training: functional.dropout(x)),
        Does(lambda x, training: x if training else x - 4),
    ],
)
def test_a_diagnosis_runs_the_samples_at_most_12_times(layer, count):
    model, sizes = (
        trained(around(nn.Sequential(copy.deepcopy(layer), nn.BatchNorm1d(32))), TRAIN),
        [],
    )
    model[2][1].running_mean += 1
    model.register_forward_pre_hook(lambda _, given: sizes.append(len(given[0])))
    train, val = list(TRAIN)[:count], list(loader(X_VAL / 2 + 0.5, Y_VAL))[:count]
    clinic.diagnose(model, train, val)
    assert 2 < sum(sizes) / (2 * 64 * count) <= 12


@pytest.mark.parametrize(
    "function", [lambda x, _: x - x.mean(0), lambda x, _: functional.dropout(x)]
)
def test_evaluation_mode_is_not_advised_for_code_that_ignores_it(function):
    (fault,) = clinic.diagnose(around(Does(function)).train(), TRAIN).faults
    assert "model.eval()" not in fault.fix
