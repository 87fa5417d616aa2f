"""A block that adds its result to its input."""

from bnlab.inputs import Array
from bnlab.inputs.arrays import as_floats
from bnlab.nn.base import Layer
from bnlab.nn.columns import as_input
from bnlab.nn.guards import all_or_nothing, require_layer, require_no_sharing
from bnlab.words import say


class Residual(Layer):
    """With where="pre": x + branch(norm(x)). With where="post": norm(x + branch(x)).

    >>> from bnlab import nn
    >>> block = nn.Residual(nn.ReLU(), nn.LayerNorm(2), where="pre")
    >>> block.forward([10, 30], training=True).round()
    array([10., 31.])
    """

    def __init__(self, branch: Layer, norm: Layer, *, where: str) -> None:
        if where not in ("pre", "post"):
            raise ValueError(say("where must be 'pre' or 'post', not {where!r}.", where=where))
        require_layer(branch, "branch")
        require_layer(norm, "norm")
        self.branch, self.norm, self.where = branch, norm, where
        require_no_sharing(self.walk())

    def forward(self, x: Array, training: bool) -> Array:
        x, branch, norm = as_input(self, x, training), self.branch, self.norm
        with all_or_nothing(self):
            if self.where == "pre":
                return _add(x, branch.forward(norm.forward(x, training), training))  # (10.3)
            return norm.forward(_add(x, branch.forward(x, training)), training)  # (10.2)

    def backward(self, dy: Array) -> Array:
        # x reaches the sum by two routes, the shortcut and the branch, so two gradients add up.
        if self.where == "pre":
            return _add(as_floats(dy, "dy"), self.norm.backward(self.branch.backward(dy)))
        dsum = self.norm.backward(dy)
        return _add(dsum, self.branch.backward(dsum))

    def children(self) -> list[Layer]:
        return [self.norm, self.branch] if self.where == "pre" else [self.branch, self.norm]

    def __repr__(self) -> str:
        return f"Residual({self.branch}, {self.norm}, where={self.where!r})"


def _add(shortcut: Array, branch: Array) -> Array:
    if shortcut.shape != branch.shape:
        raise ValueError(
            say(
                "A branch must keep its input's shape {shape}: {branch_shape}.",
                shape=shortcut.shape,
                branch_shape=branch.shape,
            )
        )
    total: Array = shortcut + branch
    return total
