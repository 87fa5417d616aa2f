/** Finding one's way in a long page with folds. */

import { say } from "./page";

const MAY_SCROLL = "article :is(pre, .table-wrapper, .formula, .output, .saved)";

/** A box that scrolls sideways must be reachable by keyboard. The others are no tab stops. */
export function letKeysScroll(): void {
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    }
  });
  for (const box of document.querySelectorAll(MAY_SCROLL)) watcher.observe(box);
}

/** A link may lead to an equation inside a closed fold. */
export function openFoldAtTarget(): void {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.closest("details:not([open])")) reveal(target);
}

/** A closed drawer is hidden, so its button must work by keyboard. */
export function letKeysOpenDrawers(): void {
  const buttons = "label:is(.nav-overlay-icon, .toc-overlay-icon)";
  for (const button of document.querySelectorAll<HTMLLabelElement>(buttons)) {
    const toggle = button.control as HTMLInputElement;
    const drawer = toggle.id === "__toc" ? ".toc-drawer" : ".sidebar-drawer";
    toggle.ariaLabel = toggle.id === "__toc" ? say("On this page") : say("Contents");
    Object.assign(button, { tabIndex: 0, role: "button", ariaLabel: toggle.ariaLabel });
    button.addEventListener("keydown", (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      toggle.checked = !toggle.checked;
      const links = [...document.querySelectorAll<HTMLElement>(`${drawer} a`)];
      links.find((link) => link.checkVisibility())?.focus();
    });
    addEventListener("keydown", ({ key }) => {
      if (key !== "Escape" || !toggle.checked || !button.checkVisibility()) return;
      toggle.checked = false;
      button.focus();
    });
  }
}

/** Print has every fold that holds no answer. print.css does that alone in newer browsers. */
export function unfoldForPrint(): void {
  addEventListener("beforeprint", () => {
    const closed = "details:is(.note, .code):not(.answer, [open])";
    for (const fold of document.querySelectorAll<HTMLDetailsElement>(closed)) {
      fold.open = true;
      addEventListener("afterprint", () => fold.removeAttribute("open"), { once: true });
    }
  });
}

export function reveal(target: Element): void {
  for (const fold of document.querySelectorAll("details")) fold.open ||= fold.contains(target);
  target.scrollIntoView({ block: "center" });
}

/** After Back or a reload, the folds are as the reader left them. */
export function rememberFolds(): void {
  const folds = [...document.querySelectorAll("details")];
  const remember = () => history.replaceState({ open: folds.map((fold) => fold.open) }, "");
  folds.forEach((fold, i) => {
    fold.open ||= history.state?.open?.[i] === true;
    fold.addEventListener("toggle", remember);
  });
  addEventListener("hashchange", remember);
}
