/** What the page and the worker say to each other. `answering.py` reads and writes the same. */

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
  /** For a race. */
  seed?: number;
}

export interface Verdict {
  passed: boolean;
  heading: string;
  message: string;
  details: string;
}

/** The race of lesson 05, so far. Each pair is for no norm and for the learner's layer. */
export interface Race {
  steps: number;
  errors: [number, number][];
  /** Only at the end. */
  accuracy?: [number, number];
}

/** The Python functions that a page can call, each with what it returns. */
export interface Calls {
  "bnlab.exercises.answering.judge": Verdict;
  "racing.begin": Race;
  "racing.go_on": Race;
}

export interface ToWorker {
  folder: string;
  files: Record<string, number>;
  call: keyof Calls;
  request: Request & { language: string };
}

export type FromWorker =
  | { kind: "loading"; share: number }
  | { kind: "running"; name: string }
  | { kind: "result"; result: unknown }
  | { kind: "failed"; reason: string };
