"""Run the example in a docstring, with the names that the lessons import."""

import doctest
import struct

import numpy as np

import bnlab
from bnlab import clinic, datasets, experiments, explorers, figures, gradcheck, nn, textbook
from bnlab.claims import claim
from bnlab.exercises import check

MODULES = clinic, datasets, experiments, explorers, figures, nn, textbook
NAMES = {module.__name__.removeprefix("bnlab."): module for module in MODULES}
NAMES |= {"np": np, "bnlab": bnlab, "claim": claim, "check": check}
NAMES |= {name: getattr(gradcheck, name) for name in ("numerical_gradient", "check_gradient")}


def write_files(folder):
    """Those that the examples read. Their numbers are invented."""
    (folder / "beans.csv").write_text("bean;acidity\nBrazil;3,5")
    (folder / "my_images").mkdir()
    for part in ("train", "t10k"):
        images = struct.pack(">4I", 0x803, 1, 28, 28) + bytes(784)
        (folder / "my_images" / f"{part}-images-idx3-ubyte").write_bytes(images)
        labels = struct.pack(">2I", 0x801, 1) + bytes(1)
        (folder / "my_images" / f"{part}-labels-idx1-ubyte").write_bytes(labels)


def run_example(thing, names):
    """Fail unless `thing` has an example that gives what it says. Return the names that it set."""
    example = doctest.DocTestParser().get_doctest(thing.__doc__, names, thing.__name__, None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    result = runner.run(example, clear_globs=False)
    assert result.attempted > 0, f"{thing.__name__} has no example."
    assert result.failed == 0
    return example.globs
