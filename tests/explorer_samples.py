"""Every explorer, with invented arguments where it needs some, and ways to read its SVG."""

import re
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.transforms import Bbox

from bnlab import datasets, experiments, explorers, nn
from bnlab.figures.text import width


def recordings():
    values = np.random.default_rng(0).normal(size=(3, 50, 4)) + np.arange(3)[:, None, None]
    steps = np.array([0, 10, 20])
    return {
        None: experiments.Recording(steps[:2], values[:2], diverged_at=15),
        "batch": experiments.Recording(steps, -values),
    }


def reading(level):
    return experiments.Reading(
        0.5 + level / 10, np.full(16, level / 4), np.arange(3) * level, np.ones(3)
    )


def trained(size):
    layer = nn.BatchNorm(3)
    layer.gamma.value, layer.running_var = np.array([-1, 2, size]), np.array([0, 1, size**2])
    return layer


def blobs():
    """Three classes that are quick to learn."""
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=170)
    x = rng.normal(size=(170, 6)) + 2 * np.eye(3, 6)[labels]
    return datasets.Dataset(x[:130], labels[:130], x[130:], labels[130:])


ARGUMENTS = {
    "three_paths": lambda: (np.array([1.0, 3, 3, 9]), 1.5, np.array([0.5, -0.9, -1.8, 2])),
    "step_by_step": lambda: ([1, 3, 3, 9], 1.5, 0.5, [0.5, -0.9, -1.8, -1.9]),
    "pick_a_cell": lambda: (datasets.coffee(),),
    "change_a_cell": lambda: (datasets.coffee(),),
    "noisy_inputs": lambda: (
        {level: (reading(level), reading(-level / 9)) for level in (1, 2, 3)},
    ),
    "through_the_layers": lambda: ({"first": trained(1), "$second": trained(50)},),
    "playground": lambda: (blobs(),),
    "replay": lambda: (recordings(),),
}

TABLES = {
    "pressure": pd.DataFrame(
        {
            "hPa": [1012.4, 1013.2, 1012.9, 1013.4, 1012.6],
            "rain": [0.011, 0.012, 0.013, 0.014, 0.012],
        }
    ),
    "tiny": pd.DataFrame(
        {"a": [1e-4, 3e-4, 3e-4, 9e-4], "b": [-2e-12, 1e-12, 0, 5e-12], "same": 0.1}
    ),
    "altitudes": pd.DataFrame(
        {"metres": [2075, 1700, 1950, 1300, 190164, 1635], "score": range(6)}
    ),
    "countries": pd.DataFrame(
        np.random.default_rng(0).normal(size=(9, 8)) * 10.0 ** np.arange(-6, 18, 3),
        [
            "🇰🇷 South Korea",
            "The United Kingdom of Great Britain and Northern Ireland, all of it",
            "ประเทศไทย",
            "W" * 60,
            "<b>&",
            "two\nlines",
            *"abc",
        ],
        [
            "population",
            "gross_domestic_product_per_person",
            "산미와 단맛의 균형 점수",
            "x" * 70,
            "$a$",
            *"fgh",
        ],
    ),
    "one": pd.DataFrame([[5]]),
}
NAMES = sorted(set(explorers.__all__) - {"Explorer"})
WITH_TABLES = [f"{name} {table}" for name in ("pick_a_cell", "change_a_cell") for table in TABLES]
each_explorer = pytest.mark.parametrize("name", NAMES + WITH_TABLES)


def make(name):
    name, _, table = name.partition(" ")
    return getattr(explorers, name)(*([TABLES[table]] if table else ARGUMENTS.get(name, tuple)()))


def corners(explorer):
    """The states in which every control is at one of its ends. Deep networks take too long."""
    ends = [{c.values[0], c.values[-1]} for c in explorer.controls.values()]
    if "depth" in explorer.controls:
        ends[0] = {2}
    return [dict(zip(explorer.controls, values, strict=True)) for values in product(*ends)]


def texts(svg):
    return [e.text for e in ElementTree.fromstring(svg).findall(".//{*}text") if e.text.strip()]


def text_boxes(picture):
    """Each text with the box around its letters."""
    for text in ElementTree.fromstring(picture).findall(".//{*}text"):
        size = float(re.search(r"font-size: ([\d.]+)", text.get("style"))[1])
        length = width(text.text.strip(), size, text.get("font-weight") == "bold")
        x, y = float(text.get("x")), float(text.get("y"))
        x -= length * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        box = Bbox.from_extents(x, y - 0.75 * size, x + length, y + 0.18 * size)
        if text.get("transform"):  # turned upright, around its start
            box = Bbox.from_extents(x - 0.75 * size, y - length, x + 0.18 * size, y)
        if length:
            yield text.text, box
