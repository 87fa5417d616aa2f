/** The two curves of a race, as SVG. Their colours are in race.css. */

import type { Race } from "./messages";
import { say } from "./page";

const HEIGHT = 300;
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 14, 52, 42];
const HIGHEST = 3; // guessing gives an error of 2.3
const LINES = [
  ["without", say("no norm")],
  ["yours", say("your BatchNorm")],
];

function shape(tag: string, attributes: Record<string, string | number>, words = ""): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = words;
  return made;
}

export function chart({ steps, errors }: Race, width: number): SVGElement {
  const x = (step: number) => LEFT + (step / steps) * (width - LEFT - RIGHT);
  const y = (error: number) =>
    HEIGHT - BOTTOM - (Math.min(error, HIGHEST) / HIGHEST) * (HEIGHT - BOTTOM - TOP);
  const title = say("The error on each batch");
  const svg = shape("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": title });
  svg.append(shape("text", { x: width / 2, y: 16, class: "title" }, title));
  for (let error = 0; error <= HIGHEST; error++) {
    svg.append(shape("path", { d: `M${x(0)} ${y(error)}H${x(steps)}`, class: "grid" }));
    svg.append(shape("text", { x: LEFT - 10, y: y(error) + 4 }, String(error)));
  }
  for (let step = 0; step <= steps; step += 50) {
    svg.append(shape("text", { x: x(step), y: y(0) + 16 }, String(step)));
  }
  svg.append(shape("text", { x: x(steps / 2), y: HEIGHT - 6 }, say("step")));
  const upright = `translate(14 ${y(HIGHEST / 2)}) rotate(-90)`;
  svg.append(shape("text", { transform: upright }, say("cross-entropy")));
  LINES.forEach(([name, words], side) => {
    const points = errors.map((pair, step) => `${x(step).toFixed(1)},${y(pair[side]).toFixed(1)}`);
    const left = width / 2 - 125 + 110 * side;
    svg.append(shape("polyline", { points: points.join(" "), class: name }));
    svg.append(shape("path", { d: `M${left} 34h26`, class: name }));
    svg.append(shape("text", { x: left + 32, y: 38, class: "key" }, words));
  });
  return svg;
}
