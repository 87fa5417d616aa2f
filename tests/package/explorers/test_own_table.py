"""Lesson 04 with the reader's own DataFrame. The tables here are invented."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from course import lesson, read
from explorer_samples import TABLES, make, texts
from matplotlib.text import Text

import bnlab
from bnlab import explorers, figures
from bnlab.figures import text
from bnlab.figures.digits import read as read_number
from bnlab.figures.tables import Table


def drawn(picture):
    picture._repr_mimebundle_()  # a missing letter or broken math would warn or raise here
    return [item.get_text() for item in picture.findobj(Text) if item.get_visible()]


def run_lesson(table):
    """Run lesson 04's code with the one cell changed."""
    namespace = {"mine": table}
    code = "\n".join(cell.source for cell in read(lesson("04")).cells if cell.cell_type == "code")
    assert code.count("table = beans\n") == 1
    exec(code.replace("table = beans\n", "table = mine\n"), namespace)
    return namespace


@pytest.mark.parametrize("shape", [(1, 1), (2, 5), (500, 9)])
def test_the_lesson_runs_on_any_shape(shape, rng):
    assert run_lesson(pd.DataFrame(rng.normal(size=shape)))["by_batch"].y.shape == shape


def test_a_long_table_is_computed_whole_and_says_so():
    table = pd.DataFrame({"a": np.arange(1001), "b": 5})
    explorer = explorers.pick_a_cell(table)
    words = "\n".join(texts(explorer.svg()))
    assert "(0 − 500) / √(83500 + ε)" in words
    assert "Computed on all 1,001 rows and 2 columns; showing the first 6 rows" in words


def test_labels_show_as_typed():
    rows, columns = ["<b>x</b>", r"$\oops$"], ["$5 or $6", "a<b & c"]
    table = pd.DataFrame(np.eye(2), rows, columns)
    assert {*rows, *columns} <= set(drawn(figures.tables(table, {"x": table}, title="")))
    explorer = explorers.change_a_cell(table)
    assert list(explorer.controls["row"].names) == rows
    assert {*rows, *columns} <= set(texts(explorer.svg()))


def test_a_letter_that_no_font_has_does_not_cost_the_picture(monkeypatch):
    monkeypatch.setattr(text.font_manager, "findSystemFonts", list)
    name = "뷁 🇳🇿 flag"
    table = pd.DataFrame([1, 2], [name, "b"])
    assert "A box stands for" in "".join(drawn(figures.tables(table, {"x": table}, title=name)))
    explorer = explorers.pick_a_cell(table)
    assert explorer._repr_mimebundle_()[0]["image/png"]
    assert name in texts(explorer.svg())


def test_a_heading_is_broken_only_between_words():
    names = ["population", "life expectancy", "unemployment", "birth_rate"]
    table = pd.DataFrame(np.eye(4), ["United Kingdom of Great Britain", *"abc"], names)
    ax = figures.tables(table, dict.fromkeys("xyz", table), title="").axes[0]
    words = [word for label in ax.get_xticklabels() for word in label.get_text().split()]
    assert words == ["population", "life", "expectancy", "unemployment", "birth_rate"]


def test_digits_follow_each_columns_spread():
    shown = texts(make("pick_a_cell pressure").svg())
    assert {"1012.4", "1013.2", "0.011", "0.014"} <= set(shown)
    assert "(1012.4 − 1012.9) / √(0.136 + ε) = −1.36" in shown
    gdp = pd.DataFrame([793_790_000_000, 53_440_000_000, 34_100_000_000])
    assert {"7.94e+11", "5.34e+10", "3.41e+10"} <= set(texts(explorers.pick_a_cell(gdp).svg()))
    assert {"0.0001", "0.0009", "−2e−12", "0.1"} <= set(texts(make("pick_a_cell tiny").svg()))


FAR_APART = pd.DataFrame(
    {"people": [1.4e9, 11312, 0.3, 7e8], "area": [9.6e6, 11312.5, 0.0004, 2e-30]}, list("wxyz")
)


def test_small_numbers_keep_their_digits_beside_large_ones():
    for shown in (
        drawn(figures.tables(FAR_APART, {"x": FAR_APART}, title="")),
        texts(explorers.pick_a_cell(FAR_APART).svg()),
    ):
        assert {"11312", "11312.5", "0.3", "0.0004", "2e−30"} <= set(shown)
    assert texts(explorers.pick_a_cell(FAR_APART).frame(row=2))[0].startswith("(0.3 − ")
    assert "framed score: 0.3 + 0 × " in explorers.change_a_cell(FAR_APART).frame(row=2)


@pytest.mark.parametrize("seed", range(8))
def test_every_number_in_a_table_is_near_what_it_stands_for(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(5, 3)) * 10.0 ** rng.integers(-5, 10, (5, 3 if seed % 2 else 1))
    table, by_batch, by_layer = Table.of(x), bnlab.batch_norm(x), bnlab.layer_norm(x)
    for values in (x, x - by_batch.mean, x - by_layer.mean[:, None], by_batch.y, by_layer.y):
        shown = np.vectorize(read_number)(table.cells(values))
        np.testing.assert_allclose(shown, values, rtol=0.005 if values is x else 0.05)


def test_a_small_result_is_not_0_and_rounding_noise_is():
    table = pd.DataFrame({"a": [-1, 0.003, 1], "b": [0.1, 0.2, 0.3]})
    cells = Table.of(table).cells(bnlab.batch_norm(table).y)
    assert cells[1].tolist() == ["0.00245", "0.00"]
    assert texts(explorers.change_a_cell(table).frame()).count("0.002") == 1
    assert texts(explorers.pick_a_cell(table).frame(row=1, column=1))[0].endswith("= 0.00")


@pytest.mark.parametrize("ends", [("2023", "2024"), ("a" * 90 + "1", "a" * 90 + "2")])
def test_long_names_that_differ_only_at_the_end_can_be_told_apart(ends):
    start = " washed arabica from the cooperative on the eastern slope, harvest of "
    names = [f"{farm}{start}{end}" for farm in ("Huila", "Sidama") for end in ends]
    table = pd.DataFrame(np.eye(4), names, names)
    for panels in ("x", "xyz"):
        ax = figures.tables(table, dict.fromkeys(panels, table), title="").axes[0]
        for labels in (ax.get_yticklabels(), ax.get_xticklabels()):
            shown = [label.get_text() for label in labels]
            assert [(name[0], name[-1]) for name in shown] == [(n[0], n[-1]) for n in names]
    in_the_menu = explorers.pick_a_cell(table).controls["row"].names
    assert len({name[:25] for name in in_the_menu}) == 4  # a closed menu shows no more


def check_by_hand(table):
    """Work each calculation from the digits that are shown. They must give the shown result."""
    explorer, right = (
        explorers.pick_a_cell(table),
        (bnlab.batch_norm(table), bnlab.layer_norm(table)),
    )
    for state in explorer.states():
        for line, out in zip(texts(explorer.frame(**state)), right, strict=True):
            left, result = line.replace("−", "-").replace("ε", "0").split(" = ")
            by_hand = eval(left.replace("√", "sqrt"), {"sqrt": np.sqrt})
            assert by_hand == pytest.approx(float(result), abs=0.01), line
            assert float(result) == pytest.approx(out.x_hat[*state.values()], abs=0.0051), line


@pytest.mark.parametrize("name", TABLES)
def test_a_shown_calculation_checks_by_hand(name):
    check_by_hand(TABLES[name])


@pytest.mark.parametrize("seed", range(8))
def test_it_checks_by_hand_at_any_offset_and_scale(seed):
    rng = np.random.default_rng(seed)
    offsets = rng.choice([0, -1, 1], 3) * 10 ** rng.uniform(0, 9, 3)
    check_by_hand(pd.DataFrame((offsets + rng.normal(size=(4, 3))) * 10 ** rng.uniform(-9, 9, 3)))


def test_epsilon_is_named_where_it_matters():
    shown = texts(make("pick_a_cell tiny").svg())
    assert "(0.0001 − 0.0004) / √(0.00000009 + 0.00001) = −0.09" in shown
    note = "not far above ε"
    assert note in "".join(shown)
    assert note not in "".join(texts(make("pick_a_cell").svg()))
    table = TABLES["tiny"]
    assert note in figures.tables(table, {"x": table}, title="", var=table.var()).alt


@pytest.mark.parametrize(
    ("name", "column", "sum_"),
    [
        ("altitudes", 0, "2075 + 3 × 100 = 2375"),
        ("pressure", 0, "1012.4 + 3 × 0.1 = 1012.7"),
        ("pressure", 1, "0.011 + 3 × 0.001 = 0.014"),
    ],
)
def test_a_step_suits_the_column_and_is_shown(name, column, sum_):
    assert f"framed score: {sum_}" in texts(
        make(f"change_a_cell {name}").frame(column=column, change=3)
    )


@pytest.mark.parametrize(
    ("file", "options", "advice"),
    [
        ("a;b\n1;2\n3;4", {}, "'a;b'.*sep=';'"),
        ("a;b\n1;2\n3;4", {"index_col": 0}, "'a;b'.*sep=';'"),
        ("a\tb\n1\t2\n3\t4", {}, r"sep='\\t'"),
        ("a,b\n1,2\n3,4", {"sep": ";"}, "'a,b'.*sep=','"),
        ("a;b\n1;2,5\n3;4,5", {"sep": ";"}, "'b' holds text.*decimal="),
        ("name,a\nx,1\ny,2", {}, r"'name' holds text.*set_index\('name'\)"),
        ("a,b,\n1,2,\n3,4,", {}, "'Unnamed: 2' has only gaps.*read_table"),
        ("a,b\n1,2,\n3,4,", {}, "'b' has only gaps.*wrong heading.*read_table"),
        ("Beans,\na,b\n1,2", {}, "holds text.*skiprows="),
        ("a,b\n1,\n3,4", {}, "'b' has a gap.*dropna"),
        ("name,a\nx,1\ny,2\nTotal,3", {"index_col": 0}, "'Total' is labelled as a total"),
    ],
)
def test_a_misread_file_names_the_column_and_the_cure(file, options, advice):
    table = pd.read_csv(io.StringIO(file), **options)
    for use in (bnlab.batch_norm, explorers.pick_a_cell, explorers.change_a_cell):
        with pytest.raises(ValueError, match=advice):
            use(table)


def test_advice_that_makes_a_new_table_assigns_it():
    table = pd.read_csv(io.StringIO("name,a\nx,1\ny,3"))
    with pytest.raises(ValueError, match="holds text") as caught:
        bnlab.batch_norm(table)
    exec(re.search(r"use (table.*?\));", str(caught.value))[1], namespace := {"table": table})
    assert bnlab.batch_norm(namespace["table"]).mean == 2
