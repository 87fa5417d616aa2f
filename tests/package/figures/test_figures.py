"""Each figure must draw the numbers that it was given. The numbers are invented."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bnlab import experiments, figures, nn

LABELS = {"title": "title", "xlabel": "x", "ylabel": "y"}


def band(ax):
    """The lowest and highest point of a shaded band, at each x."""
    (corners,) = [path.vertices for path in ax.collections[0].get_paths()]
    heights = [corners[corners[:, 0] == x, 1] for x in np.unique(corners[:, 0])]
    return [[column.min() for column in heights], [column.max() for column in heights]]


def runs(*curves):
    histories = [nn.History([], [0, 10], [1 - a for a in curve], curve) for curve in curves]
    return experiments.Runs(histories)


def test_a_line_is_the_mean_of_the_seeds_in_a_band_over_all_of_them():
    (ax,) = figures.lines([1, 2], {"a": [[1, 9], [2, 3], [6, 3]]}, **LABELS).axes
    assert_allclose(ax.lines[0].get_ydata(), [3, 5])
    assert_allclose(band(ax), [[1, 3], [6, 9]])


def test_training_curves_show_accuracy_and_loss_of_every_seed():
    results = {"batch": runs([0.1, 0.5], [0.3, 0.9])}
    accuracy, loss = figures.training_curves(results, title="", lowest=0.8).axes
    assert_allclose(band(accuracy), [[0.1, 0.5], [0.3, 0.9]])
    assert_allclose(band(loss), [[0.7, 0.1], [0.9, 0.5]])
    assert accuracy.get_ylim()[0] < 0.5


def test_a_sweep_marks_each_seeds_final_accuracy():
    by_rate = {0.1: runs([0, 0.2], [0, 0.4]), 1: runs([0, 0.7], [0, 0.9])}
    results = {"batch": by_rate, None: by_rate}
    (ax,) = figures.sweep(results, title="", xlabel="").axes
    means, seeds = ax.lines[:2]
    assert_allclose(means.get_ydata(), [0.3, 0.8])
    assert_allclose(seeds.get_xydata(), [[0, 0.2], [0, 0.4], [1, 0.7], [1, 0.9]])
    assert_allclose(ax.get_xticks(), [0, 1])


def test_percentile_bands_follow_the_chosen_unit():
    values = np.linspace(0, 100, 101)[None, :, None] * [1, 2] + np.array([0, 5])[:, None, None]
    recordings = {None: experiments.Recording(np.arange(2), values)}
    (ax,) = figures.percentile_bands(recordings, unit=1, title="").axes
    assert_allclose(ax.lines[0].get_ydata(), [100, 105])
    assert_allclose(band(ax), [[30, 35], [170, 175]])


def test_dots_name_the_seeds_that_have_no_place():
    (ax,) = figures.dots({None: [3, np.nan, np.nan, np.inf]}, title="", xlabel="").axes
    assert ax.get_yticklabels()[0].get_text() == "no norm (2 diverged) (1 never)"
    assert ax.lines[0].get_xdata()[0] == 3


def test_a_scatter_plot_gets_its_least_squares_line():
    (ax,) = figures.scatter({"a": (np.array([0, 1, 2]), np.array([1, 4, 4]))}, **LABELS).axes
    assert_allclose(ax.lines[1].get_xydata(), [[0, 1.5], [2, 4.5]])


def test_histograms_show_shares_on_common_bins():
    panels = {"": {"few": np.array([0, 4]), "many": np.array([2, 2, 2, 4])}}
    few, _, many, _ = figures.histograms(panels, title="", xlabel="").axes[0].patches
    assert_allclose(few.get_data().values[[0, 20, 39]], [0.5, 0, 0.5])
    assert_allclose(many.get_data().values[[0, 20, 39]], [0, 0.75, 0.25])


def test_unit_ranges_reach_one_standard_deviation():
    (ax,) = figures.unit_ranges({"": np.array([[1.0], [3], [3], [9]])}, title="").axes
    assert_allclose(ax.collections[0].get_segments(), [[[0, 1], [0, 7]]])


def test_tables_repeat_a_row_or_a_column():
    table = pd.DataFrame([[1, 2], [3, 4]])
    axes = figures.tables(table, {"x": table, "row": [5, -6], "column": [[7], [8]]}, title="").axes
    cells = [" ".join(text.get_text() for text in ax.texts) for ax in axes]
    assert cells == ["1 2 3 4", "5 −6 5 −6", "7 7 8 8"]


def test_only_the_named_axis_is_logarithmic():
    (ax,) = figures.lines([1, 10], {"a": [1, 2]}, log="x", **LABELS).axes
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")


def test_a_variant_keeps_its_methods_colour_and_gets_its_own_line():
    series = {label: [1, 2] for label in ("batch", ("batch", "frozen"), "layer")}
    plain, frozen, other = figures.lines([1, 2], series, **LABELS).axes[0].lines
    assert plain.get_color() == frozen.get_color() != other.get_color()
    assert plain.get_linestyle() != frozen.get_linestyle()


def test_shared_cells_are_filled_in_their_own_sample_and_channel():
    mask = np.zeros((2, 3, 1, 1), bool)
    mask[1, 2] = True
    (ax,) = figures.shared_cells({"batch": mask}, title="", across="channel").axes
    assert_allclose(ax.lines[-1].get_xydata(), [[2, 1]])


def test_a_line_style_means_the_same_for_every_method():
    labels = [(norm, rate) for rate in ("best", 0.3) for norm in (None, "batch")]
    lines = figures.lines([1, 2], dict.fromkeys(labels, (1, 2)), **LABELS).axes[0].lines
    assert [line.get_linestyle() for line in lines] == ["-", "-", "--", "--"]
    assert [line.get_marker() for line in lines] == ["s", "o", "s", "o"]


def test_other_series_do_not_look_like_a_method():
    series = dict.fromkeys(["a", "b", "c", ("batch", "a")], (1, 2))
    lines = figures.lines([1, 2], series, **LABELS).axes[0].lines
    assert len({line.get_linestyle() for line in lines}) == 4


def test_a_labels_words_do_not_choose_its_style():
    def drawn(*labels):
        lines = figures.lines([1, 2], dict.fromkeys(labels, (1, 2)), **LABELS).axes[0].lines
        return [(line.get_color(), line.get_linestyle(), line.get_marker()) for line in lines]

    assert drawn("batch norm, frozen", "no norm") == drawn("a", "b")
    assert len(set(drawn(*"abcdefghijklmnop"))) == 16


def test_curves_fill_their_panel_and_show_the_finish_line():
    results = {None: runs([0.1, 0.82]), "batch": runs([0.1, 0.84])}
    accuracy, _ = figures.training_curves(results, title="", lowest=0.8, goal=0.8).axes
    assert_allclose(accuracy.get_ylim(), [0.7, 0.87])
    assert accuracy.lines[-1].get_label() == "finish line, 80%"
    assert accuracy.lines[-1].get_ydata() == [0.8, 0.8]


def test_a_long_title_stays_in_the_picture():
    picture = figures.lines([1, 2], {"a": [1, 2]}, **LABELS | {"title": "Many words. " * 15})
    picture.draw_without_rendering()
    assert picture.texts[0].get_window_extent().x0 > 0


def test_methods_with_their_own_grids_share_one_axis():
    runs = experiments.Runs([nn.History([], [0], [1.0], [0.5])])
    results = {"a": {1: runs, 10: runs}, "b": {0.1: runs, 1: runs}}
    (ax,) = figures.sweep(results, title="", xlabel="").axes
    assert [label.get_text() for label in ax.get_xticklabels()] == ["0.1", "1", "10"]
    assert [list(ax.lines[i].get_xdata()) for i in (0, 3)] == [[1, 2], [0, 1]]


def test_a_unit_is_drawn_with_its_own_numbers():
    (ax,) = figures.unit([1, 2], [3, -4], 0.5).axes
    assert {"× weight −4", "+ bias 0.5", "−4.5", "0"} <= {text.get_text() for text in ax.texts}
    with pytest.raises(ValueError, match="a weight for each"):
        figures.unit([1, 2], [3], 0)


def test_a_network_has_an_arrow_per_weight():
    assert len(figures.network([2, 3, 1]).axes[0].patches) == 2 * (6 + 3)  # a shaft and a head
    with pytest.raises(ValueError, match="from 1 to 6"):
        figures.network([784, 10])
