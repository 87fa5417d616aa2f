"""A Korean lesson in JupyterLab, whether or not the machine has a Korean font."""

from browser import hangul_in_other_fonts
from course import lesson


def test_its_prose_controls_and_frames_are_drawn_in_our_font(lab):
    english = lesson("04")
    with lab.open(english.parent / "ko" / english.name) as notebook:
        notebook.run_all()
        assert notebook.errors() == []
        explorer = notebook.explorers()[0]
        explorer.locator("select").first.select_option("콜롬비아")
        explorer.get_by_text("(7 − 5) / √(10 + ε) = 0.63").wait_for()
        drawn = ".bnlab-explorer text, .widget-label, .jp-RenderedMarkdown strong"
        assert hangul_in_other_fonts(notebook.page, drawn) == []
