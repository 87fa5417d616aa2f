/** The one player behind every explorer. It turns the controls' positions into a frame's number. */

import { Frames } from "./frames";
import { find, reason, say } from "./page";

type Control = HTMLInputElement | HTMLSelectElement;

const NARROW = matchMedia("(max-width: 640px)"); // as in figures.css
const PATIENCE_MS = 150; // before saying that a frame is on its way

function position(control: Control): number {
  return Number(control.type === "checkbox" ? control.checked : control.value);
}

/** A finger that lands on a slider moves it, even if it only means to scroll the page. */
function ignoreSwipes(control: HTMLElement & { value: string }): void {
  let before = control.value;
  control.addEventListener("pointerdown", () => {
    before = control.value;
  });
  control.addEventListener("pointercancel", () => {
    control.value = before;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

export function play(explorer: HTMLElement): void {
  const controls = [...explorer.querySelectorAll<Control>("[data-names]")];
  const names = controls.map((control): string[] => JSON.parse(control.dataset.names ?? ""));
  const count = names.reduce((product, stops) => product * stops.length, 1);
  const notice = find(explorer, ".notice");
  const [wide, narrow] = ["wide", "narrow"].map((name) => {
    const picture = find(explorer, `.picture.${name}`);
    const frames = new Frames(picture.dataset.frames ?? "", Number(picture.dataset.perFile), count);
    return { name, frames, layer: find(picture, ".frame") };
  });
  const layout = () => (NARROW.matches ? narrow : wide);
  let moves = 0;

  /** The frames are in the order of `Explorer.states`: the last control counts fastest. */
  function number(positions: number[]): number {
    return positions.reduce((sum, at, i) => sum * names[i].length + at, 0);
  }

  function neighbours(): number[] {
    const here = controls.map(position);
    const near = here.flatMap((at, i) => [here.with(i, at - 1), here.with(i, at + 1)]);
    return near.filter((all) => all.every((at, i) => at in names[i])).map(number);
  }

  function showValues(): void {
    controls.forEach((control, i) => {
      if (control.type !== "range") return;
      control.ariaValueText = names[i][position(control)];
      control.nextElementSibling?.replaceChildren(control.ariaValueText);
    });
  }

  async function draw(): Promise<void> {
    const move = ++moves;
    const tell = (words: string) => move === moves && notice.replaceChildren(words);
    const { name, frames, layer } = layout();
    const slow = setTimeout(() => tell(say("Loading …")), PATIENCE_MS);
    showValues();
    try {
      const svg = await frames.get(number(controls.map(position)));
      if (move !== moves) return;
      layer.innerHTML = svg;
      explorer.dataset.layout = name;
      notice.replaceChildren();
    } catch (error) {
      tell(
        say(
          "This picture is out of date: the new one could not be loaded ({reason}). " +
            "Check your connection, and move a control again or reload the page.",
          { reason: reason(error) },
        ),
      );
    } finally {
      clearTimeout(slow);
    }
  }

  const whenNear = new IntersectionObserver(
    async (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      whenNear.disconnect();
      await draw();
      await layout().frames.preload(neighbours());
    },
    { rootMargin: "400px" },
  );
  whenNear.observe(explorer);
  explorer.addEventListener("input", draw);
  explorer.addEventListener("input", () => setTimeout(() => layout().frames.preload(), 50), {
    once: true,
  });
  for (const control of controls) ignoreSwipes(control);
  for (const button of explorer.querySelectorAll<HTMLElement>(".earlier, .later")) {
    const slider = find<HTMLInputElement>(explorer, ".stepper input");
    button.onclick = () => {
      slider.stepUp(button.matches(".later") ? 1 : -1);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    };
  }
  NARROW.addEventListener("change", () => moves && draw());
  for (const control of controls) control.disabled = false;
}
