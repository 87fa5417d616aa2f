/**
 * The learner's answers, in the browser's storage and as a file. docs/website.md has the format.
 *
 * Each answer has its own key, so that one tab cannot overwrite another's work on other exercises.
 */

import { say } from "./page";

export interface Answer {
  code: string;
  /** The last code that passed. It stays when the learner goes on to break the answer. */
  passed: string | null;
}

const FORMAT = 1;
const PREFIX = "bnlab:answer:";

/** Answers that the browser refused to store. They last until the page is closed. */
const unsaved = new Map<string, Answer>();
const changes = new EventTarget();

function stored(): Record<string, string> {
  try {
    const ours = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    return Object.fromEntries(ours.map(([key, text]) => [key.slice(PREFIX.length), text]));
  } catch {
    return {}; // storage is switched off, and `save` will say so
  }
}

function parse(text: string): Record<string, unknown> {
  let data: Record<string, unknown>;
  try {
    data = Object(JSON.parse(text));
  } catch {
    throw new Error(say("it is not JSON"));
  }
  if (data.format === FORMAT) return data;
  throw new Error(
    Number(data.format) > FORMAT
      ? say("it is from a newer version of this site")
      : say("it has no format"),
  );
}

function asAnswer(data: unknown): Answer {
  const { code, passed } = Object(data);
  if (typeof code === "string" && (passed === null || typeof passed === "string")) {
    return { code, passed };
  }
  throw new Error(say("an answer in it is incomplete"));
}

/** Throws if something is stored that this version cannot read. */
export function load(name: string): Answer | undefined {
  const text = stored()[name];
  return unsaved.get(name) ?? (text === undefined ? undefined : asAnswer(parse(text)));
}

/** Every answer that can be read. */
export function all(): Map<string, Answer> {
  const found = new Map<string, Answer>();
  for (const name of [...Object.keys(stored()), ...unsaved.keys()].sort()) {
    try {
      found.set(name, load(name) as Answer);
    } catch {} // that exercise shows the reason
  }
  return found;
}

export function save(name: string, answer: Answer): void {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify({ format: FORMAT, ...answer }));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, answer);
  }
  changes.dispatchEvent(new Event("change"));
}

export function isUnsaved(name: string): boolean {
  return unsaved.has(name);
}

/** Call `show` now, and after any change: here, in another tab, or while this page was away. */
export function watch(show: () => void): void {
  changes.addEventListener("change", show);
  addEventListener("storage", show);
  addEventListener("pageshow", show);
  show();
}

export function asFile(student: string): string {
  return JSON.stringify({ format: FORMAT, student, answers: Object.fromEntries(all()) }, null, 2);
}

/** Throws unless the whole file can be read. */
export function fromFile(text: string): Map<string, Answer> {
  const { answers } = parse(text);
  if (typeof answers !== "object" || answers === null) throw new Error(say("it has no answers"));
  return new Map(Object.entries(answers).map(([name, data]) => [name, asAnswer(data)]));
}
