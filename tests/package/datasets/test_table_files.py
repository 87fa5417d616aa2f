"""The reader's own file in lesson 04. The tables here are invented."""

import nbformat
import pytest
from course import lesson, read
from nbclient import NotebookClient

from bnlab import datasets

USUAL = "bean,acidity,body\nKenya,1,3.5\nPeru,1200,-4.25\n"
NUMBERS = [[1, 3.5], [1200, -4.25]]


@pytest.fixture
def table(tmp_path):
    def from_file(content, **options):
        path = tmp_path / "내 표.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return datasets.read_table(path, **options)

    return from_file


@pytest.mark.parametrize(
    "content",
    [
        USUAL,
        "\ufeff" + USUAL.replace("\n", "\r\n"),
        USUAL.replace("\n", "\r"),
        "\n\n" + USUAL + ",,\n \n",
        USUAL.replace("\n", ",\n"),
        "bean,acidity,body\nKenya,1,3.5,\nPeru,1200,-4.25,",
        "," + USUAL.replace("\n", "\n,"),
        USUAL.replace(",", ", "),
        USUAL.replace(",", "\t"),
        USUAL.replace(",", ";"),
        USUAL.replace("bean", ""),
        USUAL.replace("1200", '"1,200"').replace("-", "−"),
        "bean;acidity;body\nKenya;1;3,5\nPeru;1.200;-4,25",
        'bean,acidity,body\nKenya,1,"3,5"\nPeru,1200,"-425e-2"',
    ],
)
def test_the_usual_file_however_it_is_saved(content, table):
    found = table(content)
    assert (list(found.index), list(found.columns)) == (["Kenya", "Peru"], ["acidity", "body"])
    assert found.to_numpy().tolist() == NUMBERS


@pytest.mark.parametrize(
    ("content", "options", "rows", "columns"),
    [
        ("a,b\n1,3.5,\n1200,-4.25,", {}, [0, 1], ["a", "b"]),
        (",a,b\n5,1,3.5\n7,1200,-4.25", {}, ["5", "7"], ["a", "b"]),
        ("id,a,b\n5,1,3.5\n7,1200,-4.25", {"names": True}, ["5", "7"], ["a", "b"]),
        ("Gewicht, kg;Größe, cm\n1;3,5\n1200;-4,25", {}, [0, 1], ["Gewicht, kg", "Größe, cm"]),
        ("day,a,b\n2024-01-02,1,3.5\n3.1.2024,1200,-4.25", {}, ["2024-01-02", "3.1.2024"], None),
        ('n,a,b\n"x; y",1,3.5\n"NA; z",1200,-4.25', {}, ["x; y", "NA; z"], None),
        ("1,3.5\n1200,-4.25", {"header": False}, [0, 1], ["column 1", "column 2"]),
        ("n,2023,2024\nx,1,3.5\ny,1200,-4.25", {"header": True}, ["x", "y"], ["2023", "2024"]),
        ("a,b\n1,3.5\n1200,-4.25".encode("utf-16"), {"encoding": "utf-16"}, [0, 1], None),
    ],
)
def test_names_and_headings(content, options, rows, columns, table):
    found = table(content, **options)
    assert (list(found.index), list(found.columns)) == (rows, columns or ["a", "b"])
    assert found.to_numpy().tolist() == NUMBERS


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("body weight\n70.5\n80", {}, [70.5, 80]),
        ("Gewicht\n70,5\n80", {}, [70.5, 80]),
        ("n,a\nx,1.234\ny,2.500", {}, [1.234, 2.5]),
        ("n;a\nx;1.234\ny;2.500", {"decimal": ","}, [1234, 2500]),
        ("a\n100000000000000000001\n0", {}, [10**20 + 1, 0]),
    ],
)
def test_one_column(content, options, expected, table):
    assert table(content, **options).squeeze(axis=1).tolist() == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "needs a line of headings"),
        ("a,b\n", "needs a line of headings"),
        (USUAL.encode("utf-16"), "not text in the encoding utf-8.*CSV UTF-8"),
        (USUAL.encode("utf-16-le"), "not text in the encoding utf-8"),
        ("산미,단맛\n1,2".encode("cp949"), "cp949"),
        ("My beans\n" + USUAL, "Line 1 has no heading for column 2.*title"),
        ("My beans,,\n" + USUAL, "title"),
        ("a,b\n1,2\n3,4,5", "Line 3 has more values"),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9", "Line 4 has more values"),
        ("n,a\n1a,1\n2b,2", "names=True"),
        ("1,2\n3,4", "header=True.*header=False"),
        ("Kenya,1,2\nPeru,3,4", "header=True.*header=False"),
        ("n,a,day\nx,1,2024-01-02", "Line 2, column 'day', holds '2024-01-02'.*that column.$"),
        ("a,b\n1,2\n\n3,", "Line 4, column 'b', is empty"),
        ("a,b\n1,2\nn/a,4\n5,6", "Line 3, column 'a', holds 'n/a'"),
        ("a,b\n5%,2\n6%,4", "holds '5%'"),
        ("a,b\n1,nan\n2,inf", "holds 'nan'"),
        ("a;b\n1,5;2.5", "all with a comma"),
        ("a;b\n1;12.500", 'means 12.5, .*decimal=".".*means 12500, .*decimal=","'),
        ('a,b\n1,"12,500"', "means 12500.*means 12.5"),
        ("a b\n1 2\n3 4", "between its columns|not a plain number"),
        (USUAL + "Total,1201,0", "Line 4, 'Total', is a total"),
        pytest.param('a,b\n"1,2\n' + "3,4\n" * 40_000, "never closed", id="open quote"),
    ],
)
def test_one_short_message_names_the_cause(content, cause, table):
    with pytest.raises(ValueError, match=cause) as caught:
        table(content)
    (shown,) = caught.value._render_traceback_()
    assert len(shown) < 260


def run_with(name, folder):
    notebook = read(lesson("04"))
    (cell,) = [cell for cell in notebook.cells if cell.source.startswith('my_file = r""')]
    cell.source = cell.source.replace('r""', f'r"{name}"')
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    nbformat.validate(notebook)
    return [output for cell in notebook.cells for output in cell.get("outputs", [])], cell


def test_the_reader_types_only_the_files_name(tmp_path):
    (tmp_path / "my beans.csv").write_text(USUAL, "utf-8")
    outputs, cell = run_with("my beans.csv", tmp_path)
    assert "Kenya" in cell.outputs[0].data["text/plain"]
    assert [output for output in outputs if output.output_type == "error"] == []

    outputs, cell = run_with("my_beans.csv", tmp_path)
    (error,) = cell.outputs
    assert "NameError" in [output.get("ename") for output in outputs]  # and not the beans
    (line,) = error.traceback
    assert line.startswith("There is no file 'my_beans.csv' in ")
