"""`diagnose` on trained networks: it finds each fault, invents none, and its fixes work."""

import ast
import copy
from itertools import product

import pytest
import torch
from patients import (
    ARCHITECTURES,
    X_VAL,
    X,
    Y,
    accuracy,
    after_fix,
    cases,
    codes,
    dense,
    loader,
    names_for_a_fix,
    norms_of,
    trained,
)
from published import PUBLISHED, timm_resnet_v2
from torch import nn

from bnlab import clinic


@pytest.mark.parametrize(
    ("name", "seed"), [*product(ARCHITECTURES, [0, 1, 2]), *product(PUBLISHED, [0])]
)
def test_the_true_fault_comes_first_and_none_is_invented(name, seed):
    for label, case in cases((ARCHITECTURES | PUBLISHED)[name], seed).items():
        report = clinic.diagnose(case.model, case.train, case.val)
        assert codes(report)[:1] == ([case.fault] if case.fault else []), (label, report)
        assert set(codes(report)[1:]) <= set(case.also), (label, report)
        for fault in report.faults:
            assert fault.layers
            assert all(case.model.get_submodule(n) in norms_of(case.model) for n in fault.layers)
            exec(fault.fix, names_for_a_fix(case.model, case.train, case.val))


@pytest.mark.parametrize("label", ["stale", "poisoned", "momentum", "training mode"])
def test_the_fix_cures(label):
    case = cases(dense, 0)[label]
    cured = after_fix(case.model, case.train)
    assert codes(clinic.diagnose(cured, case.train, case.val)) == []
    assert accuracy(cured) > 0.88


def test_the_fix_for_shifted_data_and_for_a_frozen_norm():
    case, pale = cases(dense, 0)["shifted"], 0.5 * X_VAL + 0.4
    cured = after_fix(case.model, case.train, case.val)
    assert accuracy(cured, pale) > 0.9 > accuracy(case.model, pale)

    case = cases(dense, 0)["frozen"]
    report = clinic.diagnose(after_fix(case.model, case.train), case.train)
    assert codes(report) == ["batch_dependent"]
    assert "kept on purpose" in " ".join(report.unchecked)
    in_evaluation = clinic.diagnose(copy.deepcopy(case.model).eval(), case.train)
    assert "Set the modes as your training loop does" in " ".join(in_evaluation.unchecked)


def test_a_norm_without_running_statistics_and_its_fix():
    model = copy.deepcopy(cases(dense, 0)["healthy"].model)
    bare = nn.BatchNorm1d(64, track_running_stats=False)
    bare.weight, bare.bias = model[5].weight, model[5].bias
    model[5] = bare.eval()
    (fault,) = clinic.diagnose(model, loader()).faults
    assert (fault.code, fault.layers) == ("batch_dependent", ("5",))
    assert clinic.recomputed(model, loader())[5].running_mean is None
    cured = after_fix(model, loader())
    assert codes(clinic.diagnose(cured, loader())) == []
    assert accuracy(cured) > 0.9


def test_only_the_stale_layer_is_named_and_the_evidence_is_the_true_change():
    batches = list(X[:256].split(64))
    right = clinic.recomputed(cases(dense, 0)["healthy"].model, batches)
    model = copy.deepcopy(right)
    model[5].running_mean += 2 * model[5].running_var.sqrt()
    report = clinic.diagnose(model, batches)
    with torch.no_grad():
        old, new = right(X[:256]), model(X[:256])
    change = ((new - old).square().mean().sqrt() / old.std(correction=0)).item()
    assert [fault.layers for fault in report.faults] == [("5",)]
    assert f"differ by {change:.0%}" in report.faults[0].evidence

    means, spreads = (ax.lines[0].get_xdata() for ax in report.picture().axes)
    assert means == pytest.approx([0, 2, 0], abs=1e-3)
    assert spreads == pytest.approx([1, 1, 1], abs=1e-3)


@pytest.mark.parametrize("bad", [torch.nan, torch.inf])
@pytest.mark.parametrize("source", ["train", "val"])
def test_one_bad_batch_is_reported_and_spoils_no_other_check(source, bad):
    batches = {name: list(X[:640].clone().split(64)) for name in ("train", "val")}
    batches[source][3][5, 0, 7, 7] = bad
    (fault,) = clinic.diagnose(cases(dense, 0)["healthy"].model, *batches.values()).faults
    assert (fault.code, fault.layers) == ("not_finite", ("2",))
    assert f"In 1 of the 10 batches read from {source}_batches" in fault.evidence


def test_long_sorted_data_is_sampled_from_end_to_end():
    model, order = cases(dense, 0)["healthy"].model, Y.argsort()
    x, y = X[order].repeat_interleave(10, 0), Y[order].repeat_interleave(10)
    for batches in (loader(x, y, shuffle=False), x.split(64)):
        assert codes(clinic.diagnose(model, batches))[0] == "sorted_batches"
    report = clinic.diagnose(model, iter(x.split(64)))
    assert "its start is no fair sample" in " ".join(report.unchecked)


def test_the_tokens_of_one_sentence_do_not_count_as_sorting():
    sentences = torch.randn(640, 1, 4) + 0.1 * torch.randn(640, 30, 4)
    model = nn.Sequential(nn.Flatten(0, 1), nn.BatchNorm1d(4)).eval()
    report = clinic.diagnose(model, sentences.split(32))
    assert codes(report) == []
    assert "Whether the batches are shuffled" in " ".join(report.unchecked)


def test_a_short_last_batch_is_a_fault_only_if_it_has_one_sample():
    model = cases(dense, 0)["healthy"].model
    assert codes(clinic.diagnose(model, X[:660].split(64), X_VAL[:300].split(1))) == []
    (fault,) = clinic.diagnose(model, X[:641].split(64)).faults
    assert fault.code == "small_batches"
    assert "drop_last=True" in fault.fix


def test_timms_subclass_with_the_activation_inside():
    torch.manual_seed(0)
    model = trained(timm_resnet_v2(), loader())
    assert codes(clinic.diagnose(model, loader())) == []
    for norm in norms_of(model):
        norm.reset_running_stats()
    assert codes(clinic.diagnose(model, loader())) == ["stale_statistics"]
    assert accuracy(clinic.recomputed(model, loader())) > 0.8 > accuracy(model)


def test_a_fix_prepares_the_input_as_the_diagnosis_did():
    case, raw = cases(dense, 0)["stale"], loader(255 * X)
    cured = after_fix(case.model, raw, call=lambda model, batch: model(batch[0] / 255))
    assert accuracy(cured) > 0.88
    assert "prepares the input" in clinic.diagnose(case.model, raw).faults[0].fix
    assert "momentum is only 0.001" in clinic.diagnose(case.model, case.train).faults[0].evidence


@pytest.mark.parametrize(("label", "advice"), [("sorted", "shuffle=True"), ("pairs", "batch_size")])
def test_the_users_loader_is_not_rebuilt(label, advice):
    case = cases(dense, 0)[label]
    fix = clinic.diagnose(case.model, list(case.train)).faults[0].fix
    assert advice in fix
    assert ast.parse(fix).body == []


def test_norms_held_while_fine_tuning_see_no_shift_in_like_data():
    model = copy.deepcopy(cases(dense, 0)["healthy"].model).train()
    for norm in norms_of(model):
        norm.eval()
    pale = loader(0.4 * X + 0.5)
    report = clinic.diagnose(model, pale, (0.4 * X_VAL + 0.5).split(100))
    assert codes(report) == []
    assert not report.findings.shifted.is_large  # and not just put down to chance
    assert codes(clinic.diagnose(model, loader(), pale)) == ["shifted_data"]


def test_a_loss_is_not_taken_for_the_outputs():
    def loss(model, batch):
        return nn.functional.cross_entropy(model(batch[0]), batch[1])

    report = clinic.diagnose(cases(dense, 0)["healthy"].model, loader(), call=loss)
    assert codes(report) == []
    assert "returns its logits" in " ".join(report.unchecked)


def test_bad_weights_are_not_blamed_on_the_data():
    model = copy.deepcopy(cases(dense, 0)["healthy"].model)
    model[1].weight.data[0, 0] = torch.nan
    (fault,) = clinic.diagnose(model, loader()).faults
    assert "'1.weight'" in fault.evidence
    assert "load_state_dict" in fault.fix
    with pytest.raises(ValueError, match=r"'1\.weight'"):
        clinic.recomputed(model, loader())


def test_dropout_before_a_stale_norm_is_named():
    for layers, named in [((0, 1), True), ((1, 0), False)]:
        pair = nn.Dropout(0.8), nn.BatchNorm1d(4)
        model = nn.Sequential(*(pair[i] for i in layers)).eval()
        (fault,) = clinic.diagnose(model, (3 + torch.randn(640, 4)).split(64)).faults
        assert ("Dropout" in fault.evidence) == named
