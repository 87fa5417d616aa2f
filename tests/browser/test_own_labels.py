"""A reader's own labels in JupyterLab."""

import nbformat
from course import lesson, read

TABLE = """
names = ["에티오피아", "<img src=x>", "$a$ & $b$ 🇰🇷"]
table = pd.DataFrame([[1, 2], [5, 3], [2, 9]], names, ["산미", "cost in $"])
"""


def test_hangul_dollars_and_tags_show_as_typed(lab, tmp_path):
    coffee = read(lesson("04"))
    (cell,) = [cell for cell in coffee.cells if cell.source.startswith("my_file = ")]
    cell.source = TABLE
    nbformat.write(coffee, tmp_path / "own.ipynb")

    with lab.open(tmp_path / "own.ipynb") as notebook:
        notebook.run_all()
        assert notebook.errors() == []
        menus = notebook.explorers()[0].locator("option").all_text_contents()
        typed = ["에티오피아", "<img src=x>", "$a$ & $b$ 🇰🇷", "산미", "cost in $"]
        assert [name.replace("\N{NO-BREAK SPACE}", " ") for name in menus] == typed
        assert set(typed) <= set(notebook.explorers()[0].locator("svg text").all_text_contents())
