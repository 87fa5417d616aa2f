"""Keep dead widgets out of saved lessons. Jupyter's server loads this file as an extension.

An explorer's output holds a live widget and a still. The widget dies with its kernel, yet on
reopening JupyterLab would prefer it to the still, and show "model not found".
"""

from typing import Any

from bnlab.course.notebooks import Notebook

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_dead_widgets(notebook: Notebook) -> None:
    """Remove each widget's view, unless the reader has chosen to save the widgets' state too."""
    if "widgets" not in notebook.get("metadata", {}):
        for cell in notebook["cells"]:
            for output in cell.get("outputs", []):
                output.get("data", {}).pop(WIDGET_VIEW, None)


def is_only_a_widget(output: dict[str, Any]) -> bool:
    """Whether it is a widget with no still, such as the progress bar of a first download."""
    return set(output.get("data", {})) - {"text/plain"} == {WIDGET_VIEW}


def before_saving(model: dict[str, Any], **_: Any) -> None:
    """Notebooks that have nothing to do with bnlab are left alone."""
    notebook = model.get("content") if model.get("type") == "notebook" else None
    if notebook and any("bnlab" in "".join(cell.get("source", "")) for cell in notebook["cells"]):
        drop_dead_widgets(notebook)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(before_saving)
