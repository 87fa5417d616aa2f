"""The clinic's rules, on each side of each limit. The findings are invented."""

from dataclasses import replace
from functools import reduce
from types import SimpleNamespace

import numpy as np
import pytest

from bnlab.clinic import Report
from bnlab.clinic.effects import Effect, Start, Trial, change
from bnlab.clinic.findings import Build, Findings, Norm, Reading
from bnlab.clinic.moments import Statistics, Tally


def tally(size=32, batches=10, drift=0.0):
    """The batch means vary just as shuffled batches' would, or `drift` times as much."""
    within = np.linspace(-1, 1, size)[:, None] if size > 1 else np.zeros((1, 1))
    means = np.resize([-1, 1], batches) * np.sqrt((drift or 1) * within.var() / size)
    return reduce(Tally.pooled, (Tally.of(within + mean, None, 1, 0) for mean in means))


def norm(name="a", places=None, **changes):
    places = places or [tally()]
    usual = Norm(name, 1e-5, 0.1, places[0].whole.statistics(), ran=True)
    return replace(usual, places=places, on_train=places[0], **changes)


def report(*norms, **changes):
    train = Reading("train", 10, sizes=[32] * 10)
    usual = Findings(list(norms) or [norm()], Build(), "model(batch)", train)
    return Report.of(replace(usual, **{"stale": Effect(0.01)} | changes))


def codes(*norms, **changes):
    return [fault.code for fault in report(*norms, **changes).faults]


def test_a_healthy_model_has_no_fault():
    assert (codes(), repr(report())[:15]) == ([], "No fault found.")


@pytest.mark.parametrize(("momentum", "faults"), [(0.5, []), (0.51, ["copied_momentum"])])
def test_the_limit_on_the_momentum(momentum, faults):
    assert codes(norm(momentum=momentum)) == faults


@pytest.mark.parametrize(("size", "faults"), [(8, []), (7, ["small_batches"])])
def test_the_limit_on_the_batch_size(size, faults):
    assert codes(norm(places=[tally(size)])) == faults
    assert codes(norm(places=[tally(size)], held=True)) == []


@pytest.mark.parametrize(
    ("batches", "drift", "faults"),
    [(50, 2.8, []), (50, 3.4, ["sorted_batches"]), (10, 4, []), (10, 6, ["sorted_batches"])],
)
def test_the_limit_on_sorting_is_higher_with_few_batches(batches, drift, faults):
    assert codes(norm(places=[tally(64, batches, drift)])) == faults


@pytest.mark.parametrize(
    ("effect", "verdict"),
    [
        (Effect(0.25), "fine"),
        (Effect(0.26), "fault"),
        (Effect(0.5, noise=0.19), "fault"),
        (Effect(0.5, noise=0.21), "unsure"),
        (Effect(0.27, noise=0.03), "unsure"),
        (Effect(0.23, noise=0.03), "unsure"),
        (Effect(0.1, trial=Trial(0.6, 0.631, 0.015)), "fault"),
        (Effect(0.1, trial=Trial(0.6, 0.629, 0.001)), "fine"),
        (Effect(0.3, trial=Trial(0.6, 0.631, 0.016)), "unsure"),
        (Effect(0.3, trial=Trial(0.97, 0.981, 0.001)), "fault"),
        (Effect(0.3, trial=Trial(0.97, 0.978, 0.001)), "fine"),
        (Effect(0.9, trial=Trial(0.9, 0.2, 0.01)), "fine"),
        (Effect(0.3, trial=Trial(-2, -1.89, 0.01)), "fault"),
        (Effect(0.3, trial=Trial(-2, -1.92, 0.01)), "fine"),
        (Effect(0.2, trial=Trial(-2, -1, 0.01)), "fine"),
    ],
)
def test_the_score_decides_or_else_a_change_that_is_large_and_above_chance(effect, verdict):
    found = report(stale=effect)
    assert codes(stale=effect) == ["stale_statistics"] * (verdict == "fault")
    assert repr(found).startswith("Inconclusive.") == (verdict == "unsure")


@pytest.mark.parametrize(("after", "is_advised"), [(0.891, True), (0.889, False)])
def test_evaluation_mode_is_advised_unless_it_loses_over_a_point(after, is_advised):
    given = {"alone": Effect(0.2, start=Start("a")), "calmed": Trial(0.9, after)}
    (fault,) = report(norm(uses_batch=True), build=Build(awake={"a"}), **given).faults
    assert ("\nmodel.eval()" in fault.fix) == is_advised


def test_a_fault_that_has_done_no_harm_goes_last():
    both = norm(places=[tally(), tally()], momentum=0.9, uses_batch=True)
    assert codes(both, shared=Effect(0.1)) == ["batch_dependent", "copied_momentum"]
    harmful = codes(both, shared=Effect(0.6), stale=Effect(0.6))
    assert harmful == ["shared_layer", "copied_momentum", "stale_statistics", "batch_dependent"]


def test_the_stale_layers_and_the_worst_of_them_are_named():
    def off(name, by):
        mean, var = tally().whole.statistics()
        return norm(name, stored=Statistics(mean + by * np.sqrt(var), var))

    (fault,) = report(off("a", 0.1), off("b", 0.3), off("c", 2), stale=Effect(1)).faults
    assert fault.layers == ("b", "c")
    assert "worst fit is in 'c'" in fault.evidence


def test_the_smallest_place_counts_and_a_short_last_batch_does_not():
    assert "small_batches" in codes(norm(places=[tally(32), tally(4)]))
    assert codes(norm(places=[tally(32, batches=1).pooled(tally(3, batches=1))])) == []


def test_the_change_leaves_out_what_two_draws_do_not_share():
    old, noise = np.array([-1.0, 1, -1, 1]), np.array([[2, 2, -2, -2], [2, -2, 2, -2]])
    assert change(old + 3, old) == change(old + 3 + noise[0], old, old + 3 + noise[1]) == 3


def test_each_copied_momentum_gets_its_own_right_value():
    (fault,) = report(norm("a", momentum=0.9), norm("b", momentum=0.99)).faults
    layers = {name: SimpleNamespace() for name in "ab"}
    exec(fault.fix.partition("repaired")[0], {"model": SimpleNamespace(get_submodule=layers.get)})
    assert [layer.momentum for layer in layers.values()] == [0.1, 0.01]


def test_a_gap_between_the_modes_that_chance_could_explain_is_no_all_clear():
    gap = Effect(0.6, trial=Trial(0.7, 0.8, 0.07))
    assert repr(report(own_statistics=gap)).startswith("Inconclusive.")


def test_a_score_that_recomputing_lowers_does_not_excuse_sorted_batches():
    worse = Effect(0.6, trial=Trial(0.7, 0.5, 0.01))
    sorted_ = norm(places=[tally(64, 50, drift=20)])
    assert codes(sorted_, stale=worse, own_statistics=worse) == ["sorted_batches"]
