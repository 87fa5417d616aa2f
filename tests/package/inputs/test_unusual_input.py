"""Labels, digits and dtypes must reach the arithmetic whole, or be refused by name."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import bnlab
from bnlab import datasets, figures, nn

BY_NAME = pd.Series({"body": 100, "sweetness": 10, "acidity": 1})
FOUR_STEPS = np.array([-3, -1, 1, 3]) / np.sqrt(5)  # x-hat of four evenly spaced numbers
NANOSECONDS = np.array([0, 100, 200, 300]) + 1_700_000_000_000_000_000


def test_gamma_goes_to_the_column_that_it_names():
    in_order = BY_NAME[datasets.coffee().columns]
    assert_allclose(bnlab.batch_norm(datasets.coffee(), in_order).y[0], [-0.63, -10, 44.72], 5e-3)


@pytest.mark.parametrize(
    "call",
    [
        lambda beans: bnlab.batch_norm(beans, BY_NAME),
        lambda beans: bnlab.batch_norm(beans, beta=BY_NAME),
        lambda beans: bnlab.layer_norm(beans, BY_NAME),
        lambda beans: bnlab.layer_norm(beans.loc["Brazil"], BY_NAME),
        lambda beans: bnlab.layer_norm(beans.T, BY_NAME, axis=0),
        lambda beans: bnlab.layer_norm(beans, beans.iloc[:, ::-1], axis=(0, 1)),
        lambda beans: bnlab.rms_norm(beans, BY_NAME),
        lambda beans: bnlab.group_norm(beans, 1, BY_NAME),
        lambda beans: bnlab.batch_norm(beans, BY_NAME.rename({"body": "bdoy"})),
        lambda beans: bnlab.batch_norm(beans).backward(beans.iloc[:, ::-1]),
        lambda beans: bnlab.batch_norm(beans).backward(beans.iloc[::-1]),
        lambda beans: figures.tables(beans, {"x": beans.iloc[::-1]}, title=""),
        lambda beans: figures.tables(beans, {"gamma": BY_NAME}, title=""),
        lambda beans: datasets.Dataset(beans, [0, 1, 0, 1], beans.iloc[:, ::-1], [0, 1, 0, 1]),
        lambda beans: datasets.Dataset(beans, beans.body.iloc[::-1], beans, beans.body),
        lambda beans: datasets.Dataset(beans, beans.body, beans, beans.body.iloc[::-1]),
        lambda beans: nn.evaluate(nn.mlp([3, 8]), beans, beans.body.iloc[::-1]),
        lambda beans: nn.train_step(nn.mlp([3, 8]), beans, beans.body.iloc[::-1], nn.SGD(0.1)),
    ],
)
def test_labels_that_disagree_are_refused(call):
    with pytest.raises(ValueError, match=r"labels of .* differ.*'(body|bdoy|Sumatra)'"):
        call(datasets.coffee())


def test_pandas_own_numbering_is_not_a_label():
    beans = datasets.coffee()
    assert_array_equal(
        bnlab.batch_norm(beans, pd.Series([1, 10, 100])).y, bnlab.batch_norm(beans, [1, 10, 100]).y
    )
    numbered = beans.reset_index(drop=True)
    with pytest.raises(ValueError, match="labels of y_train"):
        datasets.Dataset(numbered.iloc[[2, 0, 3, 1]], numbered.body, numbered, numbered.body)


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame([[1, 4, 7], [1, 4, 7]], ["Java", "Sumatra"]),
        pd.DataFrame([1, 2, 3], ["spring", "winter", "summer"]),
        pd.DataFrame([1, 2, 3], ["a", "b", "Total Recall"]),
        pd.DataFrame([1, 2, 3]),
        pd.DataFrame({"P(a|b)": [1, 3]}),
        pd.DataFrame({"a;b": [1, 3]}),
        pd.DataFrame({"weight, kg": [1, 3]}),
        pd.DataFrame({"Unnamed: 0": [1, 3], "b": [2, 9]}),
        pd.Series({"mean": 1, "total": 5, "count": 3}).to_frame().T,
    ],
)
def test_finite_numbers_are_never_refused_on_a_guess(table):
    assert_array_equal(bnlab.batch_norm(table).y, bnlab.batch_norm(table.to_numpy()).y)


@pytest.mark.parametrize(
    "label", ["Total", " TOTAL: ", "sum", "Grand Total", "합계", ("x", "Total")]
)
@pytest.mark.parametrize("place", [0, 3])
def test_a_row_labelled_as_a_total_is_refused_whatever_it_holds(label, place):
    names = [("x", name) if isinstance(label, tuple) else name for name in "abc"]
    values = [33.3] * 3
    names.insert(place, label)
    values.insert(place, 100)
    series = pd.Series(values, pd.Index(names))
    for table in (series, series.to_frame()):
        with pytest.raises(ValueError, match=r"labelled as a total.*drop"):
            bnlab.batch_norm(table)


def test_a_feature_may_be_called_total():
    table = pd.DataFrame({"tip": [1, 2], "total": [10, 30]})
    assert_allclose(bnlab.batch_norm(table, table.max()).y[1], [2, 30], 1e-4)
    assert_allclose(bnlab.layer_norm(table).y[0], [-1, 1], 1e-4)


@pytest.mark.parametrize(
    "x",
    [
        NANOSECONDS,
        -NANOSECONDS[::-1],
        NANOSECONDS.astype(np.uint64) + np.uint64(2**63),
        NANOSECONDS.tolist(),
        [1.7e18, *NANOSECONDS[1:].tolist()],
        [10**30 + step for step in range(4)],
        [Decimal(10**20) + Decimal(step) / 10 for step in range(4)],
        [1 + Fraction(step, 10**20) for step in range(4)],
        pd.Series(NANOSECONDS),
        pd.Series(NANOSECONDS, dtype="Int64"),
        np.float64(2**52) + np.arange(4),
        np.longdouble(1) + np.finfo(np.longdouble).eps * np.arange(4),
    ],
)
def test_no_digit_is_lost_on_entry(x):
    for norm in (bnlab.batch_norm, bnlab.layer_norm):
        assert_allclose(norm(x, eps=0).y, FOUR_STEPS, 1e-12)


def test_long_integers_keep_their_digits_in_every_norm():
    table = pd.DataFrame({"time": NANOSECONDS, "price": [0.5, 1, 1.5, 2]})
    assert_allclose(bnlab.batch_norm(table, eps=0).y.T, [FOUR_STEPS] * 2)
    assert_allclose(bnlab.instance_norm(NANOSECONDS[None, None]).y[0, 0], FOUR_STEPS)
    assert_allclose(bnlab.rms_norm(NANOSECONDS).y, 1)
    masked = bnlab.masked_batch_norm(np.append(NANOSECONDS, 0)[None, :, None], [[1, 1, 1, 1, 0]])
    assert_allclose(masked.y.ravel(), [*FOUR_STEPS, 0])


def test_what_computes_in_floats_refuses_digits_that_it_would_lose():
    x, labels = NANOSECONDS[:, None], [0, 1, 0, 1]
    for call in (
        lambda: nn.BatchNorm(1).forward(x, training=True),
        lambda: nn.Sequential(nn.BatchNorm(1)).forward(x, training=True),
        lambda: datasets.Dataset(x, labels, x, labels),
    ):
        with pytest.raises(ValueError, match=r"more digits than float64.*Subtract"):
            call()
    days_apart = 1_700_000_000_000_000_001 + 86_400 * 10**9 * np.arange(4)
    assert_allclose(nn.BatchNorm(1).forward(days_apart, training=True), FOUR_STEPS)
    with pytest.raises(ValueError, match="too large for float64"):
        bnlab.batch_norm([1, 10**400])


@pytest.mark.parametrize("dtype", [">f2", ">f4", ">f8", ">i2", "longdouble", "bool"])
def test_any_real_dtype_gives_the_usual_result(dtype, rng):
    x = rng.integers(2, size=(3, 2, 4, 4))
    dy = rng.normal(size=x.shape)
    for norm in (bnlab.batch_norm, bnlab.layer_norm, bnlab.rms_norm, bnlab.instance_norm):
        out, usual = norm(x.astype(dtype)), norm(x)
        assert_allclose(out.y, usual.y, atol=3e-3)
        assert_allclose(out.backward(dy)[0], usual.backward(dy)[0], 3e-3, 3e-3)
    net = nn.Sequential(nn.BatchNorm(2), nn.Conv2d(2, 1, 3, seed=0), nn.Flatten())
    for training in (True, False):
        expected = net.forward(x, training=training)
        assert_allclose(net.forward(x.astype(dtype), training=training), expected, atol=1e-2)


@pytest.mark.parametrize(
    "x", [np.array([1, 2], "timedelta64[ns]"), np.array([1, 2], "datetime64[ns]"), {1: 2}, None]
)
def test_what_is_not_a_number_is_refused(x):
    with pytest.raises(ValueError, match="must hold real numbers"):
        bnlab.batch_norm(x)


@pytest.mark.parametrize("labels", [[True, False], [1.0, 0.0], np.uint64([1, 0])])
def test_labels_may_be_any_kind_of_whole_number(labels):
    logits = np.array([[0.0, 2], [1, 0]])
    expected = (np.log(1 + np.exp(-2)) + np.log(1 + np.exp(-1))) / 2
    assert nn.softmax_cross_entropy(logits, labels)[0] == pytest.approx(expected)
    assert_array_equal(datasets.Dataset(logits, labels, logits, labels).y_val, [1, 0], strict=True)


@pytest.mark.parametrize(
    ("labels", "advice"),
    [
        (np.eye(2), r"one-hot.*argmax\(axis=1\)"),
        ([[1], [0]], "ravel"),
        (["cat", "dog"], "return_inverse"),
        ([0.5, 1], "class numbers"),
        ([-1, 1], "class numbers"),
        ([np.nan, 1], "class numbers"),
    ],
)
def test_other_labels_get_the_remedy(labels, advice):
    x = np.eye(2)
    for call in (
        lambda: nn.softmax_cross_entropy(x, labels),
        lambda: nn.evaluate(nn.mlp([2, 2]), x, labels),
        lambda: datasets.Dataset(x, labels, x, labels),
    ):
        with pytest.raises(ValueError, match=advice):
            call()
