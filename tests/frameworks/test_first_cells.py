"""What a reader is told, and what is left of lesson 12, when the models cannot be downloaded."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from course import lesson, read
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from bnlab.claims import STRICT
from bnlab.course.saved_results import WORDS


class Hub(BaseHTTPRequestHandler):
    """A stand-in for the hub. It refuses, or it promises a file and never finishes it."""

    def do_HEAD(self):
        self.send_response(self.server.status)
        self.send_header("Content-Length", "50000000" if self.server.status == 200 else "0")
        self.send_header("ETag", '"abc"')
        self.send_header("X-Repo-Commit", self.path.split("/")[-2])
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(bytes(1000 * (self.server.status == 200)))


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        monkeypatch.delenv(STRICT)
        yield server
        server.shutdown()


def pictures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.data["image/png"] for output in outputs if "image/png" in output.get("data", {})]


@pytest.mark.parametrize(
    ("status", "cause"),
    [(403, "127.0.0.1 answered with status 403"), (200, "Error"), (None, "Offline")],
    ids=["blocked", "cut off", "offline"],
)
def test_a_failed_download_names_its_cause_and_costs_no_picture(status, cause, hub, monkeypatch):
    hub.status = status
    monkeypatch.setenv("HF_HUB_OFFLINE", "0" if status else "1")
    notebook = read(lesson("12"))
    (cell,) = [cell for cell in notebook.cells if "= download(" in cell.source]
    mended = new_code_cell("download = lambda *_: None")
    notebook.cells += [mended, new_code_cell(cell.source), new_code_cell(notebook.cells[1].source)]
    NotebookClient(notebook, coalesce_streams=True).execute()

    (message,) = cell.outputs[-1].traceback
    assert "timm/resnet18.a1_in1k from 127.0.0.1: " in message
    assert cause in message.splitlines()[0]
    assert pictures(notebook) == pictures(read(lesson("12")))
    assert (
        WORDS["label"] not in notebook.cells[-1].outputs[0].text
    )  # once it works, cells run again
