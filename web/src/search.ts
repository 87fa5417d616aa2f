/** The search page. Pagefind finds the pages, and the lesson that teaches the term goes first. */

import { element, find } from "./page";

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

/** What readers type, and how the lessons write it. */
const SPELLINGS: [RegExp, string][] = [
  [/\b(batch|layer|group|instance|rms)norm\b/gi, "$1 norm"],
  [/\b(vs|versus|difference between|and)\b\.?/gi, ""],
  [/^epsilon$/i, "ε"],
  [/^gamma$/i, "γ"],
  [/^beta$/i, "β"],
];

/** "QK-norms" and "qk norm" are the same term. */
function plain(term: string): string {
  const words = term.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.join(" ").replace(/s$/, "");
}

/** Such as "01_mean_and_variance.html#four-numbers", wherever the site is hosted. */
function address(url: string): string {
  return url.replace(/^[^#]*\//, "") || "index.html";
}

async function lookUp(typed: string): Promise<HTMLElement[]> {
  const query = SPELLINGS.reduce((text, [old, ours]) => text.replace(old, ours), typed).trim();
  const pagefind = await import(`${FOLDER}pagefind.js`);
  const terms: [string, string][] = await (await fetch(`${FOLDER}terms.json`)).json();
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
  status.textContent = "Searching …";
  try {
    const pages = await lookUp(query);
    find(form, ".results").replaceChildren(...pages);
    status.textContent = pages.length ? `Pages found: ${pages.length}.` : "No page has that.";
  } catch {
    status.textContent = "The search could not be loaded. Check your connection, and try again.";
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
