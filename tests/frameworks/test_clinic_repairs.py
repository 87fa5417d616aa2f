"""A repair is tried before it is advised, and what only looks like a fault is left alone."""

import ast
import copy
from functools import cache

import pytest
import torch
from patients import (
    X_VAL,
    Y_VAL,
    X,
    accuracy,
    after_fix,
    cases,
    codes,
    dense,
    loader,
    norms_of,
    trained,
)
from torch import nn
from torch.testing import assert_close

from bnlab import clinic

VAL = loader(X_VAL, Y_VAL, 100, shuffle=False)
PALE, PALE_VAL = 0.4 * X + 0.5, 0.4 * X_VAL + 0.5


def healthy():
    return copy.deepcopy(cases(dense, 0)["healthy"].model)


def unlabelled(batches):
    return [x for x, _ in batches]


class Holding(nn.Sequential):
    def train(self, mode=True):
        super().train(mode)
        for norm in norms_of(self):
            norm.eval()
        return self


@cache
def tuned():
    """The layers of a model tuned on inverted digits, with its norms in evaluation mode."""
    torch.manual_seed(0)
    return list(trained(Holding(*healthy()), loader(1 - X), 400))


def held_by_mode():
    model = nn.Sequential(*copy.deepcopy(tuned())).train()
    for norm in norms_of(model):
        norm.eval()
    return model


def held_by_freezing():
    model = held_by_mode().eval()
    for norm in norms_of(model):
        norm.requires_grad_(False)
    return model


@pytest.mark.parametrize("make", [held_by_mode, held_by_freezing, lambda: Holding(*tuned()).eval()])
def test_recomputed_keeps_held_norms_unless_they_are_named(make):
    model, batches = make(), loader(1 - X)
    assert_close(clinic.recomputed(model, batches).state_dict(), model.state_dict())
    assert codes(clinic.diagnose(model, batches, loader(1 - X_VAL, Y_VAL))) == []
    named = clinic.recomputed(model, batches, layers=["2", "5", "8"]).eval()
    assert accuracy(named, 1 - X_VAL) < accuracy(copy.deepcopy(model).eval(), 1 - X_VAL) - 0.05


def test_a_named_norm_is_measured_behind_the_others_stored_statistics():
    model = healthy()
    repaired = clinic.recomputed(model, PALE.split(100), layers=["5"])
    assert_close(repaired[2].running_mean, model[2].running_mean)
    assert_close(repaired[5].running_mean, model[:5](PALE).mean(0).detach())
    with pytest.raises(ValueError, match=r"'1', which is no norm\. The model has '2', '5', '8'"):
        clinic.recomputed(model, [X], layers=["1"])


def test_the_score_clears_a_model_that_was_tuned_with_held_norms():
    model, train = held_by_mode().eval(), loader(1 - X)
    report = clinic.diagnose(model, train, loader(1 - X_VAL, Y_VAL))
    assert repr(report).startswith("No fault found.")
    assert "keep the stored ones" in " ".join(report.passed)
    (fault,) = clinic.diagnose(model, unlabelled(train)).faults
    assert fault.scores is None
    assert "Whether recomputing helps is not known" in fault.evidence


def test_a_frozen_norm_is_not_spared_if_the_score_shows_that_it_is_stale():
    model = healthy()
    model[2].requires_grad_(False).running_mean += 2
    assert accuracy(after_fix(model, loader(), VAL)) > 0.9 > accuracy(model)


def test_the_scores_in_the_report_are_the_models_own():
    model, train = cases(dense, 0)["stale"].model, list(X[:3200].split(64))
    (fault,) = clinic.diagnose(model, train, VAL).faults
    true = accuracy(model), accuracy(clinic.recomputed(model, train))
    assert fault.scores == pytest.approx(true)
    assert f"from {true[0]:.1%} to {true[1]:.1%}" in fault.evidence


@pytest.mark.parametrize("sign", [1, -1])
def test_the_users_score_decides(sign):
    def score(outputs, batch):
        return -sign * nn.functional.cross_entropy(outputs, batch[1])

    report = clinic.diagnose(cases(dense, 0)["stale"].model, loader(), VAL, score)
    assert codes(report) == ["stale_statistics"] * (sign == 1)
    assert ("higher for better" in " ".join(report.inconclusive)) == (sign == -1)


@pytest.mark.parametrize(
    ("finish", "labels"),
    [
        (lambda y: y, lambda y: y[:, None]),
        (lambda y: y, lambda y: 0.9 * torch.eye(10)[y] + 0.01),
        (
            lambda y: y[:, :, None, None].expand(-1, -1, 2, 2),
            lambda y: y[:, None, None].expand(-1, 2, 2),
        ),
        (lambda y: y[:, None].expand(-1, 3, -1), lambda y: torch.stack([y, y, y * 0 - 100], 1)),
    ],
)
def test_labels_in_any_usual_form_give_the_same_accuracy(finish, labels):
    model, val = cases(dense, 0)["stale"].model, [(x, labels(y)) for x, y in VAL]
    (fault,) = clinic.diagnose(model, val, val, call=lambda m, batch: finish(m(batch[0]))).faults
    assert fault.scores[0] == pytest.approx(accuracy(model))


def test_numbers_that_only_look_like_labels_are_no_score():
    batches = [(x, y[torch.randperm(len(y))]) for x, y in loader()]
    (fault,) = clinic.diagnose(cases(dense, 0)["stale"].model, batches).faults
    assert fault.scores is None


def test_another_mix_of_classes_is_no_shift():
    rare = (Y_VAL == 1) | (torch.arange(len(Y_VAL)) % 20 == 0)
    val = list(loader(X_VAL[rare], Y_VAL[rare], 32))
    assert repr(clinic.diagnose(healthy(), loader(), val)).startswith("No fault found.")
    blind = clinic.diagnose(healthy(), loader(), unlabelled(val))
    assert (codes(blind), len(blind.inconclusive)) == ([], 1)
    assert codes(clinic.diagnose(healthy(), loader(), PALE_VAL.split(100))) == ["shifted_data"]


def test_shifted_data_in_sorted_batches_gets_a_repair_that_their_order_cannot_spoil():
    order = Y_VAL.argsort()
    val = loader(PALE_VAL[order], Y_VAL[order], 50, shuffle=False)
    assert accuracy(after_fix(healthy(), loader(), val), PALE_VAL) > 0.88


class Siamese(nn.Module):
    def __init__(self):
        super().__init__()
        self.tower = healthy()

    def forward(self, left, right):
        return self.tower(left), self.tower(right)


def test_a_shared_tower_is_a_fault_only_if_its_inputs_differ():
    alike, unlike = ([(x, scale * x.flip(0)) for x, _ in loader()] for scale in (1, 0.2))
    assert codes(clinic.diagnose(Siamese().eval(), alike)) == []
    assert codes(clinic.diagnose(Siamese().eval(), unlike))[0] == "shared_layer"


def test_evaluation_mode_is_not_advised_if_it_scores_worse():
    model = copy.deepcopy(cases(dense, 0)["stale"].model).train()
    for batches in (loader(), unlabelled(loader())):
        stale, dependent = clinic.diagnose(model, batches).faults
        assert (stale.code, dependent.code) == ("stale_statistics", "batch_dependent")
        assert ast.parse(dependent.fix).body == []


def test_a_flag_that_was_set_after_construction_is_named_and_put_back():
    torch.manual_seed(0)
    model = dense()
    model[2].track_running_stats = False
    model = trained(model, loader(10 * X))
    (fault,) = clinic.diagnose(model, loader(10 * X)).faults
    assert "track_running_stats=False" in fault.evidence
    cured = after_fix(model, loader(10 * X))
    assert cured[2].track_running_stats
    assert accuracy(cured, 10 * X_VAL) > 0.88


def test_sorted_classes_are_found_where_only_the_spread_tells_them_apart():
    torch.manual_seed(0)
    labels = torch.arange(1280) // 640
    x = torch.randn(1280, 4) * (1 + 4 * labels[:, None])
    model = nn.Sequential(nn.BatchNorm1d(4), nn.Linear(4, 2)).eval()
    report = clinic.diagnose(model, list(zip(x.split(64), labels.split(64), strict=True)))
    assert codes(report)[0] == "sorted_batches"


def test_small_batches_are_no_fault_in_norms_that_were_held_and_no_cause_in_frozen_ones():
    model, pairs = held_by_mode().eval(), loader(1 - X, size=2)
    assert codes(clinic.diagnose(model, pairs, loader(1 - X_VAL, Y_VAL))) == []
    assert codes(clinic.diagnose(held_by_freezing().train(), pairs))[0] == "frozen_but_updating"


@pytest.mark.parametrize("digit", [0, 1])
def test_validation_data_of_one_class_is_no_shift(digit):
    val = list(loader(X_VAL[digit == Y_VAL], Y_VAL[digit == Y_VAL], 32))
    assert repr(clinic.diagnose(healthy(), loader(), val)).startswith("No fault found.")
    assert codes(clinic.diagnose(healthy(), loader(), unlabelled(val))) == []


def test_input_of_another_size_than_in_training_is_the_first_suspect():
    (fault,) = clinic.diagnose(healthy(), loader(255 * X)).faults
    assert fault.evidence.startswith("First check that these batches are prepared")


def test_a_fix_says_that_a_generator_must_be_made_again():
    (fault,) = clinic.diagnose(cases(dense, 0)["stale"].model, iter(loader())).faults
    assert "used up" in fault.fix
