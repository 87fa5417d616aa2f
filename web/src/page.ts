/** What every script needs from the page. */

/** Written into each page by the build. */
interface Course {
  /** The starting code of each exercise, by page and name. */
  exercises: Record<string, Record<string, string>>;
  /** The page of each numbered equation. */
  equations: Record<string, string>;
  /** The folder that holds Python, and the bytes of each file in it. */
  python: { folder: string; files: Record<string, number> };
  /** The translation of each phrase that these scripts `say`. An English page has none. */
  words?: Record<string, string>;
}

export function find<T extends Element = HTMLElement>(holder: ParentNode, selector: string): T {
  const found = holder.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** An element that holds `content`. Strings stay text. */
export function element(tag: string, ...content: (string | Node)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const course: Course = JSON.parse(find(document, "#bnlab-course").textContent);

/** As in words.py: a whole sentence with named placeholders, in the page's language. */
export function say(phrase: string, values: Record<string, string | number> = {}): string {
  return (course.words?.[phrase] ?? phrase).replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);
}
