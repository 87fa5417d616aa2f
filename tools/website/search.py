"""Index the built pages with Pagefind, and note where each term is taught."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from bs4 import BeautifulSoup

from bnlab.words import Phrases, say
from website import WEB

NOT_INDEXED = (
    "svg, .katex-mathml, .headerlink, .controls, .exercise, .question, .race, .answer-file, "
    ".download-lesson, .search-page, .lessons, .output, details.solution, details.code"
)
LONGEST_TERM = 4  # words
# Taught, but never in bold:
LETTERS = {"ε": "01", "γ": "02", "β": "02"}
ALSO: Phrases = {"04": "batch norm layer norm"}
IN_ENGLISH = re.compile(r"\(([a-zA-Z -]+)\)")  # as it follows a term in another language


def write_index(site: Path) -> None:
    options = ["--site", site, "--root-selector", "article", "--exclude-selectors", NOT_INDEXED]
    command = [shutil.which("npm") or "npm", "exec", "--no", "--", "pagefind", "--silent"]
    subprocess.run([*command, *options], cwd=WEB, check=True)
    for unused in (site / "pagefind").glob("pagefind-*ui.*"):
        unused.unlink()
    (site / "pagefind" / "terms.json").write_text(json.dumps(terms(site)))


def terms(site: Path) -> list[tuple[str, str]]:
    """A lesson sets a term in bold where it teaches it. Each, with its address, the best first.

    That is course order, but a lesson named after the term leads, and the first one only previews.
    """
    leading: list[tuple[str, str]] = []
    also = LETTERS | {say(term): number for number, term in ALSO.items()}
    found = [(term, page.name) for term, n in also.items() for page in site.glob(f"{n}_*")]
    for page in sorted(site.glob("[0-9]*.html"), key=lambda p: (p.name.startswith("00_"), p.name)):
        article = BeautifulSoup(page.read_text("utf-8"), "html.parser").article
        title = article.h1.find(string=True).rpartition("·")[2].strip().casefold()
        for bold in article.select("section :is(p, li) > strong:not(details *, .output *)"):
            if len(bold.text.split()) <= LONGEST_TERM and not bold.select(".katex"):
                heading = bold.find_parent("section").find(["h1", "h2", "h3"])
                address = f"{page.name}#{heading.get('id', '')}".rstrip("#")
                english = IN_ENGLISH.match(str(bold.next_sibling))
                taught = [(term, address) for term in (bold.text, english and english[1]) if term]
                (leading if bold.text.casefold() == title else found).extend(taught)
    return leading + found
