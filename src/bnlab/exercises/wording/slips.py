"""What `check` says about each kind of slip in `finding/slips.py`."""

from bnlab.words import Phrases

SLIPS: Phrases = {
    "rival": "Or else it is this, which gives the same numbers.",
    # Arguments and whole steps
    "{argument} ignored: fixed": "In {step}, the result ignores `{argument}`: it is left out, or "
    "a fixed number is used.",
    "{first} and {second} swapped": "In {step}, `{first}` and `{second}` have changed places.",
    "{used} for {term} in {step}": "In {step}, in place of {term} you use {used}.",
    "result passed by": "Your variable `{variable}` already holds the right `{output}`, but what "
    "you return is something else.",
    "momentum reversed": "In {step}, the two weights have changed places. PyTorch and Keras "
    "differ in this.",
    "mask inverted": "In {step}, you keep the padding and drop the words.",
    "mask ignored": "{step} takes no notice of the mask, so the padding counts as words.",
    "sign of gamma lost": "{step} loses the sign of `gamma`.",
    "eps added to {step}": "You add eps to {step}, where it has no place.",
    "factor of {factor} in {step}: large": "{step} is too large, by a factor of {factor}.",
    "factor of {factor} in {step}: small": "{step} is too small, by a factor of {factor}.",
    "extra square in {step}": "Where {step} belongs, you have its square.",
    "extra root in {step}": "Where {step} belongs, you have its root.",
    "extra sum in {step}": "In {step}, you take one sum too many, {way}.",
    "extra mean in {step}": "In {step}, you take one mean too many, {way}.",
    "extra {term} in {step}: *": "{step} is multiplied by {term} once too often.",
    "extra {term} in {step}: /": "{step} is divided by {term} once too often.",
    "extra {term} in {step}: +": "{step} has {term} added to it once too often.",
    "{step} upside down": "{step} is upside down: you have 1 over it.",
    "{step} upside down: fraction": "In {step}, a fraction is upside down.",
    # Signs and operations
    "sign lost in {step}": "{step} has lost its sign: it is never negative.",
    "flipped sign in {step}": "{step} has the wrong sign.",
    "flipped sign in {step}: term": "In {step}, {term} has the wrong sign.",
    "flipped sign in {step}: difference": "In {step}, you subtract the wrong way round.",
    "flipped sign in {step}: minus": "{step} has the wrong sign. Count its minus signs.",
    "{term} left out of {step}": "{step} leaves out {term}.",
    "{term} left out of {step}: or 0": "{step} leaves out {term}, or yours comes out as 0.",
    "comes to 0": "In line {number}, `{part}` is 0, and so is whatever you multiply by it.",
    "{function} left out of {step}": "In {step}, the {function} is left out.",
    "{function} twice in {step}": "You take the {function} of what is already a {function}.",
    "wrong base": "In {step}, your logarithm has base {base}.",
    "wrong operation in {step}: * for +": "In {step}, you multiply by {term}, but it is a term of "
    "a sum.",
    "wrong operation in {step}: / for +": "In {step}, you divide by {term}, but it is a term of a "
    "sum.",
    "wrong operation in {step}: * for /": "In {step}, you multiply by {term}: that is upside down.",
    "wrong operation in {step}: / for *": "In {step}, you divide by {term}: that is upside down.",
    "wrong operation in {step}: - for /": "In {step}, you subtract {term}, but it is a factor.",
    "wrong operation in {step}: + for *": "In {step}, you add {first} and {second}, but they are "
    "factors.",
    "factor repeated in {step}": "In {step}, {term} comes in twice.",
    # Brackets
    "wrong order in {step}": "In {step}, {factor} also scales {term}, and should not.",
    "brackets in {step}: short factor": "In {step}, {factor} applies only to {term}, and not to "
    "the whole sum or difference.",
    "brackets in {step}: divisor": "In {step}, you divide by only the first part of the divisor. "
    "The rest stands outside the fraction.",
    "brackets in {step}: divisor times": "In {step}, a part of the divisor multiplies, where it "
    "should divide.",
    "brackets in {step}: inside": "In {step}, {factor} has slipped inside {term}.",
    "brackets in {step}: wide power": "In {step}, the power takes in {term} too.",
    "brackets in {step}: short power": "In {step}, the power applies only to {term}.",
    "brackets in {step}: tanh": "In {step}, the power is inside the tanh.",
    "brackets in {step}: root": "In {step}, only eps is under the root.",
    # Powers and roots
    "power left out of {step}": "In {step}, {term} is not raised to a power.",
    "wrong power in {step}": "In {step}, {term} ends up with the wrong power: {power:g}.",
    "* for ** in {step}": "In {step}, you multiply by the exponent. A power is written with two "
    "stars.",
    "absolute value in {step}": "In {step}, you take absolute values in place of a power.",
    "variance for standard deviation": "In {step}, no root is taken, so a variance stands where a "
    "standard deviation belongs.",
    "half for a root": "In {step}, you halve in place of taking a root. Python reads `**1/2` as "
    "`(**1) / 2`.",
    "square for a root": "In {step}, you square in place of a root.",
    "variance squared": "In {step}, you square {term}, but it is already a square.",
    "root taken twice": "In {step}, what you put under the root is already a standard deviation.",
    "root of each term": "In {step}, each term has its own root.",
    "root of each term: before the average": "In {step}, you take the root of each term, and only "
    "then the average.",
    "reciprocal of each term": "In {step}, you take 1 over each term of a sum. That is not 1 over "
    "the sum.",
    "eps outside the root": "You add eps outside the square root, to the standard deviation. That "
    "is close when the variance is large, and far off when it is small.",
    "eps outside the root: after dividing": "You add eps outside the root, and only after "
    "dividing.",
    "eps squared": "In {step}, eps is squared.",
    "eps added twice": "In {step}, eps is added twice.",
    "eps as a floor": "In {step}, eps is a floor, and is not added.",
    # Sums and averages
    "no axis in {step}": "In {step}, you work {way}.",
    "wrong axis in {step}": "In {step}, you work {way}.",
    "no axis in {step}: throughout": "Your sums and averages run {way}.",
    "wrong axis in {step}: throughout": "Your sums and averages run {way}.",
    "sum left out of {step}": "In {step}, no sum is taken: each entry stays on its own.",
    "sum left out of {step}: count kept": "In {step}, you divide by the count, but the terms "
    "are never added up.",
    "average left out of {step}": "In {step}, no average is taken: each entry stays on its own.",
    "mean for sum in {step}": "In {step}, you average where the terms should add up, so it comes "
    "out too small.",
    "sum for mean in {step}": "In {step}, you have a sum where an average belongs, so it comes "
    "out too large.",
    "median in {step}": "In {step}, you take the median.",
    "largest value in {step}": "In {step}, you take the largest value.",
    "last term only in {step}": "In {step}, only the last term counts.",
    "total never reset in {step}": "In {step}, each total goes on from the one before.",
    "square outside {step}": "In {step}, {total} is taken before the values have been squared.",
    "product outside {total} in {step}": "In {step}, you take {total} before you multiply, and "
    "not after.",
    "product outside {total} in {step}: both": "In {step}, you take {total} of each factor "
    "before you multiply, or you pair every value of one with every value of the other.",
    "standard deviation for variance": "In place of {step}, you have a standard deviation.",
    "variances of the parts in {step}": "In {step}, you average the variances of the parts. Each "
    "is measured from its own mean, so the gaps between those means are lost.",
    "mean not squared": "In {step}, the mean is not squared.",
    # Counts
    "m-1 in {step}": "In {step}, you count one less than the number of values.",
    "m-1 in {step}: ddof": "In {step}, you count one less than the number of values, as pandas and "
    "`ddof=1` do.",
    "m+1 in {step}": "In {step}, you count one more than the number of values.",
    "wrong count in {step}": "In {step}, you divide by the wrong count. Which values does the "
    "equation count?",
    "biased running variance": "In {step}, you use the batch's variance as it is, which runs too "
    "small on average.",
    "extra correction": "In {step}, a factor m / (m − 1) reaches `{argument}`, which needs none.",
    "wrong correction: upside down": "In {step}, the correction is upside down.",
    "wrong correction: twice": "In {step}, the correction is applied twice. `ddof=1` already "
    "includes it.",
    "wrong correction: features": "In {step}, the correction counts the features, not the samples.",
    "wrong correction: no numerator": "In {step}, the correction has lost its numerator.",
    "wrong correction: off by one": "In {step}, the correction has a count that is off by one.",
    "wrong correction: sign": "In {step}, the correction has a flipped sign.",
}
