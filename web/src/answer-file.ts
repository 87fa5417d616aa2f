/** The buttons that download the learner's answers, and load them from such a file. */

import type { Answer } from "./answers";
import * as answers from "./answers";
import { course, find, reason, say } from "./page";

const SHOWN_LINES = 8; // of each side, in the question about a conflict

const STUDENT = "bnlab-student"; // the key of the name that was last given

function download(box: HTMLInputElement): string {
  const [count, student] = [answers.all().size, box.value.trim()];
  if (!count) return say("You have written no answer yet.");
  if (!student) {
    box.focus();
    return say("First type your name or ID, so that the file says whose it is.");
  }
  try {
    localStorage.setItem(STUDENT, student);
  } catch {} // then it is asked for again
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    new Blob([answers.asFile(student)], { type: "application/json" }),
  );
  link.download = `bnlab-answers-${student.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
  link.click();
  return say("Answers in {file}: {count}.", { file: link.download, count });
}

/** Whether the code is more than nothing, and more than the exercise's starting code. */
function isWork(name: string, code: string): boolean {
  const bare = (text = "") => text.replace(/\s/g, "");
  const stubs = Object.values(course.exercises).map((onPage) => bare(onPage[name]));
  return !["", ...stubs].includes(bare(code));
}

function excerpt(code: string): string {
  const lines = code.trim().split("\n");
  return [...lines.slice(0, SHOWN_LINES), ...(lines.length > SHOWN_LINES ? ["…"] : [])].join("\n");
}

/** Work is replaced only by other work, and only if the learner says so. */
function merged(name: string, mine: Answer | undefined, given: Answer): Answer {
  if (!mine) return given;
  const passed = mine.passed ?? given.passed;
  if (!isWork(name, given.code) || given.code === mine.code) return { code: mine.code, passed };
  if (!isWork(name, mine.code)) return { code: given.code, passed };
  const question = say(
    "Replace your code for {name} with the file's? Cancel keeps yours.\n\n" +
      "Yours:\n{mine}\n\nThe file's:\n{given}",
    { name, mine: excerpt(mine.code), given: excerpt(given.code) },
  );
  if (!confirm(question)) return { code: mine.code, passed };
  return { code: given.code, passed: given.passed ?? mine.passed };
}

function restore(text: string): string {
  const [loaded, kept]: string[][] = [[], []];
  for (const [name, given] of answers.fromFile(text)) {
    let answer: Answer | undefined;
    try {
      answer = merged(name, answers.load(name), given);
      answers.save(name, answer);
    } catch {} // what this version cannot read is left as it is, and its exercise says why
    (answer?.code === given.code ? loaded : kept).push(name);
  }
  const told = [say("Answers loaded: {count}.", { count: loaded.length })];
  if (kept.length) told.push(say("Your own are kept for: {names}.", { names: kept.join(", ") }));
  if (loaded.some(answers.isUnsaved)) told.push(say("This browser will not store them."));
  return told.join(" ");
}

export function offerFile(holder: HTMLElement): void {
  const [status, chooser] = [
    find(holder, "[role=status]"),
    find<HTMLInputElement>(holder, "input[type=file]"),
  ];
  const box = find<HTMLInputElement>(holder, ".student");
  try {
    box.value = localStorage.getItem(STUDENT) ?? "";
  } catch {} // storage is switched off
  find(holder, ".download").onclick = () => status.replaceChildren(download(box));
  find(holder, ".restore").onclick = () => chooser.click();
  chooser.onchange = async () => {
    const file = chooser.files?.[0];
    if (!file) return;
    try {
      status.textContent = restore(await file.text());
    } catch (error) {
      status.textContent = say(
        "{file} is no file of answers that this page can read: {reason}. Nothing has changed.",
        { file: file.name, reason: reason(error) },
      );
    }
    chooser.value = "";
  };
}
