"""The data that comes with the package."""

from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np

from bnlab.datasets.dataset import Dataset
from bnlab.words import say

if TYPE_CHECKING:
    import pandas as pd


def coffee() -> "pd.DataFrame":
    """Four beans scored from 1 to 9. The scores are invented, so that hand arithmetic is easy.

    >>> from bnlab import datasets
    >>> datasets.coffee().loc["Brazil"].tolist()
    [3, 4, 5]
    """
    import pandas as pd

    scores = {
        say("Brazil"): [3, 4, 5],
        say("Colombia"): [7, 8, 3],
        say("Ethiopia"): [9, 8, 1],
        say("Sumatra"): [1, 4, 7],
    }
    attributes = [say("acidity"), say("sweetness"), say("body")]
    return pd.DataFrame.from_dict(scores, "index", columns=attributes)


def mnist() -> Dataset:
    """5,000 of MNIST's handwritten digits: 4,000 to train on, and 1,000 to validate.

    Each row is 784 float32 pixels between 0 and 1. MNIST is by LeCun, Cortes and Burges;
    `digits.md`, beside this file, gives its licence and says how these digits were chosen.

    >>> from bnlab import datasets
    >>> datasets.mnist()
    Dataset(x_train: (4000, 784), x_val: (1000, 784))
    """
    with files("bnlab.datasets").joinpath("digits.npz").open("rb") as file, np.load(file) as saved:
        x_train, x_val = (saved[name] / np.float32(255) for name in ("x_train", "x_val"))
        return Dataset(x_train, saved["y_train"], x_val, saved["y_val"])
