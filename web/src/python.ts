/** The page's side of the worker: one check at a time, and none without an end. */

import type { FromWorker, Request, ToWorker, Verdict } from "./messages";
import { course } from "./page";

const LONGEST_RUN_S = 10;
const LONGEST_SILENCE_S = 90; // while loading

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Always gives a verdict. `onLoading` gets the share of Python that has arrived. */
export function judge(request: Request, onLoading: (share: number) => void): Promise<Verdict> {
  const verdict = queue.then(() => ask(request, onLoading));
  queue = verdict;
  return verdict;
}

function ask(request: Request, onLoading: (share: number) => void): Promise<Verdict> {
  const folder = new URL(`${course.python.folder}/`, location.href).href;
  return new Promise((resolve) => {
    let timer = 0;
    let running = "";

    function giveUp(fate: string, message: string, details = ""): void {
      clearTimeout(timer);
      worker?.terminate();
      worker = undefined;
      resolve({ passed: false, heading: `${request.answer.name}: ${fate}.`, message, details });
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
      if (data.kind === "verdict") {
        clearTimeout(timer);
        return resolve(data.verdict);
      }
      if (data.kind === "running") running = data.name;
      else onLoading(data.share);
      wait();
    };
    worker.postMessage({ folder, files: course.python.files, request } satisfies ToWorker);
    wait();
  });
}
