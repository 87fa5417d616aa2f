"""Lesson 13's own functions, against the code that ships in `transformers` and PyTorch."""

import ast
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from course import code_cells, lesson
from numpy.testing import assert_allclose, assert_array_equal
from solutions import solution
from transformers import BertConfig, Gemma2Config, LlamaConfig, Qwen3Config
from transformers.models.bert.modeling_bert import BertOutput
from transformers.models.gemma2.modeling_gemma2 import Gemma2DecoderLayer, Gemma2RMSNorm
from transformers.models.llama.modeling_llama import LlamaDecoderLayer, LlamaRMSNorm
from transformers.models.qwen2_5_omni import configuration_qwen2_5_omni, modeling_qwen2_5_omni
from transformers.models.qwen3.modeling_qwen3 import Qwen3Attention

import bnlab

D = 16
SMALL = {"hidden_size": D, "intermediate_size": D, "num_attention_heads": 1}
ONE_HEAD = SMALL | {"num_key_value_heads": 1, "head_dim": D, "attn_implementation": "eager"}


@pytest.fixture(scope="module")
def ours():
    namespace = {"np": np, "bnlab": bnlab}
    for cell in code_cells(lesson("13")):
        for node in ast.parse(cell.source).body:
            if isinstance(node, ast.FunctionDef):
                exec(ast.unparse(node), namespace)
    return SimpleNamespace(**namespace)


@pytest.fixture
def x(rng):
    torch.manual_seed(0)
    return rng.normal(1, 3, (5, D)).astype(np.float32)


def array(tensor):
    return tensor.detach().numpy()


def as_function(module):
    return lambda x: array(module(torch.tensor(x)))


def scrambled(module):
    """Starting values, such as ones and zeros, would hide a parameter in the wrong place."""
    for parameter in module.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return module.eval()


class Attends(torch.nn.Linear):
    """A branch that is called as an attention layer is."""

    def forward(self, hidden_states, **_):
        return super().forward(hidden_states), None


def test_attention(ours, rng):
    q, k, v = rng.normal(size=(3, 5, D))
    theirs = torch.nn.functional.scaled_dot_product_attention(*map(torch.tensor, (q, k, v)))
    assert_allclose(ours.attention(q, k, v), theirs, rtol=1e-10)


def test_qk_norm_is_qwen3s(ours, x):
    layer = scrambled(Qwen3Attention(Qwen3Config(**ONE_HEAD), 0))
    no_rotation = torch.ones(1, 5, D), torch.zeros(1, 5, D)
    q, k, v = (as_function(each)(x) for each in (layer.q_proj, layer.k_proj, layer.v_proj))
    normed = [
        ours.llama_norm(a, array(n.weight)) for a, n in ((q, layer.q_norm), (k, layer.k_norm))
    ]
    theirs, _ = layer(torch.tensor(x)[None], no_rotation, None)
    assert_allclose(
        as_function(layer.o_proj)(np.float32(ours.attention(*normed, v))),
        array(theirs[0]),
        atol=1e-4,
    )

    for norm in (layer.q_norm, layer.k_norm):
        torch.nn.init.ones_(norm.weight)
    _, shares = layer(torch.tensor(x)[None], no_rotation, None)
    assert_allclose(ours.softmax(solution("qk_logits")(q, k, 1e-6)), array(shares[0, 0]), atol=1e-6)


@pytest.mark.parametrize("size", [1e-3, 1, 300])  # where eps counts, and where float16 overflows
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize(("name", "real"), [("llama", LlamaRMSNorm), ("gemma", Gemma2RMSNorm)])
def test_rms_norm_as_it_ships(ours, x, name, real, dtype, size):
    x = (size * x).astype(dtype)
    layer = scrambled(real(D)).to(torch.tensor(x).dtype)
    mine, theirs = getattr(ours, f"{name}_norm")(x, array(layer.weight)), as_function(layer)(x)
    assert mine.dtype == theirs.dtype == dtype
    if dtype == np.float16:  # the order of rounding and multiplying shows in the last bit
        assert_array_equal(mine, theirs)
    assert_allclose(mine, theirs, rtol=1e-5)


def test_the_weights_start_where_the_lesson_says():
    assert (LlamaRMSNorm(D).weight == 1).all()
    assert (Gemma2RMSNorm(D).weight == 0).all()


def test_bert_is_post_norm(ours, x):
    layer = scrambled(BertOutput(BertConfig(**SMALL)))
    mine = ours.post_norm(x, as_function(layer.dense), as_function(layer.LayerNorm))
    assert_allclose(mine, array(layer(torch.tensor(x), torch.tensor(x))), atol=1e-5)


@pytest.mark.parametrize("design", ["pre_norm", "sandwich_norm"])
def test_llama_is_pre_norm_and_gemma_a_sandwich_whatever_their_names_say(ours, x, design):
    names = ["input_layernorm", "post_attention_layernorm"]
    if design == "pre_norm":
        layer = LlamaDecoderLayer(LlamaConfig(**ONE_HEAD), 0)
    else:
        layer = Gemma2DecoderLayer(Gemma2Config(**ONE_HEAD), 0)
        names += ["pre_feedforward_layernorm", "post_feedforward_layernorm"]
    layer.self_attn = Attends(D, D)
    scrambled(layer)
    norms, stream = iter([as_function(getattr(layer, name)) for name in names]), x
    for branch in (lambda h: array(layer.self_attn(torch.tensor(h))[0]), as_function(layer.mlp)):
        stream = getattr(ours, design)(stream, branch, lambda h: next(norms)(h))
    assert_allclose(stream, array(layer(torch.tensor(x))), rtol=1e-4, atol=1e-4)


def test_a_gated_block_is_a_diffusion_transformers(ours, x, rng):
    config = configuration_qwen2_5_omni.Qwen2_5OmniDiTConfig(hidden_size=D, num_attention_heads=1)
    layer = modeling_qwen2_5_omni.DiTDecoderLayer(config)
    layer.attn = Attends(D, D)
    layer.attn.forward = lambda hidden_states, **_: torch.tanh(hidden_states)
    linear, given = scrambled(layer).attn_norm.linear, torch.randn(1, D)
    theirs = layer(torch.tensor(x)[None], given, block_diff=torch.zeros(1))[0]

    # They pass the condition through SiLU, and have a bias, which is one more input that is 1.
    c = np.append(array(torch.nn.functional.silu(given)), np.float32(1))
    W = np.split(np.vstack([array(linear.weight).T, array(linear.bias)]), 6, axis=1)
    for F, (shift, scale, gate) in ((np.tanh, W[:3]), (as_function(layer.ff), W[3:])):
        x = ours.ada_block(x, c, F, scale, shift, gate)
    assert_allclose(x, array(theirs), rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize("offset", [0, 10_000])
def test_merging_gives_pytorchs_variance(ours, rng, offset):
    numbers = (offset + rng.normal(0, 3, 200)).astype(np.float32)
    var, mean = torch.var_mean(torch.tensor(numbers), correction=0)
    assert_allclose(ours.merged(np.split(numbers, [1, 50])), [mean, var], rtol=1e-3)
