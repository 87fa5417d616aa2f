/** Brings a page to life. The editor is large, so only pages with exercises fetch it. */

import { offerFile } from "./answer-file";
import * as answers from "./answers";
import { find, say } from "./page";
import { play } from "./player";
import { showPasses } from "./progress";
import * as reading from "./reading";
import { markMatches, search } from "./search";

const each = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];

each(".explorer").forEach(play);
each(".answer-file").forEach(offerFile);
answers.watch(showPasses);
each(".search-page").forEach(search);
for (const tip of each("symbol > title")) tip.remove(); // the theme cannot translate these
for (const button of each(".theme-toggle")) button.title = button.ariaLabel = say("Light or dark");
reading.letKeysScroll();
reading.letKeysOpenDrawers();
reading.rememberFolds();
reading.unfoldForPrint();
reading.openFoldAtTarget();
addEventListener("hashchange", reading.openFoldAtTarget);
if (new URLSearchParams(location.search).has("mark")) {
  addEventListener("load", async () => {
    const match = await markMatches();
    if (match) reading.reveal(match);
  });
}

if (each(".exercise, .question").length) {
  import("./exercise").then(
    ({ setUp }) => setUp(each(".exercise, .question")),
    () => {
      for (const holder of each(".exercise, .question")) {
        find(holder, ".warning-line").textContent = say(
          "The editor could not be loaded. Your answers are kept. Please reload the page.",
        );
      }
    },
  );
}
