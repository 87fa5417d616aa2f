"""Write numbers with the digits that tell them apart, and no more."""

import math

import numpy as np

from bnlab.inputs import Array

MOST_DIGITS = 16  # float64 holds no more
FEWEST_DECIMALS = -308  # and no larger power of ten


def decimals_for(values: Array) -> int:
    """The decimals that show a hundredth of the values' range. Wide ranges give fewer than 0."""
    half_range = values.max() / 2 - values.min() / 2
    half_range = half_range or np.abs(values).max() / 1000 or 0.5
    return math.ceil(2 - math.log10(half_range) - math.log10(2) - 1e-9)


def written(values: Array, decimals: int) -> list[str]:
    """The values with one number of decimals, less any zeros that all of them would end in."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    power = math.floor(math.log10(largest)) if largest else 0
    scientific = decimals > 10 or decimals < -5 or power >= MOST_DIGITS
    if scientific:  # what is too small to show in that many decimals is 0, as it would be anyway
        values = np.where(np.abs(values) < 0.5 * 10.0**-decimals, 0, values)
    style = "e" if scientific else "f"
    places = max(0, min(decimals + power, MOST_DIGITS) if scientific else decimals)

    def write(places: int) -> list[str]:
        return ["0" if scientific and not v else f"{v:z.{places}{style}}" for v in values]

    full = list(map(float, write(places)))
    shortest = next((p for p in range(places) if list(map(float, write(p))) == full), places)
    return [text.replace("-", "−") for text in write(shortest)]


def number(value: float, decimals: int = 2) -> str:
    """One number, without zeros at the end of its decimals."""
    return written(np.array([float(value)]), decimals)[0]


def significant(value: float, digits: int, decimals: int = FEWEST_DECIMALS) -> str:
    """One number with that many digits from its first that is not 0, or `decimals` if more."""
    power = math.floor(math.log10(abs(value))) if value and math.isfinite(value) else 0
    return number(value, max(digits - 1 - power, decimals))


def read(text: str) -> float:
    """The number that a reader sees in `text`."""
    return float(text.replace("−", "-"))
