"""What a lesson's kernel writes for the site: both widths, every frame, and claims in order."""

import gzip
import json

from explorer_samples import texts
from nbformat import v4, write
from PIL import Image
from website import drawing, lesson, running

from bnlab.explorers.engine import Explorer, Readout, switch
from bnlab.figures import Picture

CELLS = [
    "from bnlab import explorers, figures\nfrom bnlab.claims import claim\nfrom tqdm import tqdm\n"
    "import sys\nprint('a'); claim('b', True); list(tqdm([1], file=sys.stdout)); print('c')",
    "figures.network([2, 1])",
    "__import__('website.drawing').drawing.LETTERS_PER_FILE = 6000\nexplorers.stretch()",
]


def test_a_run_for_the_site(tmp_path):
    write(v4.new_notebook(cells=list(map(v4.new_code_cell, CELLS))), tmp_path / "a.ipynb")
    hook = f"__import__('website.drawing').drawing.draw_into({str(tmp_path)!r})"
    notebook = running.run(tmp_path / "a.ipynb", hook)
    notebook.cells.insert(0, v4.new_markdown_cell("# Title"))
    assert '>a\n<span class="claim" translate="yes">✓ b</span>\nc</pre>' in lesson.page(
        notebook, "a.ipynb"
    )

    (picture,), (explorer,) = (
        lesson.outputs_of(notebook, k) for k in (drawing.PICTURE, drawing.EXPLORER)
    )
    for name, width in {"wide": 800, "narrow": 400}.items():
        still, layout = picture[name], explorer[name]
        with Image.open(tmp_path / still["file"]) as image:
            assert (still["width"], image.width, image.height // 2) == (
                width,
                2 * width,
                still["height"],
            )
        assert f'viewBox="0 0 {0.72 * width:g} ' in layout["background"]
        assert layout["per_file"] < 41
        for number, centre in [(0, 10), (20, 30), (40, 50)]:
            file = tmp_path / layout["folder"] / f"{number // layout['per_file']}.bin"
            frame = json.loads(gzip.decompress(file.read_bytes()))[number % layout["per_file"]]
            assert abs(float(texts(frame)[0].split()[1][:-1]) - centre) < 0.5


def test_explorers_that_differ_only_in_their_frames_have_their_own_files(tmp_path):
    def explorer(words):
        text = Readout((picture := Picture("", "")).panels()[0])
        return Explorer(picture, lambda on: text.show(words * on), on=switch("", start=False))

    first, second = (
        drawing._explorer(tmp_path, explorer(w))[drawing.EXPLORER]["wide"] for w in "ab"
    )
    assert first["background"] == second["background"]
    assert first["folder"] != second["folder"]
