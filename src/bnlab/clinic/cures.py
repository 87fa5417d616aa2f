"""The lines that fix each fault. They run as printed: what only the user can write is a comment.

They use the README's names: `model`, `train_loader`, `val_loader`, `clinic`, and `call` if given.
"""

from collections.abc import Iterable, Iterator

from bnlab.clinic.findings import Findings, Unregistered
from bnlab.clinic.rules.outcome import Outcome
from bnlab.words import Note, Phrases, filled, say

COMMENTS: Phrases = {
    "shuffle": "Give your DataLoader shuffle=True, and train again. Recomputing is not enough.",
    "larger": "Train again with a larger batch_size, such as 32. Accumulating gradients is no "
    "help. If that does not fit in memory, use torch.nn.GroupNorm(1, channels) in place of each "
    "norm.",
    "drop last": "Give your training DataLoader drop_last=True.",
    "checkpoint": "Recomputing cannot repair weights. Load a good checkpoint with "
    "model.load_state_dict. Then look for a bad batch, or a learning rate that is too high.",
    "skip": "Check each input x with torch.isfinite(x).all(), and mend or skip a bad one before "
    "the forward pass. If no input is bad, look at that place for an overflow, a division by 0 or "
    "a logarithm of 0.",
    "clean": "Clean data repairs the statistics.",
    "then recompute": "Then clinic.recomputed repairs the statistics, from the clean batches.",
    "own norms": "In __init__, give each place a norm of its own, for example in a "
    "torch.nn.ModuleList. Then train again.",
    "own momentum": "In your own norm, give the new batch a weight of 0.1.",
    "prepared": "If your loop prepares the input, diagnose again with call=.",
    "first things first": "Cure the faults above, and diagnose again. Before that, a repair of "
    "this one could do harm.",
    "new data": "First check that both loaders prepare their inputs alike. If the data has really "
    "changed, fit a copy to it. That copy then suits only the new data.",
    "used up": "The diagnosis has used up that generator. Make it again first.",
    "compare": "Untried: compare its score with the model's, and keep the better.",
    "untried": "Untried: compare the scores before and after.",
    "train untracked": "Train again with track_running_stats=False in these norms.",
    "update them": "Make that layer update its statistics in training mode, and train again.",
    "compare its modes": "Check that it stores a variance where it later reads one, and that both "
    "modes use the same formula.",
    "reload and hold": "Go back to the weights from before this training. Then train again, and "
    "call eval() on these norms after every model.train().",
    "calming harms": "Evaluation mode scores worse here, so no repair is advised. Cure any other "
    "fault first, and diagnose again.",
    "mixes samples": "Look in that code for a mean, a softmax or an index along the axis of the "
    "samples, and for training=True. In evaluation mode, use statistics that were stored in "
    "training.",
    "batch first": "If that module takes batch_first, set it to fit your batches, and train again.",
    "follow the mode": "Look in that code for a draw that ignores the mode, such as F.dropout "
    "without training=self.training, and for a state that it keeps between calls.",
    "read its code": "Read what that code does with self.training. Both modes should give the "
    "same on average.",
    "register": "Do this in __init__ too, so that these layers are trained and saved.",
    "instance norms": "A group norm with a group for each channel is an instance norm.",
    "hold": "After every call to model.train():",
    "evaluate": "Before you predict:",
}
# The loops that go over a step's names
LOOPS = {
    "hold": "model.get_submodule(name).eval()",
    "momentum": "model.get_submodule(name).momentum = {value:g}",
    "track": "model.get_submodule(name).track_running_stats = True",
    "stop tracking": "model.get_submodule(name).track_running_stats = False",
    "instance norms": """old = repaired.get_submodule(name)
    size = old.num_features
    new = torch.nn.GroupNorm(size, size, old.eps)
    new.weight, new.bias = old.weight, old.bias
    owner, _, child = name.rpartition(".")
    setattr(repaired.get_submodule(owner), child, new)""",
}


def fix(fault: Outcome, found: Findings) -> str:
    """Layers in a plain list must first become the model's, or no line could reach them."""
    needs_them = any(step.kind in (*LOOPS, "evaluate") for step in fault.cure)
    lists = found.build.unregistered if needs_them else []
    lines = [*_registering(lists)] if any(e.holds(n) for e in lists for n in fault.layers) else []
    return "\n".join([*lines, *(line for step in fault.cure for line in _lines(step, found))])


def _lines(step: Note, found: Findings) -> Iterator[str]:
    if step.kind in COMMENTS:
        yield _comment(step.kind)
    if step.kind == "instance norms":
        yield "import copy, torch\nrepaired = copy.deepcopy(model)"
    if step.kind in LOOPS:
        body = LOOPS[step.kind].format(**step.facts)
        yield f"for name in {_listing(step.facts['names'], len('for name in '))}:\n    {body}"
    elif step.kind == "evaluate":
        yield "model.eval()"
    elif step.kind == "recompute":  # under a new name, so that pasting it cannot lose the model
        reading = found.train if step.facts["loader"] == "train_loader" else found.val
        if reading and reading.is_used_up:
            yield _comment("used up")
        options = ", call=call" * found.has_call  # without it, recomputing could ruin the model
        if layers := step.facts["layers"]:
            yield f"layers = {_listing(layers, len('layers = '))}"
            options = ", layers" + options
        yield f"repaired = clinic.recomputed(model, {step.facts['loader']}{options})"


def _registering(lists: list[Unregistered]) -> Iterator[str]:
    yield from (_comment("register"), "import torch")
    for owner, attribute, is_dict in lists:
        if owner:
            yield f"owner = model.get_submodule({owner!r})"
        target = f"{'owner' if owner else 'model'}.{attribute}"
        yield f"{target} = torch.nn.Module{'Dict' if is_dict else 'List'}({target})"


def _comment(kind: str) -> str:
    return filled(say(COMMENTS[kind]), 67, "# ", "# ")


def _listing(names: Iterable[str], indent: int) -> str:
    """A list of the names, with as many on a line as fit."""
    lines = [""]
    for quoted in map(repr, names):
        if lines[-1] and len(lines[-1] + quoted) > 52:
            lines.append("")
        lines[-1] += f"{quoted}, "
    listing = ("\n" + " " * (indent + 1)).join(line.rstrip() for line in lines)
    return f"[{listing.removesuffix(',')}]"
