"""The PyTorch lines that fix each fault. The user's network is called `model` in them."""

from collections.abc import Iterable, Iterator

from bnlab.clinic.findings import Findings
from bnlab.clinic.rules import Outcome
from bnlab.words import Phrases, say

COMMENTS: Phrases = {
    "shuffle": "Shuffle the samples, and train again. Recomputing is not enough.",
    "larger": "Train again with larger batches. Accumulating gradients is no help.",
    "group norm": "If they do not fit, use torch.nn.GroupNorm(1, channels) instead.",
    "checkpoint": "Recomputing cannot repair weights. Go back to a good checkpoint:",
    "cause": "Then look for a bad batch, or a learning rate that is too high.",
    "meant": "Leave it if the sharing is meant, as in a siamese network.",
    "own norms": "To give each place its own norm, write this in __init__, with your\n"
    "class, size and number of places. Then train again.",
    "prepared": "If your loop prepares the input, diagnose again with call=.",
    "held": "If you trained with these norms in evaluation mode, leave them.",
    "new data": "First check that both loaders prepare their inputs alike. If they\n"
    "differ only in their mix of classes, leave the model as it is.\n"
    "If the data has changed, fit to it, in shuffled batches. The copy\n"
    "then suits only the new data, so diagnose it on that alone.",
    "skip": "In your loop, skip a bad input x before the forward pass:",
    "overflow": "If no input is bad, some layer overflows.",
    "clean": "Clean data repairs the statistics.",
    "train": "After every call to model.train():",
    "predict": "before you predict",
    "compare": "Compare its score with the model's, and keep the better one.",
}
LOADER = """train_batches = torch.utils.data.DataLoader(
    train_batches.dataset, {size}, shuffle=True
)"""
OWN_NORMS = """self.norms = torch.nn.ModuleList(
    [torch.nn.BatchNorm1d(size) for _ in range(places)]
)"""
SKIP = """for x, labels in train_batches:
    if not torch.isfinite(x).all():
        continue"""
TRACK = """norm = model.get_submodule(name)
    norm.track_running_stats = True
    norm.running_mean = torch.zeros(norm.num_features).to(weight)
    norm.running_var = torch.ones(norm.num_features).to(weight)
    norm.num_batches_tracked = torch.tensor(0).to(weight.device)"""


def fix(code: str, fault: Outcome, found: Findings) -> str:
    return "\n".join(_lines(code, fault, found))


def _lines(code: str, fault: Outcome, found: Findings) -> Iterator[str]:
    norms = [norm for norm in found.norms if norm.name in fault.layers]
    match code:
        case "sorted_batches":
            yield from (_comment("shuffle"), LOADER.format(size="train_batches.batch_size"))
        case "small_batches":
            yield from (
                _comment("larger"),
                LOADER.format(size="batch_size=32"),
                _comment("group norm"),
            )
        case "shared_layer":
            yield from [_comment("meant")] * fault.harmless + [_comment("own norms"), OWN_NORMS]
        case "stale_statistics":
            yield from [_comment("prepared")] * (not found.has_call)
            yield from (_comment("held"), _recompute(found))
        case "shifted_data":
            yield from (_comment("new data"), _recompute(found, "val_batches"))
        case "not_finite" if found.bad_weights:
            load = 'model.load_state_dict(torch.load("checkpoint.pt"))'
            yield from (_comment("checkpoint"), load, _comment("cause"))
        case "not_finite":
            if any(reading.not_finite for reading in found.readings):
                yield from (_comment("skip"), SKIP, _comment("overflow"))
            if found.spoilt:
                yield from (_comment("clean"), _recompute(found))
        case "frozen_but_updating":
            yield from (
                _comment("train"),
                _for_each(fault.layers, "model.get_submodule(name).eval()"),
            )
        case "copied_momentum":
            for value in dict.fromkeys(norm.momentum or 0 for norm in norms):
                names = [norm.name for norm in norms if norm.momentum == value]
                right = 1 - value if value < 1 else 0.1
                yield _for_each(names, f"model.get_submodule(name).momentum = {right:g}")
            yield _recompute(found)
        case "batch_dependent":
            if any(norm.stored for norm in norms):
                yield f"model.eval()  {_comment('predict')}"
            if bare := [norm.name for norm in norms if not norm.stored]:
                yield "weight = next(model.parameters())"
                yield from (_for_each(bare, TRACK), _recompute(found))


def _comment(kind: str) -> str:
    return "# " + say(COMMENTS[kind]).replace("\n", "\n# ")


def _recompute(found: Findings, batches: str = "train_batches") -> str:
    """The copy gets a new name, so that pasting this cannot lose the user's model."""
    call = ", call=call" * found.has_call  # without it, recomputing could ruin the model
    return f"repaired = clinic.recomputed(model, {batches}{call})\n{_comment('compare')}"


def _for_each(names: Iterable[str], body: str) -> str:
    """A loop over the names, with as many on a line as fit."""
    lines = [""]
    for quoted in map(repr, names):
        if lines[-1] and len(lines[-1] + quoted) > 52:
            lines.append("")
        lines[-1] += f"{quoted}, "
    listing = ("\n" + " " * len("for name in [")).join(line.rstrip() for line in lines)
    return f"for name in [{listing.removesuffix(',')}]:\n    {body}"
