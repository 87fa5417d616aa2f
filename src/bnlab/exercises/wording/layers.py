"""What `check` says about a learner's class."""

from bnlab.words import Phrases

LAYERS: Phrases = {
    "right layer": "Both modes and the backward pass are right, alone and over {steps} training "
    "steps.",
    "right so far": "Right so far: {parts}.",
    "look at": "Look at {part}.",
    "part: train": "the output in training mode",
    "part: update": "the update of the running statistics",
    "part: evaluate": "the output in evaluation mode",
    "part: backward": "the backward pass",
    "part: several steps": "several steps in a row",
    "not a layer": "Begin your answer with `class {layer}(nn.Layer):`.",
    "calls bnlab: class": "Your class has `bnlab` do the work. Build it on `nn.Layer`.",
    "no {method}": "Your class needs `def {method}(self, {arguments}):`, indented inside it.",
    "wrong arguments: method": "Your `{method}` takes other arguments than it is given. It must "
    "begin with `def {method}(self, {arguments}):`.",
    "not finished": "`{function}` raises NotImplementedError.",
    "wrong start of {array}": "`__init__` must set `self.{array} = {wanted}`.",
    "not saved in self": "`backward` uses `{variable}`, but a name without `self.` is lost when "
    "`forward` ends. Write `self.{variable}` in both methods.",
    "backward does not return dx": "`backward` must return `dx` alone, and store the other two in "
    "`self.gamma.grad` and `self.beta.grad`.",
    "parameters changed": "Your layer changes γ or β. Set only their `.grad`, and leave `.value` "
    "alone.",
    "gradient of {array} not stored": "`self.{array}.grad` is still 0, so {array} would never "
    "learn. Store it there.",
    "saved x_hat overwritten": "`backward` finds `y` where it needs x̂. Look at what `forward` "
    "saves, and whether that has been scaled and shifted by the time `backward` reads it.",
    "running variance in backward": "`backward` works with the running variance. "
    "Equation (3.7) needs the s that `forward` divided by, which is the batch's own. Save it in "
    "`self`.",
    "running mean in backward": "`backward` works with the running mean. Equation (3.7) needs the "
    "x̂ that `forward` worked out, with the batch's own mean. Save it in `self`.",
    "layers share their state": "One layer works, but two of them disturb each other. Keep "
    "everything in `self`, and nothing in the class or in a `global` variable.",
    "gradients add up": "`self.{array}.grad` adds up over the steps. Set it with `=`, not `+=`.",
    "evaluation updates the statistics": "You update the running statistics with `training=False` "
    "too. Equation (5.4) only reads them.",
    "backward updates the statistics": "The running statistics change during `backward`. They "
    "should move once for each batch, in `forward`.",
    "output wrong in a later step": "On a new layer, the output is right. In step {number} of "
    "training it is not, so something that it reads is left over from an earlier call.",
    "{array} wrong in a later step": "On a new layer, `{array}` is right. In step {number} of "
    "training it is not. Each update starts from the value that the one before left.",
    "dx wrong in a later step": "On a new layer, `dx` is right. In step {number} of training it "
    "is not. `backward` must use what the latest `forward` saved.",
    "gradient of {array} wrong in a later step": "On a new layer, the gradient of {array} is "
    "right. In step {number} of training it is not. `backward` must use what the latest `forward` "
    "saved.",
    "output in evaluation mode wrong in a later step": "On a new layer, the output in evaluation "
    "mode is right. In step {number} of training it is not, so something that it reads is left "
    "over from an earlier call.",
}
