"""The playground in a real JupyterLab, where moves arrive while it is training."""

from bench.playground import DEPTH, RATE, wait_for, write_notebook

WATCH = """explorer => {
  window.seen = new Set();
  new MutationObserver(() => explorer.querySelectorAll('.bnlab-working, .bnlab-frame text')
    .forEach(node => seen.add(node.textContent))
  ).observe(explorer, {subtree: true, childList: true});
}"""


def test_it_says_that_it_is_working_and_skips_the_settings_on_the_way(lab, tmp_path):
    with lab.open(write_notebook(tmp_path / "playground.ipynb")) as notebook:
        notebook.run_all()
        (explorer,) = notebook.explorers()
        explorer.evaluate(WATCH)
        moves = [(DEPTH, "ArrowRight")] * 2 + [(RATE, "ArrowRight")] * 2
        wait_for(notebook, moves, "depth 20, batch size 32, rate 1,")
        seen = notebook.page.evaluate("[...seen]")
        assert "Training with batch norm (2 of 3) …" in seen
        assert {text for text in seen if text.startswith("depth") and "depth 6" not in text} == {
            "depth 20, batch size 32, rate 1, weights 1 × He's, ReLU"
        }
        explorer.locator(".bnlab-working").wait_for(state="detached")
        assert notebook.errors() == []
