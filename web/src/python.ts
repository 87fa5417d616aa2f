/** The page's side of the worker: one call at a time, and none without an end. */

import type { Calls, FromWorker, Request, ToWorker, Verdict } from "./messages";
import { course, say } from "./page";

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
  const { name } = request.answer;
  const language = document.documentElement.lang;
  return new Promise((resolve, reject) => {
    let timer = 0;
    let running = "";

    function giveUp(heading: string, message: string, details = ""): void {
      clearTimeout(timer);
      worker?.terminate();
      worker = undefined;
      reject(new Failure({ passed: false, heading, message, details }));
    }

    function fail(reason: string): void {
      if (running) {
        const advice = say(
          "Look for a function that calls itself without end, or a huge array. Your code is kept.",
        );
        giveUp(say("{name}: Python crashed.", { name }), advice, reason);
      } else {
        const advice = say(
          "Your code is kept. Check your connection, and press Check again or reload the page.",
        );
        giveUp(say("{name}: Python could not be loaded.", { name }), advice, reason);
      }
    }

    function tooLong(): void {
      const facts = { name: running, seconds: LONGEST_RUN_S };
      const fault =
        running === name
          ? say("Your code was still running after {seconds} seconds.", facts)
          : say("Your answer to `{name}` was still running after {seconds} seconds.", facts);
      const advice = say("Look for a loop that never ends. Then press Check again.");
      giveUp(say("{name}: stopped.", { name }), `${fault} ${advice}`);
    }

    function wait(): void {
      clearTimeout(timer);
      timer = running
        ? setTimeout(tooLong, LONGEST_RUN_S * 1000)
        : setTimeout(
            fail,
            LONGEST_SILENCE_S * 1000,
            say("No answer in {seconds} seconds.", { seconds: LONGEST_SILENCE_S }),
          );
    }

    try {
      worker ??= new Worker(`${folder}worker.js`, { type: "module" });
    } catch (error) {
      return fail(String(error));
    }
    worker.onerror = () =>
      fail(say("worker.js did not arrive, or the host did not send it as JavaScript."));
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
    const { files } = course.python;
    worker.postMessage({
      folder,
      files,
      call,
      request: { ...request, language },
    } satisfies ToWorker);
    wait();
  });
}
