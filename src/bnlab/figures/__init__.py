"""The course's pictures. Arrays go in; a matplotlib Figure that shows itself comes out."""

from bnlab.figures.blocks import residual_blocks
from bnlab.figures.charts import dots, images, lines, scatter
from bnlab.figures.distributions import histograms, layer_histograms, unit_ranges
from bnlab.figures.graph import computation_graph
from bnlab.figures.networks import network, unit
from bnlab.figures.picture import Picture
from bnlab.figures.tables import tables
from bnlab.figures.tiles import shared_cells
from bnlab.figures.training import percentile_bands, sweep, training_curves

__all__ = [
    "Picture",
    "computation_graph",
    "dots",
    "histograms",
    "images",
    "layer_histograms",
    "lines",
    "network",
    "percentile_bands",
    "residual_blocks",
    "scatter",
    "shared_cells",
    "sweep",
    "tables",
    "training_curves",
    "unit",
    "unit_ranges",
]
