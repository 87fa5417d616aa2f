"""What a report says, by the kind of each note of `rules/`."""

from bnlab.words import Phrases

SENTENCES: Phrases = {
    # Parts that several rules use
    "over 1,000%": "over 1,000%",
    "accuracy": "the accuracy on {loader}",
    "score": "the score on {loader} (higher is better)",
    "limit": "The limit is {limit:.0%}.",
    "starts": "It starts in {name!r}.",
    "starts: before": "It starts in the forward of {name!r}, before that calls {next!r}.",
    "starts: in the model": "It starts in the model's own forward.",
    "starts: in the model, before": "It is there before the model calls {next!r}.",
    "harm unknown": "Whether that harms the model is not known.",
    "labels no help": "The labels cannot settle it: they are for another output, or the model "
    "does no better on them than guessing. Pass score=.",
    "needs a score": "To settle it, pass batches with class labels, or score=.",
    "needs samples": "Chance could explain that. To settle it, pass more samples and raise "
    "max_batches. If some classes are rare, pass a score= that gives them weight.",
    "needs samples or a score": "Other samples could put that on either side of the limit. To "
    "settle it, pass more samples, batches with class labels, or score=.",
    "no outputs": "There were no outputs to compare. If the model returns a loss, labels or "
    "objects, pass a `call` that returns its logits, or another tensor of floats.",
    "it raised": "The experiment raised {error}. To settle it, pass a `call` that works there too.",
    # NaN and settings
    "all finite": "The outputs, and every norm's statistics and input, are finite.",
    "stored not finite": "NaN, infinity or a negative variance is stored in {names}.",
    "batches not finite": "In {bad} of the {all} batches read from {loader}, there is NaN or "
    "infinity.",
    "weights not finite": "The weights {names} hold NaN or infinity.",
    "frozen and still": "No frozen norm is updating its statistics.",
    "frozen but updating": "Their parameters have requires_grad=False, but they are in training "
    "mode, so each batch still changes their running statistics.",
    "frozen unknown": "Whether the frozen norms {names} move in training: the model is in "
    "evaluation mode. Set the modes as your training loop does, and call again.",
    "drifted": "They may have moved already: with them, {measure} is {after}, and with each "
    "batch's own it is {before}.",
    "usual momentum": "No momentum is above {limit}.",
    "high momentum": "The momentum is {momentum:g}. In Keras that is the weight of the past. In "
    "PyTorch it is the weight of the last batch, which so makes up {percent:g}% of the statistics.",
    # The batches
    "shuffled": "The batches look shuffled: at most, the batch means vary {ratio:.1f} times as "
    "much as shuffled batches' would.",
    "sorted": "In {name!r}, the batch means vary {ratio:.1f} times as much as shuffled batches' "
    "would.",
    "sorted labels": "The share of each class in a batch varies {ratio:.1f} times as much as in "
    "shuffled batches.",
    "but classes mixed": "But the classes are mixed, and the model does not rely on its batch's "
    "statistics.",
    "but little change": "But that changes the outputs by only {change}.",
    "order unknown: all held": "Whether the batches are shuffled: no norm seems to train on them.",
    "order unknown: rows": "Whether the batches are shuffled: no norm gets one row for each "
    "sample.",
    "order unknown: too few": "Whether the batches are shuffled: there are too few of them, or "
    "they are too small.",
    "size cannot matter": "No norm seems to train on batch statistics, so their size cannot "
    "matter.",
    "large enough": "A full batch gives each norm at least {count} values per channel.",
    "small": "A training batch gives only {count} values per channel. Statistics of fewer than "
    "{least} values are mostly noise.",
    "small: one": "A training batch gives only 1 value per channel. Statistics of fewer than "
    "{least} values are mostly noise.",
    "unless held": "If you trained with these norms in evaluation mode, that is no fault: set the "
    "modes as your loop does, and call again.",
    "few samples": "A training batch has only {count} samples, and their own statistics change "
    "the outputs by {change}.",
    "few samples: one": "A training batch has one sample, so the norms have learned as instance "
    "norms. Its own statistics change the outputs by {change}.",
    "last batch of one": "The last training batch has one sample. PyTorch refuses it if a norm "
    "then gets one value per channel. If not, it weighs as much in the statistics as a full batch.",
    "as instances": "If each sample uses its own statistics, {measure} goes from {before} to "
    "{after}.",
    # Other statistics
    "not shared": "Each batch norm runs at one place.",
    "shared": "In one forward pass, {name!r} runs {count} times, but it can store only one set of "
    "statistics.",
    "shared: change": "Against a set for each place, the outputs are off by {change}.",
    "own sets": "With such sets, {measure} goes from {before} to {after}.",
    "little harm": "So here it does little harm.",
    "whether stale": "Whether the stored statistics fit the training data is open.",
    "stale unknown": "Whether the stored statistics fit the training data: they are missing, not "
    "finite, or kept on purpose.",
    "recomputing changes": "With the stored statistics, the outputs differ by {change} from those "
    "with recomputed ones.",
    "recomputing scores": "Recomputing takes {measure} from {before} to {after}.",
    "keep them": "So keep the stored ones: the weights have learned to work with those.",
    "unprepared": "First check that these batches are prepared as in training: what reaches "
    "{name!r} is {ratio:.3g} times as spread out as what it stores. If they are not, the scores "
    "here mislead.",
    "score disputed": "But the accuracy rises. To settle it, check that your score is higher for "
    "better outputs: a loss needs a minus sign.",
    "worst fit": "The worst fit is in {name!r}.",
    "worst fit: foreign": "The first layer that keeps running averages of its own is {name!r}.",
    "low momentum": "Its momentum is only {momentum:g}, so its statistics lag far behind.",
    "not tracking": "It has track_running_stats=False, set after it was made. So it no longer "
    "updates its statistics, and still uses them.",
    "after dropout": "Dropout runs before it, which can be the cause.",
    "stale: harm unknown": "Whether recomputing helps is not known. It does harm if the model was "
    "trained with these norms in evaluation mode.",
    "name them": "If they are not meant to be, call model.eval() and diagnose again, or name them "
    "in the layers of clinic.recomputed.",
    "held: change": "The statistics of {names} seem to be kept on purpose, and recomputing them "
    "changes the outputs by {change}.",
    "tracking instance norm": "That instance norm has track_running_stats=True. So it trains with "
    "each sample's own statistics, and predicts with stored ones.",
    "never updated": "It still stores a mean of 0 and a variance of 1, and training does not "
    "change them.",
    "stores something else": "Recomputing does not close the gap. So what that layer stores is "
    "not what it needs in evaluation mode.",
    "whether shifted": "Whether the validation data is harmfully different is open.",
    "shift unknown": "Whether the validation data is like the training data: there were no "
    "val_batches to use.",
    "alike": "Each norm receives much the same from the validation data as from the training data.",
    "refitting changes": "Fitting {names} to the validation data changes the outputs by {change}.",
    "refitting scores": "It takes {measure} from {before} to {after}.",
    "may be the mix": "Another mix of classes, or chance, could do that and do no harm. To settle "
    "it, pass val_batches with class labels, or score=.",
    "different, not repaired": "So the data is different, and new statistics are no cure. Check "
    "that both loaders prepare their inputs alike.",
    # The three experiments
    "independent": "A sample gets the same output alone as in its batch.",
    "whether independent": "Whether a sample's output depends on the rest of its batch is open.",
    "alone": "Alone, a sample's output differs by {change} from its output in a batch.",
    "in training mode": "In training mode: {names}.",
    "no running statistics": "With no running statistics: {names}.",
    "only for training": "That is right while you train, and wrong when you predict.",
    "may be time": "That is a fault if the batches have their samples along axis 0: the module "
    "then needs batch_first=True. It is none if axis 0 is time.",
    "cannot be cut": "A batch could not be cut into single samples. To settle it, pass batches "
    "whose tensors all have a row for each sample, and a `call` that builds the model's input "
    "from those.",
    "still random": "The outputs are random even with dropout off. Mend that first.",
    "unregistered": "{name!r} is a plain list or dict, so model.eval() does not reach the layers "
    "in it.",
    "calming scores": "With every layer in evaluation mode and using stored statistics, {measure} "
    "goes from {before} to {after}.",
    "repeatable": "Evaluating twice gives the same outputs.",
    "whether repeatable": "Whether evaluating twice gives the same outputs is open.",
    "twice": "Evaluating the same batch twice gives outputs that differ by {change}.",
    "dropout off": "The other tests ran with PyTorch's dropout off.",
    "random in training": "The model is in training mode, where its outputs are random. That is "
    "right while you train. To examine how it predicts, call model.eval() first.",
    "modes agree": "Nothing else sets the two modes apart in a way that does harm.",
    "whether the modes agree": "Whether the two modes agree is open.",
    "outputs unlike": "They return outputs of different forms. To settle it, pass a `call` that "
    "returns the same output in both.",
    "modes differ": "On the same batches, the outputs of the two modes differ by {change}.",
    "modes score": "There, {measure} is {after} in training mode and {before} in evaluation mode.",
    "gap without harm": "So no harm shows. To settle it, read that code and see whether the "
    "difference is meant.",
    "gap or chance": "Its random draws could explain that. To settle it, pass batches with class "
    "labels, or score=.",
    # What no rule could look at
    "no batch norm": "Anything about stored statistics: the model has no layer that keeps them.",
    "no usable batch": "Anything that needs data: every training batch gave NaN or infinity.",
    "idle": "What {names} receive: in evaluation mode they do not run, or do not call "
    "torch.nn.functional.batch_norm.",
    "held": "The statistics of {names} seem to be kept on purpose. `recomputed` changes them only "
    "if they are named in its layers.",
    "only the start": "Whatever follows the first {count} of {loader}. If that data is sorted, "
    "its start is no fair sample: pass a list of batches from all through it.",
}
