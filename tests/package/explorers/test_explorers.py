"""Each explorer must draw what the math says."""

import numpy as np
import pytest
from explorer_samples import make, texts
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, StepPatch
from matplotlib.text import Text
from numpy.testing import assert_allclose, assert_array_equal

from bnlab import batch_norm
from bnlab.explorers import landscape, walk
from bnlab.explorers.engine.view import View
from bnlab.figures.digits import read
from bnlab.gradcheck import numerical_gradient


def show(name, **state):
    explorer = make(name)
    explorer.frame(**state)
    return explorer


def moving(explorer, kind):
    return [a for a in explorer.picture.findobj(kind) if a.get_animated()]


def words(explorer):
    return [text.get_text() for text in moving(explorer, Text)]


def histogram_moments(histogram):
    heights, edges, _ = histogram.get_data()
    centres = (edges[1:] + edges[:-1]) / 2
    mean = np.average(centres, weights=heights)
    return mean, np.sqrt(np.average((centres - mean) ** 2, weights=heights))


@pytest.mark.parametrize(("gamma", "beta"), [(1, 0), (3, 3), (-3, -3), (-0.5, 2), (0, 1)])
def test_beta_is_the_mean_and_gamma_the_spread(gamma, beta):
    (histogram,) = moving(show("scale_and_shift", gamma=gamma, beta=beta), StepPatch)
    assert_allclose(histogram_moments(histogram), [beta, abs(gamma)], atol=0.02)


def test_stretching_moves_only_the_input():
    raw, normalized = moving(show("stretch", factor=5), StepPatch)
    assert_allclose(histogram_moments(raw), [50, 12.5], atol=0.5)
    assert_allclose(histogram_moments(normalized), [0, 1], atol=0.01)


def test_readouts():
    assert "x̂ = −0.75, −0.49, −0.49, 1.72" in words(show("move_one_sample", last=20))
    assert "mean 6.75, variance 59.19" in words(show("move_one_sample", last=20))
    assert words(show("epsilon", eps=1e-4)) == [
        "With ε = 0.0001, the curve passes 0.71 at σ = 0.01"
    ]
    assert "active (y above 0): 84% of the batch" in words(show("through_activation", beta=1))
    assert "13% of" in "".join(words(show("through_activation", gamma=2, function=1)))
    assert "no norm: diverged at step 15" in words(show("replay", step=20))
    assert "input of unit 2, after 20 training steps" in words(show("replay", step=20, unit=2))
    for function, top in enumerate([["5", "10"], ["0.5", "1"]]):
        assert words(show("through_activation", function=function))[:2] == top


def test_batch_means_narrow_with_the_root_of_m():
    (histogram,) = moving(show("batch_size_noise", m=16), StepPatch)
    assert histogram_moments(histogram)[1] == pytest.approx(0.25, abs=0.02)


def test_only_all_three_paths_close_the_gap():
    explorer = show("three_paths")
    for on in explorer.states():
        assert (texts(explorer.frame(**on)) == ["largest gap: 0.0000"]) == all(on.values())


def test_momentum_one_copies_the_batch_means():
    explorer = show("momentum", alpha=1.0)
    (line,) = moving(explorer, Line2D)
    assert_array_equal(line.get_ydata()[1:], explorer.picture.axes[0].lines[0].get_ydata())


def test_a_picked_cell_shows_both_calculations():
    shown = words(show("pick_a_cell", row=1, column=2))
    assert shown == ["(3 − 4) / √(5 + ε) = −0.45", "(3 − 6) / √(4.67 + ε) = −1.39"]


def test_a_changed_cell_moves_its_column_or_its_row():
    batch, layer = show("change_a_cell", row=2, column=1, change=-2).picture.axes
    for ax, expected in ((batch, [1, 4, 7, 10]), (layer, [6, 7, 8])):
        assert [i for i, text in enumerate(ax.texts) if text.get_fontweight() == "bold"] == expected
    assert [text.get_text() for text in batch.texts[1::3]] == ["−0.90", "1.51", "0.30", "−0.90"]
    assert [text.get_text() for text in layer.texts[6:9]] == ["1.11", "0.20", "−1.31"]
    assert batch.get_xlabel() == "framed score: 8 − 2 × 1 = 6"


@pytest.mark.parametrize(
    ("norm", "groups", "cells"),
    [(0, 3, 18), (1, 3, 36), (2, 3, 6), (3, 1, 36), (3, 2, 18), (3, 6, 6), (4, 3, 36)],
)
def test_the_lit_cells_are_those_that_share_statistics(norm, groups, cells):
    lit, _ = moving(show("who_shares", norm=norm, groups=groups), Line2D)
    assert len(lit.get_xdata()) == cells
    assert len(set(np.round(lit.get_ydata()))) == (3 if norm == 0 else 1)  # how many samples


def test_twice_the_length_turns_a_quarter_as_far():
    def slope(length):
        x, y = moving(show("turning", length=length), Line2D)[2].get_xydata()[1]
        return y / x

    assert slope(2) == pytest.approx(4 * slope(4), rel=1e-3)


def test_a_shift_moves_only_the_rms_point():
    still, moved = (moving(show("circle_and_sphere", shift=s), Line2D) for s in (0, 3))
    assert_allclose(still[0].get_xydata(), moved[0].get_xydata())
    assert not np.allclose(still[1].get_xydata(), moved[1].get_xydata())


def test_the_switch_chooses_the_recomputed_reading():
    assert words(show("noisy_inputs", noise=3)) == ["noise 3, stored statistics: accuracy 80.0%"]
    assert words(show("noisy_inputs", noise=3, recomputed=True))[0].endswith("accuracy 46.7%")


def test_the_two_conventions_mirror_each_other():
    pytorch, _ = moving(show("copied_momentum", number=0.1), Line2D)
    _, keras = moving(show("copied_momentum", number=0.9), Line2D)
    assert_allclose(pytorch.get_ydata(), keras.get_ydata())


def test_the_chosen_layer_is_drawn():
    explorer = show("through_the_layers", layer=2)
    assert words(explorer) == ["$second", "3 channels"]
    assert_array_equal(moving(explorer, Line2D)[0].get_ydata(), [-1, 2, 50])


@pytest.mark.parametrize("centre", [False, True])
@pytest.mark.parametrize("scale", [False, True])
def test_the_valleys_rings_and_steps_belong_to_the_samples_shown(centre, scale):
    explorer = show("valley", centre=centre, scale=scale, lr=0.02)
    path, _, _, samples, needed, chosen = (line.get_xydata() for line in moving(explorer, Line2D))
    assert_allclose(samples.mean(0), np.array([5, 2]) * (not centre) / [3**scale, 1], atol=1e-12)
    assert_allclose(samples.std(0), [1 if scale else 3, 1])

    def error(w):
        return ((samples @ w) ** 2).mean()

    for ring, level in zip(moving(explorer, Ellipse), landscape.ERRORS, strict=True):
        on_it = ring.get_patch_transform().transform([[1, 0], [0, 1], [0.6, 0.8]])
        assert_allclose([error(w) for w in on_it], level)
    assert_allclose(path[1], path[0] - 0.02 * numerical_gradient(error, path[0]), atol=1e-7)
    assert words(explorer) == [f"steps: {len(path) - 1} (at the best rate: {needed[:, 1].min():g})"]
    assert chosen.tolist() == [[0.02, len(path) - 1]]
    limit = 1 / np.linalg.eigvalsh(samples.T @ samples / len(samples)).max()
    assert_array_equal(needed[:, 1] == 1000, needed[:, 0] > limit)


def test_each_step_of_the_walk_is_its_own_arithmetic(rng):
    x, dy = rng.normal(size=(2, 5))
    steps = {step.name: step for step in walk.walk(x, -2.0, 0.3, dy, 0.1)}
    for step in steps.values():
        for line in (line for line in step.lines if "=" in line):
            python = line.translate(str.maketrans({"−": "-", "×": "*", "²": "**2"}))
            left, right = map(eval, python.split("="))
            assert left == pytest.approx(right, abs=0.01), line

    def products(name):
        return np.array([read(line.split("= ")[1]) for line in steps[name].lines])

    for name in ("dbeta", "dgamma", "dvar", "dmu"):
        assert [products(name).sum()] == pytest.approx([*steps[name].gradients.values()], abs=0.003)
    measured = numerical_gradient(lambda v: (batch_norm(v, -2, eps=0.1).y * dy).sum(), x)
    assert_allclose(sum(map(products, ("direct", "variance", "mean"))), measured, atol=0.002)
    assert_allclose([*steps["dx"].gradients.values()], measured, atol=1e-7)


def test_a_step_shows_only_what_is_known_by_then():
    assert {"σ² = 9", "x̂₁"} < set(words(show("step_by_step", step=3)))
    before, after = (set(words(show("step_by_step", step=step))) for step in (10, 11))
    assert {"2.05", "× −0.333", "× 0"} < after - before


def test_the_buttons_of_a_stepper_stop_at_its_ends():
    view = View(make("step_by_step"))
    back, forward = view.widget.children[0].children[0].children[2:]
    back.click()
    forward.click()
    assert "36 / 4" not in view.frame.value
    forward.click()
    assert "36 / 4 = 9" in view.frame.value
    for _ in range(20):
        forward.click()
    assert view.state == {"step": 15}


def test_the_epsilon_curve_passes_where_its_readout_says():
    curve, mark = moving(show("epsilon", eps=1e-4), Line2D)
    assert np.interp(mark.get_xdata()[0], *curve.get_data()) == pytest.approx(0.71, abs=0.005)


def test_two_units_match_the_v_only_with_relu():
    explorer, matches = make("two_units"), []
    for state in explorer.states():
        explorer.update(**state)
        if np.allclose(moving(explorer, Line2D)[-1].get_ydata(), [2, 0, 2]):
            matches.append(state)
    assert matches == [{"first": 1, "second": 1, "relu": True}]


def test_the_hill_and_the_descent_give_the_primers_numbers():
    assert words(show("error_hill", w=0)) == ["misses: −2 and −6", "error 20, slope −20"]
    assert words(show("error_hill", w=3)) == ["misses: 1 and 3", "error 5, slope 10"]
    assert words(show("descent", lr=0.1)) == ["w = 0,  2,  2,  2,  2,  2"]
    assert words(show("descent", lr=0.2)) == ["w = 0,  4,  0,  4,  0,  4"]


def test_qk_norm_ignores_the_factor_and_obeys_gamma():
    grown = words(show("qk_norm", factor=3))
    assert grown[:3] == ["1.000", "0.000", "0.000"]
    assert {"no norm: logits 18, 9, 0", "QK-norm: logits 2, 1, 0"} < set(grown)
    assert "slope of the largest share: 0.0001" in grown
    sharpened = show("qk_norm", gamma=2)
    assert {"no norm: logits 2, 1, 0", "QK-norm: logits 8, 4, 0"} < set(words(sharpened))
    plain, normed = (line.get_ydata()[1::3] for line in moving(sharpened, Line2D))
    assert_allclose([plain, normed], [[0.665, 0.245, 0.09], [0.982, 0.018, 0]], atol=1e-3)
