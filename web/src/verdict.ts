/** A verdict as an element. Whatever the learner wrote or printed stays text. */

import type { Verdict } from "./messages";
import { course, element } from "./page";

export function verdictBox({ passed, heading, message, details }: Verdict): HTMLElement {
  const words = message.split(/(`[^`]+`|\(\w+\.\d+\))/).map(marked);
  const box = element("div", element("b", heading), element("p", ...words));
  if (details) box.append(element("pre", details));
  box.className = passed ? "right" : "wrong";
  return box;
}

/** Every second piece is `code`, or an equation's number in brackets. */
function marked(piece: string, place: number): string | HTMLElement {
  const inside = piece.slice(1, -1);
  if (place % 2 === 0) return piece;
  if (piece.startsWith("`")) return element("code", inside);
  if (!course.equations[inside]) return piece;
  const link = element("a", piece);
  link.setAttribute("href", `${course.equations[inside]}.html#eq-${inside}`);
  return link;
}
