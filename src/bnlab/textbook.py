"""Batch and layer norm on (m, D) arrays, one line per equation of the lessons.

Read this beside the derivations. It checks no input and takes no care over rounding;
`bnlab.batch_norm` and `bnlab.layer_norm` do both. A name such as `dvar` is short for dE/dvar.
"""

from typing import NamedTuple

import numpy as np

from bnlab.inputs import Array


class Forward(NamedTuple):
    """Every node of the forward pass."""

    mu: Array
    var: Array
    x_hat: Array
    y: Array


class Backward(NamedTuple):
    """The gradient of the error at every node."""

    dbeta: Array
    dgamma: Array
    dx_hat: Array
    dvar: Array
    dmu: Array
    direct_path: Array
    variance_path: Array
    mean_path: Array
    dx: Array


def batch_norm_forward(x: Array, gamma: Array, beta: Array, eps: float) -> Forward:
    """Normalize each column of x: lessons 01 and 02.

    >>> import numpy as np; from bnlab import textbook
    >>> textbook.batch_norm_forward(np.array([1, 3, 3, 9]), gamma=6, beta=10, eps=0).y
    array([ 4.,  8.,  8., 20.])
    """
    m = len(x)
    mu = x.sum(axis=0) / m  # (1.1)
    var = ((x - mu) ** 2).sum(axis=0) / m  # (1.2)
    x_hat = (x - mu) / np.sqrt(var + eps)  # (1.3)
    y = gamma * x_hat + beta  # (2.1)
    return Forward(mu, var, x_hat, y)


def batch_norm_backward(dy: Array, x: Array, gamma: Array, eps: float) -> Backward:
    """Walk the graph of batch norm backwards, node by node: lesson 03.

    >>> import numpy as np; from bnlab import textbook
    >>> dy, x = np.array([[0, 0, 0, 12], [1, 3, 3, 9]])
    >>> textbook.batch_norm_backward(dy, x, gamma=1, eps=0).mean_path
    array([-1., -1., -1., -1.])
    """
    m = len(x)
    mu, var, x_hat, _ = batch_norm_forward(x, gamma, np.zeros_like(gamma), eps)
    s = np.sqrt(var + eps)

    dbeta = dy.sum(axis=0)  # (3.1)
    dgamma = (dy * x_hat).sum(axis=0)  # (3.2)
    dx_hat = dy * gamma  # (3.3)
    dvar = (dx_hat * (x - mu)).sum(axis=0) * -0.5 / s**3  # (3.4)
    dmu = -dx_hat.sum(axis=0) / s + dvar * -2 / m * (x - mu).sum(axis=0)  # (3.5)

    direct_path = dx_hat / s
    variance_path = dvar * 2 * (x - mu) / m
    mean_path = dmu * np.ones_like(x) / m
    dx = direct_path + variance_path + mean_path  # (3.6)
    return Backward(dbeta, dgamma, dx_hat, dvar, dmu, direct_path, variance_path, mean_path, dx)


def layer_norm_forward(x: Array, gamma: Array, beta: Array, eps: float) -> Forward:
    """Normalize each row of x: lesson 04. `mu` and `var` are columns, of shape (m, 1).

    >>> import numpy as np; from bnlab import textbook
    >>> textbook.layer_norm_forward(np.array([[1, 3, 3, 9]]), gamma=6, beta=10, eps=0).y
    array([[ 4.,  8.,  8., 20.]])
    """
    D = x.shape[1]
    mu = x.sum(axis=1, keepdims=True) / D  # (4.1)
    var = ((x - mu) ** 2).sum(axis=1, keepdims=True) / D  # (4.2)
    x_hat = (x - mu) / np.sqrt(var + eps)  # (4.3)
    y = gamma * x_hat + beta  # (4.4)
    return Forward(mu, var, x_hat, y)


def layer_norm_backward(dy: Array, x: Array, gamma: Array, eps: float) -> Backward:
    """Lesson 03's steps along the other axis. Gamma and beta still belong to the columns.

    >>> import numpy as np; from bnlab import textbook
    >>> dy, x = np.array([[[0, 0, 0, 12]], [[1, 3, 3, 9]]])
    >>> textbook.layer_norm_backward(dy, x, gamma=1, eps=0).mean_path
    array([[-1., -1., -1., -1.]])
    """
    D = x.shape[1]
    mu, var, x_hat, _ = layer_norm_forward(x, gamma, np.zeros_like(gamma), eps)
    s = np.sqrt(var + eps)

    def row_sum(values: Array) -> Array:
        return np.asarray(values.sum(axis=1, keepdims=True))

    dbeta = dy.sum(axis=0)  # (4.5)
    dgamma = (dy * x_hat).sum(axis=0)  # (4.5)
    dx_hat = dy * gamma  # (3.3)
    dvar = row_sum(dx_hat * (x - mu)) * -0.5 / s**3  # (3.4), along a row
    dmu = -row_sum(dx_hat) / s + dvar * -2 / D * row_sum(x - mu)  # (3.5), along a row

    direct_path = dx_hat / s
    variance_path = dvar * 2 * (x - mu) / D
    mean_path = dmu * np.ones_like(x) / D
    dx = direct_path + variance_path + mean_path  # (3.6), which simplifies to (4.6)
    return Backward(dbeta, dgamma, dx_hat, dvar, dmu, direct_path, variance_path, mean_path, dx)
