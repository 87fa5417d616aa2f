/** An exercise: its editor or answer box, its buttons and its verdict. */

import * as answers from "./answers";
import { Box } from "./box";
import { Editor } from "./editor";
import type { Code, Verdict } from "./messages";
import { course, element, find, reason, say } from "./page";
import { judge, warmUp } from "./python";
import { offerRace } from "./race";
import { verdictBox } from "./verdict";

const MEGABYTES = Math.round(Object.values(course.python.files).reduce((a, b) => a + b) / 1e6);

const onPage: Exercise[] = [];

export function setUp(holders: HTMLElement[]): void {
  for (const holder of holders) onPage.push(new Exercise(holder));
  const layer = onPage.find((exercise) => exercise.answer.name === "BatchNorm");
  const race = document.querySelector<HTMLElement>(".race");
  if (layer && race) offerRace(race, layer);
}

export class Exercise {
  private readonly name: string;
  private readonly stub: string;
  private readonly editor: Editor | Box;
  private passed: string | null = null;
  private unreadable = ""; // why the stored answer must be left alone
  private checking: Promise<Verdict> | undefined;
  private hasFailed = false; // in the last check

  constructor(private readonly holder: HTMLElement) {
    this.name = holder.dataset.name ?? "";
    this.stub = this.part(".plain").textContent;
    const [place, on] = [
      this.part(".editor"),
      { edit: () => this.edited(), submit: () => this.check() },
    ];
    this.editor = holder.matches(".question")
      ? new Box(place, this.name, this.stub, on)
      : new Editor(place, say("Your code for {name}", { name: this.name }), on);
    this.editor.load(this.stub);
    this.part(".check").onclick = () => this.check();
    for (const reset of holder.querySelectorAll<HTMLElement>(".reset")) {
      reset.onclick = () =>
        this.replace(this.stub, say("Replace your code with the starting code?"));
      this.part(".back").onclick = () =>
        this.replace(this.passed ?? "", say("Replace your code with your answer that passed?"));
    }
    const untouched = {
      setup: this.setup,
      others: [],
      answer: { name: this.name, code: this.stub },
    };
    holder.addEventListener("focusin", ({ target }) => {
      if (this.part(".editor").contains(target as Node)) warmUp(untouched);
    });
    holder.classList.add("ready");
    answers.watch(() => this.showSaved());
  }

  private part(selector: string): HTMLElement {
    return find(this.holder, selector);
  }

  private get setup(): string[] {
    return JSON.parse(this.holder.dataset.setup ?? "");
  }

  get answer(): Code {
    return { name: this.name, code: this.editor.code };
  }

  /** Advice stays in sight while it is followed. "Correct" holds only for the code that passed. */
  private edited(): void {
    if (this.editor instanceof Box) [this.passed, this.hasFailed] = [null, false]; // only the last counts
    if (!this.hasFailed && !this.checking) this.part(".verdict").replaceChildren();
    this.save();
  }

  private save(): void {
    if (!this.unreadable) answers.save(this.name, { code: this.editor.code, passed: this.passed });
  }

  private replace(code: string, question: string): void {
    const losesNothing = [code, this.stub, this.passed].includes(this.editor.code);
    if ((losesNothing && !this.unreadable) || confirm(question)) {
      this.unreadable = "";
      this.editor.replace(code);
      this.part(".verdict").replaceChildren();
      this.save();
    }
  }

  private showSaved(): void {
    try {
      const saved = answers.load(this.name);
      if (saved) {
        this.editor.load(saved.code);
        this.passed = saved.passed;
      }
    } catch (error) {
      this.unreadable = reason(error);
    }
    const hasMovedOn = this.passed !== null && this.passed !== this.editor.code;
    this.part(".plain").textContent = this.editor.code; // for print
    this.holder.querySelector(".back")?.toggleAttribute("hidden", !hasMovedOn);
    const passed = hasMovedOn || this.hasFailed ? say("✓ Passed earlier") : say("✓ Passed");
    this.part(".passes").textContent = this.passed ? passed : "";
    this.part(".warning-line").textContent = this.warning();
  }

  private warning(): string {
    if (this.unreadable) {
      return say(
        "Your saved answer cannot be read: {reason}. It is left as it is, and what you type is " +
          "not saved. Reload the page, or choose Start again to replace it.",
        { reason: this.unreadable },
      );
    }
    return answers.isUnsaved(this.name)
      ? say(
          "This browser will not store your code. Download your answers, at the end of the " +
            "page, before you leave.",
        )
      : "";
  }

  /** If a check is under way, this is that one. */
  check(): Promise<Verdict> {
    this.checking ??= this.judged();
    return this.checking;
  }

  private async judged(): Promise<Verdict> {
    const [bar, words] = [document.createElement("progress"), element("span", say("Checking …"))];
    bar.ariaLabel = say("Progress");
    this.part(".verdict").replaceChildren(element("p", bar, " ", words));

    // The answers below go first, so that a name means what it last meant above this exercise.
    const place = onPage.indexOf(this);
    const others = [...onPage.slice(place + 1), ...onPage.slice(0, place)]
      .filter((other) => !(other.editor instanceof Box || this.editor instanceof Box))
      .map((other) => other.answer);
    const { answer, setup } = this;
    const verdict = await judge({ setup, others, answer }, (share) => {
      const now =
        share < 1
          ? say("Loading Python ({size} MB) …", { size: MEGABYTES })
          : say("Starting Python …");
      if (words.textContent !== now) words.textContent = now;
      if (share < 1) bar.value = share;
      else bar.removeAttribute("value");
    });
    this.checking = undefined;
    // A choice is checked as it is made, so one that was made meanwhile is checked now.
    if (this.editor instanceof Box && answer.code !== this.editor.code) return this.check();
    this.hasFailed = !verdict.passed;
    const box = verdictBox(verdict);
    if (answer.code !== this.editor.code) {
      box.prepend(element("p", say("This is about your code as it was when you pressed Check.")));
    }
    this.part(".verdict").replaceChildren(box);
    if (verdict.passed) {
      this.passed = answer.code;
      this.save();
    }
    this.showSaved();
    return verdict;
  }
}
