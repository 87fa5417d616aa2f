"""The math of the course: five normalizations in NumPy, each with its backward pass."""

from bnlab.inputs import NotFiniteError
from bnlab.norms.core import Normalized
from bnlab.norms.family import batch_norm, group_norm, instance_norm, layer_norm, rms_norm
from bnlab.norms.masked import masked_batch_norm
from bnlab.words import set_language

__all__ = [
    "Normalized",
    "NotFiniteError",
    "batch_norm",
    "group_norm",
    "instance_norm",
    "layer_norm",
    "masked_batch_norm",
    "rms_norm",
    "set_language",
]
