"""The prediction and the hand calculation of each lesson. The lessons hold their words."""

from bnlab.exercises.exercise import Mistake, Question

TASKS = [
    Question(
        "dead_unit",
        "b",
        [
            Mistake(
                "a dead unit recovers",
                "A parameter moves only if its slope is not 0. What is `dz` here?",
                "a",
            ),
            Mistake("only the bias learns", "`db` comes from `dz` too. What is `dz` here?", "c"),
        ],
        part="backward",
    ),
    Question(
        "error_after_a_step",
        0.16,
        [
            Mistake("error before the step", "That is the error before the step.", 4),
            Mistake("miss not squared", "That is the miss. What does (P.1) do to it?", 0.4),
            Mistake(
                "step along the slope",
                "Your step made the error larger. See the sign in (P.3).",
                12.96,
            ),
            Mistake("factor missing in the slope", "Your slope is half of what (P.2) gives.", 1.44),
        ],
        part="P.3",
    ),
    Question(
        "shift_and_flip",
        "c",
        [
            Mistake("a negative factor cancels", "Can a standard deviation be negative?", "a"),
            Mistake("a shift gets through", "What does adding 100 do to the mean?", "b"),
            Mistake(
                "a factor gets through", "The deviations double. What happens to the divisor?", "d"
            ),
        ],
        part="1.3",
    ),
    Question(
        "standardized_eight",
        1.5,
        [
            Mistake(
                "divided by the variance",
                "You divided by the variance. See the root in (1.3).",
                0.75,
            ),
            Mistake("divided by m − 1", "Your variance divides by m − 1. See (1.2).", 1.3416),
            Mistake("not divided", "That is the deviation. One step is left.", 3),
        ],
        part="1.2",
    ),
    Question(
        "counting_parameters",
        "a",
        [
            Mistake(
                "a mean per sample",
                "Does batch norm average along the rows, or down the columns?",
                "b",
            ),
            Mistake("one pair per layer", "Do all the features share one γ?", "c"),
        ],
        part="pairs",
    ),
    Question(
        "shift_for_all_five",
        3,
        [
            Mistake("γ left out", "The lowest sample is multiplied by γ before β is added.", 1.5),
            Mistake("added to the old β", "That is how far β must rise. Where does it end up?", 5),
            Mistake("flipped sign", "Should the lowest sample go up, or down?", -3),
        ],
        part="2.1",
    ),
    Question(
        "straight_gradient",
        "c",
        [
            Mistake(
                "only the direct path",
                "That is the direct path alone. What do the other two remove?",
                "a",
            ),
            Mistake(
                "no variance path",
                "The mean path removes the 5. What does the variance path remove?",
                "b",
            ),
        ],
        part="3.7",
    ),
    Question(
        "first_input_gradient",
        6,
        [
            Mistake(
                "only the direct path", "That is the direct path alone. (3.7) has three terms.", 12
            ),
            Mistake("no variance path", "The last term of (3.7) is missing, or the middle one.", 9),
            Mistake("not divided by s", "That is the bracket. What stands before it in (3.7)?", 18),
        ],
        part="3.7",
    ),
    Question(
        "generous_taster",
        "b",
        [
            Mistake(
                "rows and columns swapped", 'Is "all the sweetness scores" a row, or a column?', "a"
            ),
            Mistake(
                "a norm removes any shift",
                "A shift cancels only if all that share a mean get it.",
                "c",
            ),
        ],
        part="4.1",
    ),
    Question(
        "two_beans",
        1.2247,
        [
            Mistake(
                "batch norm for layer norm",
                "That is batch norm's result. Layer norm works along the row.",
                -1,
            ),
            Mistake("divided by D − 1", "Your variance divides by D − 1. See (4.2).", 1),
            Mistake(
                "divided by the variance",
                "You divided by the variance. See the root in (4.3).",
                0.5,
            ),
        ],
        part="4.3",
    ),
    Question(
        "three_steps",
        "c",
        [
            Mistake(
                "running statistics are exact",
                "How far has the running mean come, after three steps?",
                "a",
            ),
            Mistake(
                "running mean for the gap",
                "That is the running mean. What is subtracted from what in (5.4)?",
                "b",
            ),
            Mistake(
                "training uses running statistics", "Which mean does training mode subtract?", "d"
            ),
        ],
        part="5.2",
    ),
    Question(
        "folded_bias",
        -2,
        [
            Mistake("mean not scaled", "The running mean is multiplied by a too. See (5.5).", -5),
            Mistake(
                "divided by the variance",
                "Your a divides by the variance. See the root in (5.5).",
                0.25,
            ),
            Mistake("flipped sign", "The running mean is subtracted. See (5.5).", 4),
        ],
        part="5.5",
    ),
    Question(
        "blog_post",
        "b",
        [
            Mistake("one rate for both", "Did the plain network get a rate that suits it?", "a"),
            Mistake("one seed is enough", "How many runs did the post make?", "c"),
        ],
        part="fair",
    ),
    Question(
        "loss_of_guessing",
        2.3026,
        [
            Mistake("logarithm to base 10", "(6.1) uses the natural logarithm.", 1),
            Mistake("flipped sign", "See the sign in (6.1).", -2.3026),
            Mistake("no logarithm", "That is the probability. One step is left.", 0.1),
        ],
        part="6.1",
    ),
    Question(
        "weight_decay",
        "a",
        [
            Mistake(
                "short weights learn slowly",
                "Is the length of w above the line in (7.3), or below it?",
                "b",
            ),
            Mistake(
                "only the output counts", "The output stays the same. Does the next step?", "c"
            ),
        ],
        part="7.3",
    ),
    Question(
        "rate_factor",
        0.5,
        [
            Mistake("length not squared", "(7.3) has the square of the length.", 0.7071),
            Mistake("upside down", "Does a longer w learn faster, or more slowly?", 2),
        ],
        part="7.3",
    ),
    Question(
        "video_frames",
        "c",
        [
            Mistake("taken for stale statistics", "Would recomputing then barely help?", "a"),
            Mistake("taken for a small batch", "64 values are plenty. What are they like?", "b"),
        ],
        part="sorted",
    ),
    Question(
        "variance_of_both",
        10,
        [
            Mistake(
                "variances averaged",
                "That is what they get. Take the deviations from the mean of all four.",
                1,
            ),
            Mistake("divided by m − 1", "Your variance divides by m − 1. See (1.2).", 13.3333),
        ],
        part="1.2",
    ),
    Question(
        "day_or_night",
        "c",
        [
            Mistake(
                "batch norm removes brightness",
                "In a mixed batch, does a dark image stay darker than the rest?",
                "a",
            ),
            Mistake(
                "layer norm removes colour",
                "That removes the brightness. Another removes the colour too.",
                "b",
            ),
        ],
        part="9.1",
    ),
    Question(
        "values_per_group",
        1600,
        [
            Mistake(
                "groups for channels", "2 is the number of groups. How many channels has each?", 200
            ),
            Mistake("group spans the batch", "Does group norm look at other samples?", 12800),
            Mistake("pixels left out", "Each channel of the group has 10 × 10 pixels.", 16),
        ],
        part="9.1",
    ),
    Question(
        "two_features",
        "b",
        [
            Mistake(
                "only the first rule",
                "That obeys the first rule of (10.1). What does the second leave of it?",
                "a",
            ),
            Mistake(
                "only the second rule",
                "That obeys the second rule of (10.1). What does the first leave of it?",
                "c",
            ),
        ],
        part="10.1",
    ),
    Question(
        "pre_norm_block",
        3,
        [
            Mistake(
                "post-norm for pre-norm", "You normalized the sum. Where is the norm in (10.3)?", 1
            ),
            Mistake("no shortcut", "That is the branch alone. See (10.3).", 4),
        ],
        part="10.3",
    ),
    Question(
        "channels_first",
        "c",
        [
            Mistake("wrong layout is refused", "Can Keras know which axis you meant?", "a"),
            Mistake("channels on axis 1", "That is PyTorch's axis. Which does Keras take?", "b"),
        ],
        part="channel",
    ),
    Question(
        "variance_ratio",
        1.25,
        [
            Mistake("upside down", "Which of the two multiplies by m / (m − 1)?", 0.8),
            Mistake("no correction", "(5.3) and (11.1) differ in one factor.", 1),
        ],
        part="11.1",
    ),
    Question(
        "dead_channel",
        "b",
        [
            Mistake("β left out", "What is added last in (5.4)?", "a"),
            Mistake("ReLU left out", "What does ReLU make of a negative β?", "c"),
        ],
        part="5.4",
    ),
    Question(
        "numbers_after_folding",
        9472,
        [
            Mistake("no folded bias", "Folding leaves one new array. See (5.5).", 9408),
            Mistake("before folding", "That is the count before folding.", 9664),
        ],
        part="5.5",
    ),
    Question(
        "gemma_in_llama",
        "a",
        [
            Mistake("forms swapped", "Whose `weight` starts at 0?", "b"),
            Mistake("weight means the same", "Compare (13.3) with (9.2).", "c"),
        ],
        part="13.3",
    ),
    Question(
        "merged_variance",
        3.75,
        [
            Mistake(
                "gaps between means left out",
                "The two means differ, and that adds variance. See (13.8).",
                0.75,
            ),
            Mistake("counts left out", "One device has three times as many samples.", 4.5),
        ],
        part="13.8",
    ),
    Question(
        "clinic_in_training",
        "b",
        [
            Mistake(
                "the clinic switches the mode",
                "The clinic leaves the mode as it is. Which experiment then fails?",
                "a",
            ),
            Mistake(
                "training mode is a fault", "Should a norm use the batch while it trains?", "c"
            ),
        ],
        part="experiments",
    ),
    Question(
        "output_change",
        0.5,
        [
            Mistake("divided by the variance", "(14.1) divides by the standard deviation.", 0.25),
            Mistake("divided by m − 1", "The standard deviation divides by the count.", 0.3536),
            Mistake("percent for share", "Give it as a share, or add the sign %.", 50),
        ],
        part="14.1",
    ),
]
