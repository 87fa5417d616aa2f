"""Drive a private JupyterLab in headless Chromium. The browser test and the benchmark use this."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, sync_playwright

LONGEST_RUN_MS = 600_000

SETTINGS = {
    # Render every cell, also those outside the window, so that all of them can be examined.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
    "docmanager-extension/plugin": {"autosave": False},
}
TROUBLE = [
    "[data-mime-type='application/vnd.jupyter.stderr']",
    "[data-mime-type='application/vnd.jupyter.error']",
    ".jupyter-widgets-error-widget",
    ".bnlab-error",
]
QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

# Work one control, and resolve with the milliseconds until a new picture is ready (or null).
# The picture is an explorer's SVG frame, or else an image, as `interact` gives.
MOVE = """async ([holder, control, patience]) => {
  const picture = () => [...holder.querySelectorAll('.bnlab-frame svg, img')].pop();
  const content = () => picture()?.src ?? picture()?.innerHTML;
  const before = content(), start = performance.now();
  const changed = new Promise(resolve => {
    const watcher = new MutationObserver(() => {
      if (picture() && content() !== before) { watcher.disconnect(); resolve(true); }
    });
    watcher.observe(holder, {subtree: true, childList: true, attributeFilter: ['src']});
    setTimeout(() => { watcher.disconnect(); resolve(false); }, patience);
  });
  if (control.matches('select')) {
    control.selectedIndex = (control.selectedIndex + 1) % control.length;
    control.dispatchEvent(new Event('change', {bubbles: true}));
  } else if (control.matches('input')) {
    control.click();
  } else if (control.matches('.ui-slider-handle')) {  // a slider of ipywidgets 7
    const keyCode = control.style.left === '100%' ? 37 : 39;
    for (const kind of ['keydown', 'keyup'])
      control.dispatchEvent(new KeyboardEvent(kind, {keyCode, bubbles: true}));
  } else {
    const at = name => Number(control.getAttribute('aria-value' + name));
    if (at('now') >= at('max')) control.dataset.way = 'Left';
    if (at('now') <= at('min')) control.dataset.way = 'Right';
    const key = 'Arrow' + (control.dataset.way || 'Right');
    control.dispatchEvent(new KeyboardEvent('keydown', {key}));
  }
  if (!await changed) return null;
  await (picture().decode ? picture().decode() : picture().getBBox());  // which lays it out
  return performance.now() - start;
}"""


class Notebook:
    """One notebook, open in its own tab."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.panel = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Notebook")
        self.panel.wait_for()
        self.wait_until_idle()

    def run_all(self) -> None:
        """Choose Run All Cells, and wait for the last cell."""
        self.page.evaluate(
            "void jupyterapp.commands.execute('notebook:run-all-cells')"
            ".finally(() => { window.ranAll = true; })"
        )
        self.page.wait_for_function("window.ranAll", timeout=LONGEST_RUN_MS, polling=250)
        self.wait_until_idle()

    def unfold(self) -> None:
        """Open every cell whose code is folded."""
        self.page.evaluate("void jupyterapp.commands.execute('notebook:show-all-cell-code')")
        self.page.wait_for_timeout(1000)

    def save(self) -> None:
        """Save, and wait until the file is written."""
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")

    def errors(self) -> list[str]:
        """The text of every error and warning on the page."""
        dead = self.panel.get_by_text(re.compile("(Error displaying|Loading) widget"))
        return self.panel.locator(", ".join(TROUBLE)).or_(dead).all_text_contents()

    def explorers(self) -> list[Locator]:
        return self.panel.locator(".bnlab-explorer").all()

    def controls(self, holder: Locator) -> list[Locator]:
        return holder.locator(".noUi-handle, .ui-slider-handle, select, input[type=checkbox]").all()

    def move(self, holder: Locator, control: Locator, patience_ms: int = 5000) -> float | None:
        """Move a control one notch. Return the time to new pixels in ms, or None if none came."""
        handles = [holder.element_handle(), control.element_handle()]
        return self.page.evaluate(MOVE, [*handles, patience_ms])

    def wait_until_idle(self) -> None:
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'",
            polling=100,
        )
        self.page.wait_for_timeout(1000)  # math and widgets are drawn just after their cells


class Lab:
    """A running JupyterLab that serves the scratch folder `folder`."""

    def __init__(self, browser: Browser, folder: Path, url: str, token: str) -> None:
        self.browser, self.folder, self.url, self.token = browser, folder, url, token

    @contextmanager
    def open(self, path: Path, *, dark: bool = False, density: int = 1) -> Iterator[Notebook]:
        """Open the notebook in a window of 1280 by 720: a copy, unless it is in `folder`."""
        if path.parent != self.folder:
            shutil.copy(path, self.folder / path.name)
        page = self.browser.new_page(
            viewport={"width": 1280, "height": 720},
            color_scheme="dark" if dark else "light",
            device_scale_factor=density,
        )
        page.set_default_timeout(60_000)
        workspace = secrets.token_hex(4)
        page.goto(f"{self.url}lab/workspaces/{workspace}/tree/{path.name}?token={self.token}")
        try:
            yield Notebook(page)
        finally:
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            page.close()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH, without a window."""
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        raise RuntimeError(f"This needs one of {names} on PATH. On Debian: apt install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)


@contextmanager
def jupyterlab(python: str | Path = sys.executable) -> Iterator[Lab]:
    """Start JupyterLab on loopback, with a login token and with settings of its own."""
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        home, token = Path(scratch), secrets.token_hex(16)
        for name, values in SETTINGS.items():
            file = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        (home / "lessons").mkdir()
        (home / "config" / "labconfig").mkdir(parents=True)
        (home / "config" / "labconfig" / "page_config.json").write_text(
            '{"exposeAppInBrowser": true}'
        )
        private = {
            "JUPYTER_TOKEN": token,
            "JUPYTER_CONFIG_DIR": home / "config",
            "JUPYTER_DATA_DIR": home / "data",
            "JUPYTER_RUNTIME_DIR": home / "runtime",
            "JUPYTERLAB_SETTINGS_DIR": home / "settings",
            "JUPYTERLAB_WORKSPACES_DIR": home / "workspaces",
        }
        options = ["--ip=127.0.0.1", f"--port={_free_port()}", "--no-browser", "--allow-root"]
        options += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(
                [python, "-m", "jupyterlab", *options],
                cwd=home / "lessons",
                env=os.environ | {name: str(value) for name, value in private.items()},
                stdout=log,
                stderr=log,
            )
        try:
            yield Lab(browser, home / "lessons", _address(home), token)
        finally:
            server.terminate()
            server.wait(60)


def _free_port() -> int:
    """Left to themselves, two servers that start together can both choose 8888."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _address(home: Path) -> str:
    """Wait for the server to write down which port it took."""
    for _ in range(600):
        time.sleep(0.1)
        for file in home.glob("runtime/jpserver-*.json"):
            if text := file.read_text():
                return json.loads(text)["url"]
    raise RuntimeError("JupyterLab did not start:\n" + (home / "log").read_text())


def hangul_in_other_fonts(page: Page, selector: str) -> list[str]:
    """The Hangul in these elements that is not drawn in our font, and so may be boxes."""
    page.evaluate("document.fonts.ready")
    page.screenshot()  # so that it has been drawn
    ask = page.context.new_cdp_session(page).send
    root = ask("DOM.getDocument")["root"]["nodeId"]
    ask("CSS.enable")
    nodes = ask("DOM.querySelectorAll", {"nodeId": root, "selector": selector})["nodeIds"]
    texts = page.locator(selector).all_text_contents()
    drawn = [
        (text, [font["familyName"] for font in fonts])
        for node, text in zip(nodes, texts, strict=True)
        if re.search("[가-힣]", text)
        and (fonts := ask("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"])
    ]
    if not drawn:
        raise ValueError(f"No Hangul is drawn in {selector}.")
    return [text for text, families in drawn if "bnlab Hangul" not in families]
