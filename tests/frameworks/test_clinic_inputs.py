"""The clinic takes models and batches as people have them, and leaves them as they were."""

import copy
import itertools
import random
import subprocess
import sys
import threading
import weakref
from collections import UserDict, namedtuple

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.utils import prune
from torch.testing import assert_close
from torch.utils.data import DataLoader, IterableDataset, TensorDataset

from bnlab import clinic

X = 3 + 2 * torch.randn(320, 4, generator=torch.Generator().manual_seed(0))
BATCHES = list(X.split(32))


def stale():
    """Its norm has never seen data."""
    torch.manual_seed(0)
    return nn.Sequential(nn.BatchNorm1d(4), nn.ReLU(inplace=True), nn.Linear(4, 3)).eval()


def codes(*given, **options):
    return [fault.code for fault in clinic.diagnose(*given, **options).faults]


class Wrapper(nn.Module):
    def __init__(self, finish=lambda y: y):
        super().__init__()
        self.net, self.finish = stale(), finish
        self.eval()

    def forward(self, x):
        return self.finish(self.net(x))


class Two(Wrapper):
    def forward(self, left, right, labels=None):
        assert labels is None
        return self.net((left + right) / 2)


class TakesDict(Wrapper):
    def forward(self, batch):
        return self.net(batch["image"])


class ChannelsLast(nn.BatchNorm1d):
    def forward(self, x):
        return super().forward(x.transpose(1, 2)).transpose(1, 2)


@pytest.mark.parametrize(
    ("norm", "shape", "axes"),
    [
        (nn.BatchNorm1d, (4,), 0),
        (nn.BatchNorm1d, (4, 5), (0, 2)),
        (nn.BatchNorm2d, (4, 3, 2), (0, 2, 3)),
        (nn.BatchNorm3d, (4, 2, 3, 2), (0, 2, 3, 4)),
        (nn.SyncBatchNorm, (4, 3, 3), (0, 2, 3)),
        (ChannelsLast, (4, 4), (0, 1)),
    ],
)
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_statistics_are_pooled_exactly_over_sorted_and_uneven_batches(norm, shape, axes, dtype):
    torch.manual_seed(0)
    x = (5 + 3 * torch.randn(200, *shape)).sort(0).values.to(dtype)
    model = norm(4).to(dtype).eval()
    repaired = clinic.recomputed(model, iter(x.split([1, 99, 0, 63, 37])))
    var, mean = torch.var_mean(x.double(), axes)
    assert_close([repaired.running_mean, repaired.running_var], [mean.to(dtype), var.to(dtype)])
    shuffled = x[torch.randperm(200)].split(25)
    assert codes(model, shuffled, shuffled) == ["stale_statistics"]
    assert codes(repaired, shuffled, shuffled) == []


def test_a_later_norm_is_measured_as_in_training():
    model = nn.Sequential(stale(), nn.Dropout(), nn.BatchNorm1d(3)).train()
    repaired = clinic.recomputed(model, BATCHES)
    assert [m.training for m in repaired.modules()] == [True] * 7
    var, mean = torch.var_mean(torch.cat([model[0](x) for x in BATCHES]).detach(), 0)
    assert_close([repaired[2].running_mean, repaired[2].running_var], [mean, var])


class Stream(IterableDataset):
    def __iter__(self):
        return iter(X)


Pair = namedtuple("Pair", "x y")
LABELS = torch.zeros(32, dtype=torch.long)


@pytest.mark.parametrize(
    ("model", "pack"),
    [
        (Wrapper(), lambda x: x.double()),
        (Wrapper(), lambda x: (x, LABELS)),
        (Wrapper(), lambda x: [x, LABELS, ["a name"]]),
        (Wrapper(), lambda x: Pair(x, LABELS)),
        (Wrapper(), lambda x: {"x": x, "id": LABELS}),
        (Wrapper(), lambda x: {"image": x, "label": LABELS}),
        (Two(), lambda x: (x, x, LABELS)),
        (Two(), lambda x: UserDict(left=x, right=x, labels=LABELS)),
        (Two(), lambda x: ({"left": x, "right": x}, LABELS)),
        (TakesDict(), lambda x: {"image": x, "mask": x}),
        (Wrapper(lambda y: (y.argmax(1), None, [y])), lambda x: x),
        (Wrapper(lambda y: {"loss": y.sum(), "logits": y}), lambda x: x),
        (nn.DataParallel(Wrapper()).eval(), lambda x: x),
        (torch.compile(Wrapper()).eval(), lambda x: x),
    ],
)
def test_every_form_gives_the_same_evidence(model, pack):
    (plain,) = clinic.diagnose(Wrapper(), BATCHES).faults
    (fault,) = clinic.diagnose(model, map(pack, BATCHES), map(pack, BATCHES)).faults
    assert fault.evidence.partition("limit")[0] == plain.evidence.partition("limit")[0]
    repaired = clinic.recomputed(model, map(pack, BATCHES))
    assert_close(repaired.get_submodule(fault.layers[0]).running_var, X.var(0))


def test_call_and_loaders_without_a_length():
    packed = [{"a": x, "b": -x} for x in BATCHES]
    assert codes(Wrapper(), packed, call=lambda m, b: m(b["a"])) == ["stale_statistics"]
    assert codes(stale(), DataLoader(Stream(), 32)) == ["stale_statistics"]


def test_dropout_that_ignores_the_mode_is_off_too():
    model = clinic.recomputed(Wrapper(nn.functional.dropout), BATCHES)
    assert clinic.diagnose(model, BATCHES).findings.stale.change < 1e-5


def test_what_cannot_be_checked_is_said():
    class ByHand(nn.BatchNorm1d):
        def forward(self, x):
            return x - self.running_mean

    layered = nn.Sequential(nn.Linear(4, 4), nn.LayerNorm(4))
    for model, batches, words in [
        (layered, BATCHES, "the model has no layer"),
        (nn.Identity(), BATCHES, "the model has no layer"),
        (Wrapper(lambda y: y.argmax(1)), BATCHES, "no outputs to compare"),
        (ByHand(4).eval(), BATCHES, "do not call torch.nn.functional.batch_norm"),
        (stale(), [X[:1]], "pass more samples"),
    ]:
        report = clinic.diagnose(model, batches, batches)
        assert words in " ".join(report.unchecked)
        assert {fault.code for fault in report.faults} <= {"small_batches"}
    assert codes(layered, [X * torch.nan]) == codes(stale(), [X * torch.nan]) == ["not_finite"]
    with pytest.raises(ValueError, match="cannot be measured"):
        clinic.recomputed(ByHand(4), BATCHES)


def test_an_endless_loader_is_read_so_far_and_few_batches_are_held(capsys):
    alive, counts = weakref.WeakSet(), []

    def fresh(batches):
        for x in batches:
            alive.add(x := x.clone())
            counts.append(len(alive))
            yield x

    assert codes(stale(), fresh(itertools.cycle(BATCHES))) == ["stale_statistics"]
    assert len(counts) == 50
    assert "train_batches 0 batches" in capsys.readouterr().out
    clinic.recomputed(stale(), fresh(BATCHES * 20))
    assert max(counts) <= 2


def everything(model):
    hooks = [(len(m._forward_hooks), len(m._forward_pre_hooks)) for m in model.modules()]
    modes = [(m.training, sorted(vars(m))) for m in model.modules()]
    tensors = {name: tensor.tolist() for name, tensor in model.state_dict().items()}
    numpy = np.random.get_state()[1:3]  # noqa: NPY002
    states = torch.get_rng_state().tolist(), random.getstate(), numpy[0].tolist(), numpy[1]
    return hooks, modes, tensors, states, torch.is_grad_enabled(), X.tolist()


@pytest.mark.parametrize("function", [clinic.diagnose, clinic.recomputed])
@pytest.mark.parametrize("stop", [None, KeyboardInterrupt, ZeroDivisionError])
def test_nothing_is_changed_even_after_an_error_or_an_interrupt(function, stop):
    runs = itertools.count()

    def draws_and_stops(module, given, output):
        random.random(), np.random.rand(), torch.rand(1)  # noqa: NPY002
        if stop and next(runs) == 3:
            raise stop

    model = nn.Sequential(nn.ReLU(inplace=True), stale(), nn.Dropout()).train()
    model[1][2].eval().register_forward_hook(draws_and_stops)
    before = everything(model)
    for batches in (BATCHES, DataLoader(TensorDataset(X), 32, shuffle=True)):
        runs = itertools.count()
        if stop:
            with pytest.raises(stop if stop is KeyboardInterrupt else ValueError):
                function(model, batches)
        else:
            function(model, batches)
        assert everything(model) == before


def test_a_call_that_runs_the_original_is_stopped_before_it_changes_it():
    model = stale().train()
    before = everything(model)
    with pytest.raises(ValueError, match="still refers to the original"):
        clinic.diagnose(model, BATCHES, call=lambda _, batch: model(batch))
    assert everything(model) == before


def locked():
    model = stale()
    model.lock = threading.Lock()
    return model


@pytest.mark.parametrize("function", [clinic.diagnose, clinic.recomputed])
@pytest.mark.parametrize(
    ("make", "batches", "cause"),
    [
        (stale, [], "gave no batch"),
        (stale, DataLoader(TensorDataset(X), 999, drop_last=True), "drop_last"),
        (stale, X, r"not a Tensor. Put one batch in a list"),
        (stale, TensorDataset(X), "Put it in the DataLoader"),
        (stale, None, "must be a DataLoader"),
        (stale, [X, X[:, :3]], r"(?s)could not run on batch 1.*model\(batch\) raised.*call="),
        (locked, BATCHES, "cannot be copied"),
        (lambda: stale().state_dict(), BATCHES, "must be a torch.nn.Module"),
        (nn.LazyBatchNorm1d, BATCHES, "lazy layers"),
        (lambda: torch.jit.trace(stale(), X), BATCHES, "TorchScript"),
    ],
)
def test_bad_input_is_named(function, make, batches, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        function(make(), batches)


def test_recomputing_refuses_what_would_spoil_the_statistics():
    for model, batches, cause in [
        (stale(), [X, X * torch.inf], "In batch 1, the norm '0' receives NaN or infinity"),
        (stale(), [X[:1]], "one value per channel"),
        (stale().half(), [X * 1000], "do not fit in torch.float16"),
    ]:
        with pytest.raises(ValueError, match=cause):
            clinic.recomputed(model, batches)


def test_a_layers_name_stays_text():
    name = "<b>a 'long' name & $x^$, with spaces in it that no line may break at all</b>"
    model = nn.Sequential()
    model.add_module(name, nn.BatchNorm1d(4, momentum=0.99))
    report = clinic.diagnose(model.eval(), BATCHES)
    assert "<b>" not in report._repr_html_()
    assert report.picture()._repr_mimebundle_()[0]["image/png"]
    namespace = {"model": copy.deepcopy(model), "clinic": clinic, "train_loader": BATCHES}
    exec(report.faults[0].fix, namespace)
    assert namespace["model"][0].momentum == 0.01


def test_the_clinic_loads_pytorch_only_when_it_is_called_and_no_other_framework():
    script = """import sys; from bnlab import clinic
before = "torch" in sys.modules
import torch; str(clinic.diagnose(torch.nn.BatchNorm1d(2), [torch.randn(9, 2)]))
print(before, {"transformers", "keras", "tensorflow", "matplotlib"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith(
        "False set()\n"
    )


@pytest.mark.parametrize(("momentum", "moves"), [(0.1, True), (None, True), (0, False)])
def test_a_frozen_norm_updates_with_any_momentum_but_0(momentum, moves):
    model = nn.BatchNorm1d(4, momentum=momentum).requires_grad_(False)
    assert ("frozen_but_updating" in codes(model, BATCHES)) == moves


@pytest.mark.parametrize("loader", [lambda x: x.split(16), lambda x: DataLoader(x, 16)])
def test_a_long_loader_is_read_to_its_end(loader):
    x = X.repeat(10, 1)
    x[-1] = torch.nan
    assert codes(stale(), loader(x))[0] == "not_finite"


class Masked(Wrapper):
    def forward(self, x, mask=None):
        assert mask is None or mask.ndim == 2
        return self.net(x if mask is None else x * mask)


def test_an_optional_mask_is_passed_and_labels_are_not():
    mask = torch.tensor([1.0, 1, 0, 0]).expand(32, 4)
    repaired = clinic.recomputed(Masked(), [(x, mask) for x in BATCHES])
    assert_close(repaired.net[0].running_mean, X.mean(0) * mask[0])
    assert "mask=batch[1]" in repr(clinic.diagnose(Masked(), [(x, mask) for x in BATCHES]))
    assert codes(Masked(), [(x, LABELS) for x in BATCHES]) == ["stale_statistics"]


class Keeper(Wrapper):
    def forward(self, x):
        self.last = self.net(x)
        self.history = [self.last]
        return self.last


@pytest.mark.parametrize(
    "change",
    [
        nn.utils.spectral_norm,
        nn.utils.parametrizations.spectral_norm,
        nn.utils.parametrizations.weight_norm,
        lambda layer: prune.l1_unstructured(layer, "weight", 0.3),
        lambda layer: layer,
    ],
)
def test_a_model_with_computed_tensors_is_examined(change):
    model = Keeper()
    change(model.net[2])
    for _ in range(20):  # for spectral norm to settle
        model.eval().net[2].train()(X)
    model.eval()(X)
    before = everything(model)
    assert codes(model, BATCHES) == ["stale_statistics"]
    assert codes(clinic.recomputed(model, BATCHES), BATCHES) == []
    assert everything(model) == before


@pytest.mark.parametrize("wrap", [torch.compile, nn.DataParallel])
def test_a_wrappers_own_mode_does_not_count(wrap):
    model = wrap(stale())
    vars(model)["training"] = True  # as PyTorch 2.4.0 leaves a compiled model
    assert codes(model, BATCHES) == ["stale_statistics"]
    assert codes(nn.Sequential(wrap(stale())).eval(), BATCHES) == ["stale_statistics"]
    assert repr(clinic.diagnose(nn.Sequential(stale()), BATCHES)).startswith("Inconclusive.")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_batches": 0}, "max_batches must be a whole number"),
        ({"score": 0.9}, "score must be a function"),
        ({"score": lambda outputs, batch: outputs}, "must give one number. On train_batches"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        clinic.diagnose(stale(), BATCHES, **options)


def test_max_batches_limits_each_loader():
    found = clinic.diagnose(stale(), BATCHES, iter(BATCHES), max_batches=3).findings
    assert (found.train.batches, found.val.batches) == (3, 3)


class Hooked(Wrapper):
    def __init__(self):
        super().__init__()
        self.net[0].register_forward_hook(lambda layer, x, y: setattr(self, "features", y))

    def forward(self, x):
        self.net(x)
        return self.features


def test_a_hook_that_writes_into_the_model_writes_into_the_copy():
    model = Hooked()
    features = model(X[:32])
    assert codes(model, BATCHES) == ["stale_statistics"]
    assert len(clinic.recomputed(model, BATCHES)(X)) == len(X)
    assert model.features is features


def test_a_sparse_tensor_in_the_batch():
    batches = [(x, torch.eye(32).to_sparse()) for x in BATCHES]
    assert codes(stale(), batches, call=lambda m, b: m(b[1] @ b[0])) == ["stale_statistics"]


@pytest.mark.parametrize(
    "mode", [torch.inference_mode, torch.no_grad, lambda: torch.autocast("cpu")]
)
def test_the_callers_own_mode_changes_nothing(mode):
    with mode():
        assert codes(stale(), BATCHES) == ["stale_statistics"]
        assert codes(clinic.recomputed(stale(), BATCHES), BATCHES) == []
