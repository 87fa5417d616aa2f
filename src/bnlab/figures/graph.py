"""The computation graph of batch norm."""

from bnlab.figures.diagram import Diagram, Node
from bnlab.figures.labels import legend_below
from bnlab.figures.picture import Picture, for_any_width
from bnlab.figures.style import GREY, INDIGO, TEAL, WINE
from bnlab.words import Phrases, say

PATHS = {"direct": (INDIGO, "-"), "variance": (WINE, "--"), "mean": (TEAL, "-.")}
PATH_NAMES: Phrases = {"direct": "direct path", "variance": "variance path", "mean": "mean path"}

_SHARED: dict[str, Node] = {
    "mu": (r"$\mu_B$", 1.5, 0),
    "var": (r"$\sigma_B^2$", 3.3, 0),
    "gamma": (r"$\gamma$", 5.5, 0),
    "beta": (r"$\beta$", 6.9, 0),
    "E": ("$E$", 8.7, 0),
}


@for_any_width
def computation_graph() -> Picture:
    """Two samples' nodes, and those that they share. An arrow from a to b: b's formula has a.

    >>> from bnlab import figures
    >>> figures.computation_graph().alt[:26]
    'Batch norm on two samples.'
    """
    picture = Picture(
        say("Batch norm on two samples. The nodes in the middle row are shared"),
        say(
            "Arrows lead from each x to the mean, the variance and its own x-hat; from the mean "
            "to the variance; from both of those to each x-hat; from each x-hat to its own y; "
            "from gamma and beta to each y; and from each y to E."
        ),
        height=360,
    )
    nodes, arrows = dict(_SHARED), [("mu", "var", "mean")]
    for i, height in ((1, 1.3), (2, -1.3)):
        x, x_hat, y = f"$x_{i}$", rf"$\hat{{x}}_{i}$", f"$y_{i}$"
        nodes |= {x: (x, 0, height), x_hat: (x_hat, 4.8, height), y: (y, 6.9, height)}
        arrows += [(x, x_hat, "direct"), (x_hat, y, ""), (y, "E", "")]
        arrows += [(x, "var", "variance"), ("var", x_hat, "variance")]
        arrows += [(x, "mu", "mean"), ("mu", x_hat, "mean")]
        arrows += [("gamma", y, ""), ("beta", y, "")]
    diagram = Diagram(picture, nodes)
    for start, end, path in arrows:
        diagram.arrow(start, end, *PATHS.get(path, (GREY, "-")))
    diagram.ax.set(xlim=(-0.6, 9.3), ylim=(-1.7, 1.7))
    for path, (color, linestyle) in PATHS.items():
        diagram.ax.plot([], [], color=color, linestyle=linestyle, label=say(PATH_NAMES[path]))
    legend_below(diagram.ax)
    return picture
