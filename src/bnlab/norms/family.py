"""Five norms. They differ in which numbers share a mean and a variance; `core.py` does the rest."""

from __future__ import annotations  # or `help` would spell out all that an ArrayLike can be

from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike

from bnlab.inputs import Axes
from bnlab.inputs.batch import Batch
from bnlab.inputs.settings import require_groups
from bnlab.norms.core import Layout, Normalized, Parameter
from bnlab.words import say


def batch_norm(
    x: ArrayLike, gamma: Parameter = None, beta: Parameter = None, *, eps: float = 1e-5
) -> Normalized:
    """Normalize each channel of an (N, C, ...) array across the batch and all positions.

    A table of shape (m, D) has D channels. A flat list is m samples of one channel. Like every norm
    here, it returns a `Normalized`, with `y`, `x_hat`, `mean`, `var` and `backward`.

    >>> import bnlab
    >>> bnlab.batch_norm([1, 3, 3, 9], gamma=6, beta=10).y.round(2)
    array([ 4.,  8.,  8., 20.])
    """
    batch = Batch(x, "batch_norm", needs="(N, C, ...)", least_axes=1)
    shape = batch.shape if batch.ndim > 1 else (*batch.shape, 1)  # a flat list is one column
    shared = tuple(axis for axis in range(len(shape)) if axis != 1)  # for a table, just axis 0
    layout = Layout(shape, shared, features=(1,), gamma_shape=(shape[1],))
    return Normalized(batch, layout, gamma, beta, eps)


def layer_norm(
    x: ArrayLike,
    gamma: Parameter = None,
    beta: Parameter = None,
    *,
    axis: int | Axes = -1,
    eps: float = 1e-5,
) -> Normalized:
    """Normalize each sample across its own features, which lie along `axis`.

    >>> import bnlab
    >>> bnlab.layer_norm([[1, 3], [50, 10]]).y.round(2)
    array([[-1.,  1.], [ 1., -1.]])
    """
    batch = Batch(x, "layer_norm", needs="(..., D)", least_axes=1)
    return Normalized(batch, _across_features(batch, axis), gamma, beta, eps)


def rms_norm(
    x: ArrayLike, gamma: Parameter = None, *, axis: int | Axes = -1, eps: float = 1e-5
) -> Normalized:
    """Layer norm without centring or beta: `mean` is 0 and `var` is the mean square.

    >>> import bnlab
    >>> bnlab.rms_norm([1, 7]).y.round(2)
    array([0.2, 1.4])
    """
    batch = Batch(x, "rms_norm", needs="(..., D)", least_axes=1)
    return Normalized(batch, _across_features(batch, axis), gamma, None, eps, center=False)


def group_norm(
    x: ArrayLike, groups: int, gamma: Parameter = None, beta: Parameter = None, *, eps: float = 1e-5
) -> Normalized:
    """Split each sample's channels into `groups` runs, and normalize each run as a whole.

    >>> import bnlab
    >>> bnlab.group_norm([[1, 3, 50, 10]], groups=2).mean
    array([[ 2., 30.]])
    """
    batch = Batch(x, "group_norm", needs="(N, C, ...)", least_axes=2)
    return Normalized(batch, _in_groups(batch, groups), gamma, beta, eps)


def instance_norm(
    x: ArrayLike, gamma: Parameter = None, beta: Parameter = None, *, eps: float = 1e-5
) -> Normalized:
    """Normalize each channel of each sample across its positions: one group per channel.

    >>> import bnlab
    >>> bnlab.instance_norm([[[1, 3], [50, 10]]]).mean
    array([[ 2., 30.]])
    """
    batch = Batch(x, "instance_norm", needs="(N, C, positions, ...)", least_axes=3)
    return Normalized(batch, _in_groups(batch, batch.shape[1]), gamma, beta, eps)


def _across_features(batch: Batch, axis: int | Axes) -> Layout:
    axes = tuple(sorted(normalize_axis_tuple(axis, batch.ndim)))
    if not axes:
        raise ValueError(say("axis must name at least one axis to normalize over."))
    gamma_shape = tuple(batch.shape[axis] for axis in axes)
    return Layout(batch.shape, shared=axes, features=axes, gamma_shape=gamma_shape)


def _in_groups(batch: Batch, groups: int) -> Layout:
    samples, channels = batch.shape[:2]
    require_groups(groups, channels)
    shape = (samples, groups, channels // groups, -1)  # the last axis holds all the positions
    return Layout(shape, shared=(2, 3), features=(1, 2), gamma_shape=(channels,))
