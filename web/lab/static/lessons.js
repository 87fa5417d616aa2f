/** A JupyterLab extension for bnlab's lessons alone. It imports nothing, so it needs no build. */

{
  const STYLE = `[data-jp-theme-light="false"] .bnlab-lesson .jp-RenderedImage img {
    filter: invert(0.93) hue-rotate(180deg);
  }
  .bnlab-lesson :lang(ko) { word-break: keep-all; }`;
  const FONTS = new URL("fonts/fonts.css", /** @type {any} */ (document.currentScript).src);

  /** For lessons in other languages. Our fonts have no letter that English uses. */
  function addFonts() {
    if (document.getElementById("bnlab-fonts")) return;
    const link = { id: "bnlab-fonts", rel: "stylesheet", href: FONTS };
    document.head.append(Object.assign(document.createElement("link"), link));
    for (const part of ["content", "ui", "code"]) {
      const name = `--jp-${part}-font-family`;
      const own = getComputedStyle(document.documentElement).getPropertyValue(name);
      document.body.style.setProperty(name, `var(--bnlab-fonts, _), ${own}`);
    }
  }

  /**
   * Run All selects the last cell, and scrolls to it. Go back to the cell that the reader was at.
   * @param {any} app
   * @param {any} panel
   */
  function keepPlace(app, panel) {
    const notebook = panel.content;
    let [before, now] = [0, notebook.activeCellIndex];
    notebook.activeCellChanged.connect(() => {
      [before, now] = [now, notebook.activeCellIndex];
      queueMicrotask(() => {
        before = now; // so only a move that the command itself makes is taken back
      });
    });
    app.commands.commandExecuted.connect((/** @type {any} */ _, /** @type {any} */ { id }) => {
      if (id !== "notebook:run-all-cells" || app.shell.currentWidget !== panel) return;
      notebook.activeCellIndex = before;
      notebook.scrollToItem(notebook.activeCellIndex, "start").catch(() => {});
    }, panel);
  }

  const plugin = {
    id: "bnlab:lessons",
    autoStart: true,
    /** @param {any} app */
    activate(app) {
      document.head.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
      app.shell.currentChanged?.connect(async () => {
        const panel = app.shell.currentWidget;
        await panel?.context?.ready;
        const stamp = panel?.content?.model?.getMetadata?.("bnlab");
        if (!stamp || panel.hasClass("bnlab-lesson")) return;
        if (stamp.language) {
          addFonts();
          panel.content.node.lang = stamp.language;
        }
        panel.addClass("bnlab-lesson");
        keepPlace(app, panel);
      });
    },
  };

  const container = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
  const lab = /** @type {any} */ (globalThis);
  lab._JUPYTERLAB = { ...lab._JUPYTERLAB, bnlab: container };
}
