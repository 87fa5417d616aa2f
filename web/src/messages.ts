/** What the page and the worker say to each other. `in_browser.py` reads and writes the same. */

export interface Code {
  name: string;
  code: string;
}

export interface Request {
  /** The lesson's own imports, functions and constants. */
  setup: string[];
  /** The learner's other answers on the page, in the order in which to run them. */
  others: Code[];
  answer: Code;
}

export interface Verdict {
  passed: boolean;
  heading: string;
  message: string;
  details: string;
}

export type ToWorker = { folder: string; files: Record<string, number>; request: Request };

export type FromWorker =
  | { kind: "loading"; share: number }
  | { kind: "running"; name: string }
  | { kind: "verdict"; verdict: Verdict }
  | { kind: "failed"; reason: string };
