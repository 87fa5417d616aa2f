/** Lesson 05's race: the learner's own layer trains a network, beside one with no norm. */

import * as answers from "./answers";
import { chart } from "./chart";
import type { Exercise } from "./exercise";
import type { Race } from "./messages";
import { element, find, say } from "./page";
import { call, type Failure } from "./python";
import { verdictBox } from "./verdict";

export function offerRace(holder: HTMLElement, layer: Exercise): void {
  const [train, stop, status, picture] = [".train", ".stop", ".verdict", ".chart"].map((part) =>
    find(holder, part),
  );
  const bar = find<HTMLProgressElement>(holder, "progress");
  const tell = (words: string) => status.replaceChildren(element("p", words));
  let latest: Race | undefined;
  let raced: string | undefined; // the code that the chart and the status are about
  let seed = 0;
  let turn = 0; // a race goes on while this stays as it was at its start

  function draw(): void {
    picture.replaceChildren(...(latest ? [chart(latest, holder.clientWidth)] : []));
  }

  function showRunning(is: boolean): void {
    const hadFocus = holder.contains(document.activeElement);
    [train.hidden, stop.hidden, bar.hidden] = [is, !is, !is];
    if (hadFocus) (is ? stop : train).focus({ preventScroll: true });
  }

  async function race(isOn: () => boolean): Promise<void> {
    const setup = JSON.parse(holder.dataset.setup ?? "");
    const request = { setup, others: [], answer: layer.answer, seed };
    tell(say("Checking your class first …"));
    const verdict = await layer.check();
    if (!isOn()) return;
    if (!verdict.passed) {
      return status.replaceChildren(element("p", say("Nothing was trained.")), verdictBox(verdict));
    }
    tell(say("Training …"));
    let sofar = await call("racing.begin", request);
    while (isOn()) {
      latest = sofar;
      bar.value = sofar.errors.length / sofar.steps;
      draw();
      if (sofar.accuracy) {
        const [plain, yours] = sofar.accuracy.map((share) => (100 * share).toFixed(1));
        const [slow, fast] = [0, 1].map((side) => {
          const step = sofar.errors.findIndex((pair) => pair[side] < 0.5);
          return step < 0 ? say("never") : say("at step {step}", { step });
        });
        return tell(
          say(
            "Seed {seed}: with your layer, the error first fell below 0.5 {fast}; with no norm, " +
              "{slow}. In the end, {yours}% and {plain}% of the validation digits were right. " +
              "Train again for another seed.",
            { seed: seed++, fast, slow, yours, plain },
          ),
        );
      }
      sofar = await call("racing.go_on", request);
    }
  }

  train.onclick = async () => {
    const mine = ++turn;
    [latest, raced] = [undefined, layer.answer.code];
    draw();
    bar.removeAttribute("value");
    showRunning(true);
    try {
      await race(() => mine === turn);
    } catch (failure) {
      if (mine === turn) status.replaceChildren(verdictBox((failure as Failure).verdict));
    }
    if (mine === turn) showRunning(false);
  };
  stop.onclick = () => {
    turn++;
    showRunning(false);
    tell(say("Stopped at step {step}.", { step: latest?.errors.length ?? 0 }));
  };
  answers.watch(() => {
    if (raced === undefined || raced === layer.answer.code) return;
    [latest, raced] = [undefined, undefined];
    turn++;
    showRunning(false);
    draw();
    tell(say("Your class has changed. Press Train to race it."));
  });
  addEventListener("resize", draw);
}
