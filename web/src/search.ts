/** The search page. Pagefind finds the pages, and the lesson that teaches the term goes first. */

import { element, find, say } from "./page";

interface Section {
  title: string;
  url: string;
  /** HTML, in which Pagefind has escaped the page's text and marked the matches. */
  excerpt: string;
  locations: number[];
}

interface Found {
  url: string;
  meta: { title: string };
  sub_results: Section[];
}

const FOLDER = new URL("pagefind/", location.href).href;
const MOST_SECTIONS = 3;

const FILLERS = /\b(vs|versus|difference between|and)\b\.?/gi;
/** Pagefind matches the start of a word, so a Korean word is found best without its particle. */
const PARTICLES = /(?<=[가-힣]{2})(이?란|에서|으?로|[은는이가을를의와과])\??(?=\s|$)/g;
const NORMS = /\b(batch|layer|group|instance|rms)[ -]?norm(ali[sz]ation)?\b/gi;
const LETTERS = new Map([
  ["epsilon", "ε"],
  [say("epsilon"), "ε"],
  ["gamma", "γ"],
  [say("gamma"), "γ"],
  ["beta", "β"],
  [say("beta"), "β"],
]);

/** "QK-norms", "qk norm" and "qknorm" are the same term. */
function plain(term: string): string {
  const words = term.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.join("").replace(/s$/, "");
}

/** From what readers type to how the lessons write it. Korean, too, is typed without its spaces. */
function respelled(typed: string, terms: string[]): string {
  const bare = typed.normalize().replace(FILLERS, "").replace(PARTICLES, "");
  const words = bare.replace(NORMS, "$1 norm").trim().split(/\s+/);
  const apart = (word: string) =>
    terms.find((term) => term.includes(" ") && plain(term) === plain(word)) ?? word;
  return LETTERS.get(words.join(" ").toLowerCase()) ?? words.map(apart).join(" ");
}

/** Such as "01_mean_and_variance.html#four-numbers", wherever the site is hosted. */
function address(url: string): string {
  return url.replace(/^[^#]*\//, "") || "index.html";
}

async function lookUp(typed: string): Promise<HTMLElement[]> {
  const pagefind = await import(`${FOLDER}pagefind.js`);
  const terms: [string, string][] = await (await fetch(`${FOLDER}terms.json`)).json();
  const query = respelled(
    typed,
    terms.map(([term]) => term),
  );
  const taughtAt = terms.find(([term]) => plain(term) === plain(query))?.[1] ?? "";
  const { results }: { results: { data(): Promise<Found> }[] } = await pagefind.search(query);
  const pages = await Promise.all(results.map((result) => result.data()));
  const rank = ({ url }: Found) =>
    Number(!taughtAt.startsWith(address(url))) + Number(!/^\d/.test(address(url)));
  const weight = ({ url, locations }: Section) =>
    address(url) === taughtAt ? Number.MAX_VALUE : locations.length;

  function link(url: string, words: string): HTMLElement {
    const target = new URL(address(url), location.href);
    for (const word of query.split(/\s+/)) target.searchParams.append("mark", word);
    return Object.assign(element("a", words), { href: target.href });
  }

  return pages
    .toSorted((a, b) => rank(a) - rank(b))
    .map((page) => {
      const sections = page.sub_results.toSorted((a, b) => weight(b) - weight(a));
      const items = sections.slice(0, MOST_SECTIONS).map(({ url, title, excerpt }) => {
        const text = Object.assign(element("p"), { innerHTML: excerpt });
        return element("li", link(url, title), text);
      });
      const heading = element("h2", link(sections[0]?.url ?? page.url, page.meta.title));
      return element("section", heading, element("ul", ...items));
    });
}

export async function search(form: HTMLElement): Promise<void> {
  const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  const status = find(form, "[role=status]");
  find<HTMLInputElement>(form, "input").value = query;
  if (!query) return;
  status.textContent = say("Searching …");
  try {
    const pages = await lookUp(query);
    find(form, ".results").replaceChildren(...pages);
    status.textContent = pages.length
      ? say("Pages found: {count}.", { count: pages.length })
      : say("No page has that.");
  } catch {
    status.textContent = say(
      "The search could not be loaded. Check your connection, and try again.",
    );
  }
}

/** Coming from the search: mark the words in the text, and go to the first in that section. */
export async function markMatches(): Promise<Element | null> {
  const { default: Highlight } = await import(`${FOLDER}pagefind-highlight.js`);
  const exclude = ["svg *", ".katex *", ".controls *", ".exercise *", ".question *"];
  new Highlight({
    highlightParam: "mark",
    markContext: find(document, "article"),
    markOptions: { className: "highlighted", exclude },
    addStyles: false,
  });
  const heading = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  return (heading?.parentElement ?? document).querySelector(".highlighted:not(.solution *)");
}
