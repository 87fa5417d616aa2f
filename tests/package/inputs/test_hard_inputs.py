"""Inputs that trip normalization code, in every norm, forward and backward."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import bnlab
from bnlab import nn

# Each norm, arranged so that it normalizes the columns of an (m, 2) array.
NORMS = {
    "batch": (bnlab.batch_norm, lambda x: x),
    "layer": (bnlab.layer_norm, lambda x: np.ascontiguousarray(x.T)),
    "layer, axis 0": (lambda x, **k: bnlab.layer_norm(x, axis=0, **k), lambda x: x),
    "rms": (bnlab.rms_norm, lambda x: x.T),
    "group": (lambda x, **k: bnlab.group_norm(x, 1, **k), lambda x: x.T),
    "instance": (bnlab.instance_norm, lambda x: x.T[None]),
}
each_norm = pytest.mark.parametrize("name", NORMS)


def reference(name, x, dy, eps=1e-5):
    """The plain formulas in float64, down the columns."""
    x, dy = x.astype(np.float64), dy.astype(np.float64)
    centre = (lambda a: a) if name == "rms" else (lambda a: a - a.mean(0))
    s = np.sqrt((centre(x) ** 2).mean(0) + eps)
    x_hat = centre(x) / s
    return x_hat, (centre(dy) - x_hat * (dy * x_hat).mean(0)) / s


def test_known_values():
    assert_allclose(bnlab.layer_norm([0, 0.002]).y, [-0.3015113, 0.3015113], atol=1e-7)
    y = bnlab.batch_norm(np.float32([10001, 10002, 10003, 10004])).y
    assert_allclose(y, [-1.341635, -0.4472118, 0.4472118, 1.341635], atol=1e-6)
    assert_allclose(bnlab.rms_norm(np.float16([300, 400])).y, [0.8485, 1.131], atol=1e-3)
    dx, _, _ = bnlab.batch_norm([1, 2, 3, 4]).backward([1, 0, 0, 0])
    assert_allclose(dx, [0.2683303, -0.3577684, -0.08944343, 0.1788815], atol=1e-7)


@each_norm
@pytest.mark.parametrize(
    ("offset", "scale", "rows"),
    [
        (1e6, 1, 256),
        (1e4, 1, 1_000_000),
        (3, 1, 256),
        (0, 1e20, 256),
        (0, 5e37, 256),
        (1e30, 1e25, 9),
    ],
)
def test_float32_is_as_good_as_float64(name, offset, scale, rows, rng):
    norm, arrange = NORMS[name]
    x = np.float32(offset + scale * rng.normal(size=(rows, 2)))
    dy = np.float32(rng.normal(size=(rows, 2)))
    x_hat, dx = reference(name, x, dy)
    out = norm(arrange(x))
    ours = out.backward(arrange(dy))[0]
    assert out.y.dtype == ours.dtype == np.float32
    assert np.isfinite(out.var).all()
    assert_allclose(out.y, arrange(x_hat), rtol=0, atol=1e-5)
    assert_allclose(ours, arrange(dx), rtol=0, atol=1e-5 * np.abs(dx).max())


@each_norm
@pytest.mark.parametrize(("scale", "dtype"), [(1e200, "f8"), (1e-200, "f8"), (1e-30, "f4")])
def test_any_scale_gives_the_same_as_scale_one(name, scale, dtype, rng):
    norm, arrange = NORMS[name]
    z, dy = rng.normal(size=(2, 30, 2))
    x_hat, dx = reference(name, z, dy, eps=0)
    out = norm(arrange(z * scale).astype(dtype), eps=0)
    assert_allclose(out.y, arrange(x_hat), atol=1e-5)
    assert_allclose(out.backward(arrange(dy))[0] * scale, arrange(dx), atol=1e-5)


@pytest.mark.parametrize("name", [name for name in NORMS if name != "rms"])
@pytest.mark.parametrize(("value", "rows"), [(1000.1, 1000), (1000.1, 333), (0.1, 7), (3e38, 100)])
def test_a_constant_gives_zero(name, value, rows):
    norm, arrange = NORMS[name]
    assert not norm(arrange(np.full((rows, 2), value, np.float32))).y.any()


@each_norm
@pytest.mark.parametrize(("dtype", "result"), [("u1", "f8"), ("i8", "f8"), ("f2", "f2")])
def test_small_dtypes_act_like_their_values(name, dtype, result, rng):
    norm, arrange = NORMS[name]
    x, dy = rng.integers(256, size=(900, 2)).astype(dtype), rng.normal(size=(900, 2))
    x_hat, dx = reference(name, x, dy)
    out = norm(arrange(x))
    assert out.y.dtype == result
    assert_allclose(out.y, arrange(x_hat), atol=2e-3)
    assert_allclose(out.backward(arrange(dy))[0], arrange(dx), atol=1e-4)


@each_norm
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_nan_and_infinity_are_pointed_at(name, bad, rng):
    norm, arrange = NORMS[name]
    clean = arrange(rng.normal(size=(5, 2)))
    dirty, index = clean.copy(), (0,) * (clean.ndim - 1) + (1,)
    dirty[index] = bad
    with pytest.raises(bnlab.NotFiniteError, match=r"x\[(0, )+1\]"):
        norm(dirty)
    with pytest.raises(bnlab.NotFiniteError, match=r"dy\[(0, )+1\]"):
        norm(clean).backward(dirty)


@each_norm
def test_bad_arguments_name_the_cause(name, rng):
    norm, arrange = NORMS[name]
    x = arrange(rng.normal(size=(5, 2)))
    for call, cause in [
        (lambda: norm(0 * x, eps=0), "constant"),
        (lambda: norm(x, eps=-1e-5), "eps"),
        (lambda: norm(x, eps=np.nan), "eps"),
        (lambda: norm(x[:0]), "empty"),
        (lambda: norm(x, gamma=np.ones(1)), r"gamma has shape \(1,\)"),
        (lambda: norm(x, gamma=np.nan), "gamma is NaN"),
        (lambda: norm(x).backward(x[..., :1]), "dy has shape"),
        (lambda: norm(x + 1j), "real numbers"),
        (lambda: norm(3.0), "needs x of shape"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


@pytest.mark.parametrize("groups", [4, 0, -2, 1.5])
def test_groups_must_divide_the_channels(groups):
    with pytest.raises(ValueError, match="groups must"):
        bnlab.group_norm(np.ones((2, 6)), groups)


def test_one_value_per_channel():
    assert_array_equal(bnlab.batch_norm([[5, 7]], beta=[1, 2]).y, [[1, 2]])
    with pytest.raises(ValueError, match="one value per channel"):
        nn.BatchNorm(2).forward(np.array([[5, 7]]), training=True)


def test_a_dataframe_is_its_numbers():
    table = pd.DataFrame({"a": [1, 2, 4], "b": [0.5, 1.5, 9], "c": [True, False, True]})
    expected = bnlab.batch_norm(table.to_numpy(dtype=float)).y
    for form in (table, table.convert_dtypes(), table.astype(object)):
        assert_allclose(bnlab.batch_norm(form).y, expected)
    assert bnlab.layer_norm(table.astype("float32")).y.dtype == np.float32


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ([1, None, 3], "gap"),
        (pd.array([1, None, 3], dtype="Int64"), "gap"),
        ([1, np.inf, 3], "infinite"),
        (["1", "n/a", "3"], "text.*'n/a'"),
        (["1", "2", "3"], "text"),
        (pd.Categorical(["a", "b", "a"]), "text"),
        (pd.date_range("2020-01-01", periods=3), "text"),
    ],
)
def test_a_bad_column_is_named(column, cause):
    with pytest.raises(ValueError, match=f"Column 'body'.*{cause}"):
        bnlab.layer_norm(pd.DataFrame({"acidity": [1, 2, 3], "body": column}))


@each_norm
def test_coarsely_rounded_values_do_not_add_up_their_errors(name, rng):
    norm, arrange = NORMS[name]
    for x in np.float32(1e6 + rng.normal(size=(200, 256, 2))):
        assert_allclose(norm(arrange(x)).y, arrange(reference(name, x, x)[0]), rtol=0, atol=1e-5)
