"""A method is a value of `norm=`, such as "batch". A pair, ("batch", "frozen"), is a variant."""

from bnlab.words import Phrases, say

NAMES: Phrases = {
    None: "no norm",
    "batch": "batch norm",
    "layer": "layer norm",
    "group": "group norm",
    "instance": "instance norm",
    "rms": "RMS norm",
    "dynamic_tanh": "dynamic tanh",
}


def method_of(label: object) -> tuple[object, ...]:
    """(method,) or (method, variant). Any other label is the user's own, and gives ()."""
    parts = label if isinstance(label, tuple) and len(label) == 2 else (label,)
    return parts if parts[0] in NAMES else ()


def method_name(label: object) -> str:
    """What tables and legends call it."""
    match label:
        case (str() | None as method, variant):
            return say("{method}, {variant}", method=method_name(method), variant=variant)
    return say(NAMES[label]) if label in NAMES else str(label)
