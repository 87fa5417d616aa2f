"""Batch norm for padded sequences, with statistics that skip the padding."""

from __future__ import annotations  # or `help` would spell out all that an ArrayLike can be

import numpy as np
from numpy.typing import ArrayLike

from bnlab.inputs import Array
from bnlab.inputs.arrays import as_numbers, as_upstream, require_finite
from bnlab.norms.core import Parameter
from bnlab.norms.family import batch_norm
from bnlab.words import say


class MaskedNormalized:
    """Like the result of `batch_norm`. At padded positions, `y`, `x_hat` and dE/dx are 0."""

    def __init__(
        self, x: Array, mask: Array, gamma: Parameter, beta: Parameter, eps: float
    ) -> None:
        self._mask = mask
        self._real = batch_norm(self._unpad(x, "x"), gamma, beta, eps=eps)
        self.y, self.x_hat = self._pad(self._real.y), self._pad(self._real.x_hat)
        self.mean, self.var = self._real.mean, self._real.var

    def backward(self, dy: ArrayLike) -> tuple[Array, Array, Array]:
        """Given dE/dy, return dE/dx, dE/dgamma and dE/dbeta."""
        dy = as_upstream(dy, self.y.shape)
        dx, dgamma, dbeta = self._real.backward(self._unpad(dy, "dy"))
        return self._pad(dx), dgamma, dbeta

    def _unpad(self, padded: Array, name: str) -> Array:
        """Gather the real tokens into one (m, D) table."""
        require_finite(np.where(self._mask[..., None], padded, 0), name)
        rows: Array = padded[self._mask]
        return rows

    def _pad(self, rows: Array) -> Array:
        padded = np.zeros((*self._mask.shape, rows.shape[1]), rows.dtype)
        padded[self._mask] = rows
        return padded


def masked_batch_norm(
    x: ArrayLike,
    mask: ArrayLike,
    gamma: Parameter = None,
    beta: Parameter = None,
    *,
    eps: float = 1e-5,
) -> MaskedNormalized:
    """Normalize each feature of (N, T, D) sequences over the positions where `mask` is true.

    `mask` has shape (N, T): true or 1 at real tokens, false or 0 at padding.

    >>> import bnlab
    >>> bnlab.masked_batch_norm([[[1], [3], [99]]], mask=[[1, 1, 0]]).y.round(2)
    array([[[-1.], [ 1.], [ 0.]]])
    """
    x, mask = as_numbers(x, "x"), np.asarray(mask)
    if x.ndim != 3 or mask.shape != x.shape[:2]:
        raise ValueError(
            say(
                "x must have shape (N, T, D) and mask (N, T), not {shape} and {mask_shape}.",
                shape=x.shape,
                mask_shape=mask.shape,
            )
        )
    if not np.isin(mask, (0, 1)).all():
        raise ValueError(
            say("mask must hold only true or 1 (a real token) and false or 0 (padding).")
        )
    if not mask.any():
        raise ValueError(
            say("mask marks every position as padding, so there is nothing to normalize.")
        )
    return MaskedNormalized(x, mask.astype(bool), gamma, beta, eps)
