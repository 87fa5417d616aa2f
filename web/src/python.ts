/** The page's side of the worker: one call at a time, and none without an end. */

import type { Calls, FromWorker, Request, ToWorker, Verdict } from "./messages";
import { course } from "./page";

const LONGEST_RUN_S = 10;
const LONGEST_SILENCE_S = 90; // while loading

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();
let onLoading = (_share: number) => {};
let isWarming = false;

/** A call that did not end well, as the learner is told of it. */
export class Failure {
  constructor(readonly verdict: Verdict) {}
}

/** Always gives a verdict. `loading` gets the share of Python that has arrived. */
export function judge(request: Request, loading: (share: number) => void): Promise<Verdict> {
  onLoading = loading;
  return call("bnlab.exercises.answering.judge", request).catch(
    (failure: Failure) => failure.verdict,
  );
}

/** Load Python and all that a check needs, ahead of the first one. That will report any failure. */
export function warmUp(request: Request): void {
  if (worker || isWarming) return;
  isWarming = true;
  call("bnlab.exercises.answering.judge", request)
    .catch(() => {})
    .finally(() => {
      isWarming = false;
    });
}

/** Rejects with a Failure. */
export function call<Name extends keyof Calls>(name: Name, request: Request): Promise<Calls[Name]> {
  const result = queue.then(() => ask(name, request));
  queue = result.catch(() => {});
  return result as Promise<Calls[Name]>;
}

function ask(call: keyof Calls, request: Request): Promise<unknown> {
  const folder = new URL(`${course.python.folder}/`, location.href).href;
  return new Promise((resolve, reject) => {
    let timer = 0;
    let running = "";

    function giveUp(fate: string, message: string, details = ""): void {
      clearTimeout(timer);
      worker?.terminate();
      worker = undefined;
      const heading = `${request.answer.name}: ${fate}.`;
      reject(new Failure({ passed: false, heading, message, details }));
    }

    function fail(reason: string): void {
      if (running) {
        const advice = "Look for a function that calls itself without end, or a huge array.";
        giveUp("Python crashed", `${advice} Your code is kept.`, reason);
      } else {
        const advice = "Check your connection, and press Check again or reload the page.";
        giveUp("Python could not be loaded", `Your code is kept. ${advice}`, reason);
      }
    }

    function tooLong(): void {
      const whose = running === request.answer.name ? "Your code" : `Your answer to \`${running}\``;
      giveUp(
        "stopped",
        `${whose} was still running after ${LONGEST_RUN_S} seconds. Look for a loop that never ` +
          "ends. Then press Check again.",
      );
    }

    function wait(): void {
      clearTimeout(timer);
      timer = running
        ? setTimeout(tooLong, LONGEST_RUN_S * 1000)
        : setTimeout(fail, LONGEST_SILENCE_S * 1000, `No answer in ${LONGEST_SILENCE_S} seconds.`);
    }

    try {
      worker ??= new Worker(`${folder}worker.js`, { type: "module" });
    } catch (error) {
      return fail(String(error));
    }
    worker.onerror = () =>
      fail("worker.js did not arrive, or the host did not send it as JavaScript.");
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.kind === "failed") return fail(data.reason);
      if (data.kind === "result") {
        clearTimeout(timer);
        return resolve(data.result);
      }
      if (data.kind === "running") running = data.name;
      else onLoading(data.share);
      wait();
    };
    worker.postMessage({ folder, files: course.python.files, call, request } satisfies ToWorker);
    wait();
  });
}
