/** In the contents, show beside each lesson how many of its exercises have passed. */

import * as answers from "./answers";
import { course, element, say } from "./page";

export function showPasses(): void {
  const saved = answers.all();
  for (const link of document.querySelectorAll<HTMLAnchorElement>(".sidebar-tree a, .lessons a")) {
    const page = link.pathname.replace(/^.*\/|\.html$/g, "");
    const names = Object.keys(course.exercises[page] ?? {});
    const passed = names.filter((name) => saved.get(name)?.passed).length;
    link.querySelector(".passes")?.remove();
    if (passed) {
      const badge = element("span", say("✓ {passed} of {count}", { passed, count: names.length }));
      badge.className = "passes";
      badge.title = say("Exercises passed");
      link.append(badge);
    }
  }
}
