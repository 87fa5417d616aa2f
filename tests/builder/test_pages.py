"""From a notebook to a page's Markdown and HTML. Nothing is run, and no site is needed."""

import json

import pytest
from bs4 import BeautifulSoup
from docutils import nodes
from markdown_it import MarkdownIt
from nbformat import v4
from website import assets, book, formulas, lesson, markdown, markup
from website.drawing import CLAIM, EXPLORER

text, code = v4.new_markdown_cell, v4.new_code_cell


def shown(source):
    parser = MarkdownIt().use(
        markdown.for_the_site, {"README.md": "overview.md", "01.ipynb": "01.md"}
    )
    return parser.render(source).strip()


def page(*cells):
    return lesson.page(v4.new_notebook(cells=[text("# Title\n\nWords."), *cells]), "01.ipynb")


def soup(html):
    return BeautifulSoup(html, "html.parser")


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ('A <span class="notebook-only">b *c*</span>.', "<p>A.</p>"),
        ("A<span class='x notebook-only'>b <span>c</span> d</span>.", "<p>A.</p>"),
        (
            'A <span class="notebook-only">run.</span><!-- site: press **Check**. -->',
            "<p>A press <strong>Check</strong>.</p>",
        ),
        ("<!-- site: Only *here*. -->", "<p>Only <em>here</em>.</p>"),
        (
            '<div class="notebook-only">\n\nA\n\n<div>\n\nB\n\n</div>\n\nC\n\n</div>\n\nD',
            "<p>D</p>",
        ),
        ("A <!-- a remark --> b", "<p>A <!-- a remark --> b</p>"),
        ("`<!-- site: a -->`", "<p><code>&lt;!-- site: a --&gt;</code></p>"),
        (
            '```\n<div class="notebook-only">\n```',
            "<pre><code>&lt;div class=&quot;notebook-only&quot;&gt;\n</code></pre>",
        ),
    ],
)
def test_words_for_the_notebook_go_and_words_for_the_site_come(source, html):
    assert shown(source) == html


def test_words_for_the_notebook_that_never_end_are_an_error():
    with pytest.raises(ValueError, match="never closed"):
        shown('A <span class="notebook-only">b')


@pytest.mark.parametrize(
    ("address", "new"),
    [
        ("../README.md#the-package", "overview.md#the-package"),
        ("../notebooks/01.ipynb", "01.md"),
        ("#here", "#here"),
        ("https://example.org/a/README.md", "https://example.org/a/README.md"),
    ],
)
def test_a_link_leads_to_the_page_that_its_file_has_become(address, new):
    assert soup(shown(f"[a]({address})")).a["href"] == new
    assert soup(shown(f"A<!-- site: [a]({address}) -->")).a["href"] == new
    assert address in shown(f"`[a]({address})`")


def test_a_picture_is_looked_for_beside_the_pages():
    assert soup(shown("![a](docs/sliders.gif)")).img["src"] == "sliders.gif"


def test_a_title_and_its_question_are_read():
    heading = markdown.opening_heading("## A *b*\n\nSo. **Is `x` *so*?** And **more**.")
    assert (heading.rank, heading.words) == (2, "A *b*")
    assert markdown.first_bold(heading.rest) == "Is `x` *so*?"
    assert markdown.opening_heading("Words\n\n# Later") is None
    assert markdown.formulas("$a$ `$$b$$`\n\n$$c \\tag{1.1}$$") == ["c \\tag{1.1}"]


def test_a_cell_for_the_notebook_is_left_out():
    assert "secret" not in page(code("secret = 1", metadata={"tags": ["notebook-only"]}))


def test_folded_code_takes_its_claims_with_it_and_leaves_its_table_in_view():
    outputs = [
        v4.new_output("display_data", {CLAIM: {"line": "claimed"}}),
        v4.new_output("display_data", {"text/html": "<table></table>"}),
    ]
    hidden = {"jupyter": {"source_hidden": True}}
    inside, after = page(code("# Set <up>\nx = 1", outputs=outputs, metadata=hidden)).split(
        "</details>"
    )
    assert '<details class="code"><summary>Code: Set &lt;up&gt; (1 ✓)</summary>' in inside
    assert ("claimed" in inside, "<table>" in after) == (True, True)
    assert 'class="code answer"' in page(code("# a", metadata=hidden | {"tags": ["spoiler"]}))


def test_an_exercise_gets_its_stub_and_what_was_written_out_above_it():
    above = "from a import b, c\nimport d\nX = np.array([1, 2])\ny = train(X)\ndef f(): return 1"
    stub = 'def mine(x):\n    return "<b>"'
    cells = code(above), code(f"{stub}\n\n\ncheck('mine', mine)  # go"), code("LATER = 1")
    holder = soup(page(*cells)).select_one(".exercise")
    assert (holder["data-name"], holder.select_one(".plain").text) == ("mine", stub)
    setup = ["from a import b", "from a import c", "import d", "X = np.array([1, 2])"]
    assert json.loads(holder["data-setup"]) == [*setup, "def f():\n    return 1"]
    assert "answer-file" in page(*cells)
    assert "answer-file" not in page(code('check("mine", other)'))


def test_a_claim_is_known_by_its_kind_and_not_by_its_tick():
    outputs = [
        v4.new_output("stream", text="✓ <printed>\n"),
        v4.new_output("stream", name="stderr", text="a warning"),
        v4.new_output("display_data", {CLAIM: {"line": "<claimed>"}}),
        v4.new_output("stream", text="after\n"),
    ]
    (box,) = soup(page(code("pass", outputs=outputs))).select("pre.output")
    assert box.text == "✓ <printed>\n<claimed>\nafter"
    assert [span.text for span in box.select(".claim")] == ["<claimed>"]


def test_an_output_that_cannot_be_shown_is_an_error():
    output = v4.new_output("display_data", {"image/png": "", "text/plain": "a figure"})
    with pytest.raises(ValueError, match="image/png"):
        page(code("pass", outputs=[output]))


def test_an_explorer_starts_where_the_notebooks_does():
    def control(kind, start):
        return {"kind": kind, "label": "<γ>", "names": ["<a>", "b"], "start": start}

    layout = {"folder": "f", "per_file": 3, "background": "", "frame": ""}
    controls = [control(kind, start) for kind in ("slider", "menu", "switch") for start in (0, 1)]
    output = v4.new_output(
        "display_data", {EXPLORER: {"controls": controls, "wide": layout, "narrow": layout}}
    )
    made = page(code("explorers.mine()", outputs=[output]))
    html = soup(made)
    assert "explorers.mine" not in made
    assert [(each["value"], each["max"]) for each in html.select(".slider input")] == [
        ("0", "1"),
        ("1", "1"),
    ]
    assert [each.text for each in html.select(".slider b, [selected]")] == ["<a>", "b"] * 2
    assert [each.has_attr("checked") for each in html.select(".switch input")] == [False, True]
    assert {each.text for each in html.select("label > span")} == {"<γ>"}


def test_a_table_loses_its_own_style_and_keeps_each_range_on_one_line():
    table = '<style>td {}</style><table border="1"><tr><th></th><td>9 (8 or 10)</td></tr></table>'
    cells = "<td></td><td>9 (8\u00a0or\u00a010)</td>"
    assert markup.rich(table) == f'<div class="output"><table><tr>{cells}</tr></table></div>'


def test_a_line_of_formulas_is_cut_only_at_its_own_wide_spaces():
    assert formulas.side_by_side(r"a, \qquad b \quad c") == ["a,", "b", "c"]
    whole = r"\left( a \quad b \right) + \text{c \quad d}"
    assert formulas.side_by_side(whole) == [whole]


def test_a_cited_equation_becomes_a_link_to_its_page():
    made = formulas._with_links("(P.1), (13.8) or (0.5)", {"P.1": "primer", "13.8": "13"})
    assert "".join(node.astext() for node in made) == "(P.1), (13.8) or (0.5)"
    links = [node["refuri"] for node in made if isinstance(node, nodes.reference)]
    assert links == ["primer.html#eq-P.1", "13.html#eq-13.8"]


def test_figures_are_dark_if_that_is_chosen_or_left_to_a_dark_system():
    always, on_a_dark_system = book._dark_figures({}).split("prefers-color-scheme: dark")
    assert ('"dark"' in always, '"auto"' in always) == (True, False)
    assert '"auto"' in on_a_dark_system


def test_pythons_folder_is_named_after_its_contents(tmp_path):
    names = set()
    for content in ("a", "b", "a"):
        (tmp_path / "bnlab.zip").write_text(content)
        names.add(assets.name_for(tmp_path))
    assert len(names) == 2
