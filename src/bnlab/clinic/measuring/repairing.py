"""Give a copy of a model the statistics of some data."""

from collections.abc import Iterable
from typing import Any

import torch

from bnlab.clinic.findings import listed
from bnlab.clinic.measuring.batches import length_of, require_batches, with_progress
from bnlab.clinic.measuring.calling import Call
from bnlab.clinic.measuring.intake import Intake, Values
from bnlab.clinic.measuring.layers import modules_of
from bnlab.clinic.measuring.probe import Probe, Setting
from bnlab.clinic.measuring.protecting import Model, copy_of, same_random_state
from bnlab.clinic.moments import Statistics
from bnlab.inputs import NotFiniteError
from bnlab.words import say


def with_new_statistics(
    model: Model, batches: Iterable[Any], layers: Iterable[str] | None, call: Call | None
) -> Model:
    require_batches(batches, "batches")
    names = None if layers is None else [layers] if isinstance(layers, str) else list(layers)
    probe = Probe(model, call)
    with same_random_state(probe.device):
        found = _measure(probe, batches, names)
    repaired = copy_of(model)
    modules, _ = modules_of(repaired)
    for name, values in found.items():
        layer: Any = modules[name]
        if isinstance(values, Statistics):
            if layer.running_mean is None:
                _start_tracking(layer, probe)
            keys = "running_mean", "running_var"
            tensors = dict(zip(keys, map(torch.from_numpy, values), strict=True))
        else:
            tensors = probe.averages[name].tensors(values)
        for key, tensor in tensors.items():
            buffer = getattr(layer, key)
            buffer.data = tensor.to(buffer)
            if not buffer.isfinite().all():
                raise NotFiniteError(
                    say(
                        "The statistics of {name!r} do not fit in {dtype}.",
                        name=name,
                        dtype=buffer.dtype,
                    )
                )
    return repaired


def _start_tracking(layer: Any, probe: Probe) -> None:
    like = next(probe.model.parameters(), torch.zeros(()))
    layer.track_running_stats = True
    layer.running_mean, layer.running_var = like.new_zeros(()), like.new_ones(())
    layer.num_batches_tracked = torch.tensor(0, device=like.device)


def _chosen(probe: Probe, names: list[str] | None) -> list[str]:
    """Those that are named, or else all whose statistics are not kept on purpose."""
    if names is None:
        return [n for n, norm in probe.norms.items() if norm.stores and n not in probe.held()]
    if unknown := [name for name in names if name not in probe.norms]:
        known = listed(list(probe.norms)).told({}) or say("none")
        raise ValueError(
            say(
                "layers has {name!r}, which is no norm. The model has {known}.",
                name=unknown[0],
                known=known,
            )
        )
    return names


def _measure(probe: Probe, batches: Iterable[Any], names: list[str] | None) -> dict[str, Values]:
    """What each norm receives, while those before it use their batch's own statistics."""
    intake, ran = Intake(), set[str]()
    for number, batch in enumerate(with_progress(batches, length_of(batches), "batches")):
        probe.meet(batch)
        chosen = _chosen(probe, names)
        others = {name: values for name, values in probe.stored().items() if name not in chosen}
        where = say("batch {number}", number=number)
        done = probe.run(batch, Setting(probe.layers.calm, others), intake, where)
        if done.not_finite is not None:
            advice = say("Leave that batch out, or mend it.")
            if weights := probe.layers.build.bad_weights:
                bad = listed(weights).told({})
                advice = say("The weights {bad} are bad. Go back to a good checkpoint.", bad=bad)
            raise NotFiniteError(
                say(
                    "In batch {number}, the norm {not_finite!r} receives NaN or infinity, which "
                    "would spoil its statistics. {advice}",
                    number=number,
                    not_finite=done.not_finite,
                    advice=advice,
                )
            )
        intake.add(done)
        ran |= set(done.calls)
    found = intake.values()
    for name in (name for name in chosen if name in ran):
        if name not in found:
            raise ValueError(
                say(
                    "The norm {name!r} neither calls torch.nn.functional.batch_norm nor keeps "
                    "running averages, so its statistics cannot be measured.",
                    name=name,
                )
            )
        if (tally := intake.whole(name)) and tally.whole.size < 2:
            raise ValueError(
                say("The norm {name!r} got one value per channel. A variance needs two.", name=name)
            )
    return {name: found[name] for name in chosen if name in ran}
