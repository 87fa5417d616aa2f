"""What a report says, by the kind of each note of `rules.py`."""

from bnlab.words import Phrases

SENTENCES: Phrases = {
    "over 1,000%": "over 1,000%",
    "all finite": "Every norm's statistics and input are finite.",
    "stored not finite": "NaN, infinity or a negative variance is stored in {names}.",
    "input not finite": "In {bad} of the {all} batches read from {loader}, NaN or infinity "
    "reaches {names}.",
    "weights not finite": "The weights {names} hold NaN or infinity.",
    "not shared": "Each batch norm runs at one place.",
    "shared": "In one forward pass, {name!r} runs {count} times, but it can store only one set of "
    "statistics.",
    "shared: change": "Against a set for each place, the outputs are off by {change}.",
    "little harm": "So here it does little harm.",
    "shuffled": "The batches look shuffled: at most, the batch means vary {ratio:.1f} times as "
    "much as shuffled batches' would.",
    "sorted": "In {name!r}, the batch means vary {ratio:.1f} times as much as shuffled batches' "
    "would.",
    "order unknown: all held": "Whether the batches are shuffled: no norm is in training.",
    "order unknown: rows": "Whether the batches are shuffled: no norm gets one row for each "
    "sample.",
    "order unknown: too few": "Whether the batches are shuffled: there are too few of them, or "
    "they are too small.",
    "size cannot matter": "No batch norm trains on batch statistics, so their size cannot matter.",
    "large enough": "A full batch gives each norm at least {count} values per channel.",
    "small": "A training batch gives only {count} values per channel. Statistics of fewer than "
    "{least} values are mostly noise.",
    "small: one": "A training batch gives only 1 value per channel. Statistics of fewer than "
    "{least} values are mostly noise.",
    "frozen and still": "No frozen norm is updating its statistics.",
    "frozen but updating": "Their parameters have requires_grad=False, but they are in training "
    "mode, so each batch still changes their running statistics.",
    "frozen unknown": "Whether the frozen norms {names} move in training: the model is in "
    "evaluation mode. Set the modes as your training loop does, and call again.",
    "usual momentum": "No momentum is above {limit}.",
    "high momentum": "The momentum is {momentum:g}. In Keras that is the weight of the past. In "
    "PyTorch it is the weight of the last batch, which so makes up {percent:g}% of the statistics.",
    "recomputing changes": "With the stored statistics, the outputs differ by {change} from those "
    "with recomputed ones. The limit is {limit:.0%}.",
    "worst fit": "The worst fit is in {name!r}.",
    "low momentum": "Its momentum is only {momentum:g}, so its statistics lag far behind.",
    "after dropout": "Dropout runs before it, which can be the cause.",
    "stale unknown: no statistics": "Whether the stored statistics fit the training data: they "
    "are missing, not finite, or kept on purpose.",
    "stale unknown: no outputs": "Whether the stored statistics fit the training data: there were "
    "no outputs to compare. If the model returns a loss or labels, pass a `call` that returns its "
    "logits.",
    "stale unknown: chance": "Whether the stored statistics fit the training data: with so few "
    "samples, chance could explain the gap. Pass more.",
    "refitting changes": "Fitting {name!r} to the validation data, in place of the training data, "
    "changes the outputs by {change}. The limit is {limit:.0%}.",
    "shift unknown: no data": "Whether the validation data is like the training data: no "
    "val_batches were given.",
    "shift unknown: no outputs": "Whether the validation data is like the training data: there "
    "were no outputs to compare. If the model returns a loss or labels, pass a `call` that "
    "returns its logits.",
    "shift unknown: chance": "Whether the validation data is like the training data: with so few "
    "samples, chance could explain the gap. Pass more.",
    "independent": "As handed over, no batch norm uses the statistics of its batch.",
    "in training mode": "In training mode: {names}.",
    "no running statistics": "With no running statistics: {names}.",
    "batch-mates change": "With another batch's statistics, the outputs change by {change}.",
    "only for training": "That is right while you train, and wrong when you predict.",
    "no batch norm": "Anything about batch norm: the model has no layer of PyTorch's classes for "
    "it.",
    "no usable batch": "Anything that needs data: every training batch gave NaN or infinity.",
    "idle": "What {names} receive: in evaluation mode they do not run, or do not call "
    "torch.nn.functional.batch_norm.",
    "held": "The stored statistics of {names}: they are in evaluation mode inside a model that is "
    "training, so they seem to be kept on purpose.",
    "only the start": "Whatever follows the first {count} of {loader}. If that data is sorted, "
    "its start is no fair sample: pass a list of batches from all through it.",
}
