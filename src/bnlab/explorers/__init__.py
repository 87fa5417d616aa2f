"""Pictures with sliders. Put a call on the last line of a notebook cell to show it."""

from bnlab.explorers.attention import qk_norm
from bnlab.explorers.backward import three_paths
from bnlab.explorers.coffee import change_a_cell, pick_a_cell
from bnlab.explorers.engine import Explorer
from bnlab.explorers.family import who_shares
from bnlab.explorers.gamma_beta import scale_and_shift, through_activation
from bnlab.explorers.geometry import circle_and_sphere, turning
from bnlab.explorers.landscape import valley
from bnlab.explorers.learning import descent, error_hill, two_units
from bnlab.explorers.playing import playground
from bnlab.explorers.pretrained import through_the_layers
from bnlab.explorers.replay import replay
from bnlab.explorers.running import copied_momentum, momentum
from bnlab.explorers.shifted import noisy_inputs
from bnlab.explorers.statistics import batch_size_noise, epsilon, move_one_sample, stretch
from bnlab.explorers.stepping import step_by_step

__all__ = [
    "Explorer",
    "batch_size_noise",
    "change_a_cell",
    "circle_and_sphere",
    "copied_momentum",
    "descent",
    "epsilon",
    "error_hill",
    "momentum",
    "move_one_sample",
    "noisy_inputs",
    "pick_a_cell",
    "playground",
    "qk_norm",
    "replay",
    "scale_and_shift",
    "step_by_step",
    "stretch",
    "three_paths",
    "through_activation",
    "through_the_layers",
    "turning",
    "two_units",
    "valley",
    "who_shares",
]
