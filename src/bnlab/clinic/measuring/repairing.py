"""Give a copy of a model the statistics of some data."""

from collections.abc import Iterable
from typing import Any

import torch

from bnlab.clinic.findings import listed
from bnlab.clinic.measuring.batches import length_of, require_batches, with_progress
from bnlab.clinic.measuring.calling import Call
from bnlab.clinic.measuring.probe import Probe
from bnlab.clinic.measuring.protecting import Model, copy_of, same_random_state
from bnlab.clinic.moments import Moments
from bnlab.inputs import NotFiniteError


def with_new_statistics(model: Model, batches: Iterable[Any], call: Call | None) -> Model:
    require_batches(batches, "batches")
    found = _measure(Probe(model, call), batches)
    repaired = copy_of(model)
    for name, moments in found.items():
        layer: Any = repaired.get_submodule(name)
        if moments.size < 2:
            raise ValueError(f"The norm {name!r} got one value per channel. A variance needs two.")
        buffers = layer.running_mean, layer.running_var
        for buffer, values in zip(buffers, moments.statistics(), strict=True):
            buffer.data = torch.from_numpy(values).to(buffer)
            if not buffer.isfinite().all():
                raise NotFiniteError(f"The statistics of {name!r} do not fit in {buffer.dtype}.")
    return repaired


def _measure(probe: Probe, batches: Iterable[Any]) -> dict[str, Moments]:
    """What each norm receives, while those before it use their batch's own statistics."""
    ran: set[str] = set()
    with same_random_state(probe.device):
        for number, batch in enumerate(with_progress(batches, length_of(batches), "batches")):
            done = probe.run(batch, f"batch {number}", lambda place: None)
            if done.not_finite is not None:
                advice = "Leave that batch out, or mend it."
                if weights := probe.bad_weights():
                    names = listed(weights).told({})
                    advice = f"The weights {names} are bad. Go back to a good checkpoint."
                raise NotFiniteError(
                    f"In batch {number}, the norm {done.not_finite!r} receives NaN or infinity, "
                    f"which would spoil its statistics. {advice}"
                )
            probe.keep(done)
            ran |= set(done.calls)
    storing = {name: norm for name, norm in probe.norms.items() if norm.stored and name in ran}
    if unseen := [name for name, norm in storing.items() if not norm.places]:
        raise ValueError(
            f"The norms {unseen} do not call torch.nn.functional.batch_norm, so their statistics "
            "cannot be measured."
        )
    return {name: norm.tally.whole for name, norm in storing.items()}
