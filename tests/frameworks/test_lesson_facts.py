"""What the offline lessons say about PyTorch, in prose and in code that they do not run."""

import re

import pytest
import torch
from course import lesson, read
from torch.utils.checkpoint import checkpoint

BATCH = torch.tensor([[1.0], [2], [3], [4]])


def test_the_pytorch_lines_of_lesson_05_learn_the_digits(digits):
    prose = "\n".join(cell.source for cell in read(lesson("05")).cells)
    section = prose.partition("## The same layer in PyTorch")[2].partition("## Recap")[0]
    namespace = {"digits": digits}
    torch.manual_seed(0)
    exec("\n".join(re.findall(r"```python\n(.*?)```", section, re.S)), namespace)
    answers = namespace["model"](torch.tensor(digits.x_val)).argmax(1).numpy()
    assert not namespace["model"].training
    assert (answers == digits.y_val).mean() > 0.88


def stated(pattern):
    """What lesson 08 says at the pattern's brackets."""
    return re.search(pattern, "\n".join(cell.source for cell in read(lesson("08")).cells)).groups()


def test_checkpointing_changes_the_momentum_as_lesson_08_says():
    given, acts_like = map(float, stated(r"A momentum of ([\d.]+) acts like ([\d.]+\d)"))
    layer = torch.nn.BatchNorm1d(1, momentum=given)
    checkpoint(layer, BATCH, use_reentrant=False).square().sum().backward()
    assert layer.running_mean.item() == pytest.approx(acts_like * BATCH.mean().item())


def test_the_option_that_lesson_08_warns_of_uses_the_batch_in_evaluation():
    (option,) = stated(r"\*\*`(.*?)`\.\*\* With this option, PyTorch's layer keeps no running")
    for given, depends in ((option, True), ("", False)):
        layer = eval(f"torch.nn.BatchNorm1d(1, {given}).eval()")
        assert torch.allclose(layer(BATCH)[:2], layer(BATCH[:2])) != depends


def test_lesson_08s_cure_for_a_frozen_backbone_is_needed_after_every_call_that_it_names():
    cure, undoing = stated(r"Call `(.*?)` too, and again after every `(.*?)`")
    for lines, moves in (([undoing, cure], False), ([cure, undoing], True)):
        backbone = torch.nn.BatchNorm1d(1).requires_grad_(False)
        model = torch.nn.Sequential(backbone).eval()
        exec("\n".join(lines), {"backbone": backbone, "model": model})
        model(BATCH)
        assert (backbone.running_mean.item() != 0) == moves


def test_the_answers_about_pytorch_and_keras_among_the_questions():
    import keras

    prose = "\n".join(cell.source for cell in read(lesson("15")).cells)
    layer = keras.layers.BatchNormalization()
    layer.build((None, 512))
    assert f"Keras count {layer.count_params():,} parameters for 512" in prose
    trained = sum(each.numel() for each in torch.nn.BatchNorm1d(512).parameters())
    assert f"only those {trained:,}" in prose
    with pytest.raises(ValueError, match=re.search('What does "(.*?)" mean', prose)[1]):
        torch.nn.BatchNorm1d(1)(BATCH[:1])
    assert [len(x) for x in torch.utils.data.DataLoader(BATCH, 3, drop_last=True)] == [3]

    sizes = {"N": 2, "D": 3, "C": 4, "T": 5, "H": 6, "W": 7}
    rows = re.findall(r"^\| .*`(\(.*\))` \| `(.*)` \|$", prose, re.M)
    assert len(rows) == 4
    for shape, name in rows:
        x = torch.randn(eval(shape, sizes))
        assert eval(f"torch.nn.{name}", sizes | {"torch": torch})(x).shape == x.shape
