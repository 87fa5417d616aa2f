"""Run the lessons, turn them into pages, and have Sphinx make `site/` of those."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from bnlab.cli import add_lessons_option
from bnlab.course import handouts, notebooks
from bnlab.course.editions import edition
from bnlab.words import ENGLISH, in_language, languages
from website import ROOT, RUNS, WORK, assets, book, running, search


def build(
    site: Path,
    only: list[Path] | None = None,
    *,
    light: bool = False,
    solutions: bool = True,
    codes: list[str] | None = None,
) -> None:
    """English is at the top, and any other language in a folder. On failure, the old site stays."""
    chosen, codes = only or notebooks.lessons(), codes or ([] if light else languages())
    codes = list(dict.fromkeys([ENGLISH, *codes]))
    for code, path in product(codes, [] if solutions else chosen):
        with in_language(code):
            handouts.require_safe(edition(path), path)
    shutil.rmtree(WORK, ignore_errors=True)
    common, draft = WORK / "common", WORK / ENGLISH / "draft"
    assets.write(common, codes)  # first, as it is quick and needs the network
    for code in codes:
        runs, source = RUNS if code == ENGLISH else RUNS / code, WORK / code / "source"
        with in_language(code):
            running.run_all(chosen, runs, light=light)
            python = assets.copy(common, source)
            shutil.copytree(runs / "files", source / "extra", dirs_exist_ok=True)
            book.write(source, chosen, runs, python, solutions, codes)
    with ThreadPoolExecutor() as pool:
        if any(list(pool.map(_sphinx, codes))):
            sys.exit("The site was not built. Sphinx gives the reason above.")
    for code in codes:
        with in_language(code):
            search.write_index(WORK / code / "draft")
    for code in codes[1:]:
        shutil.move(WORK / code / "draft", draft / code)
    shutil.rmtree(site, ignore_errors=True)
    shutil.move(draft, site)


def _sphinx(code: str) -> int:
    """In a process of its own, as Sphinx keeps to the first language that it is given."""
    source, draft, trees = (WORK / code / name for name in ("source", "draft", "doctrees"))
    options = ["-q", "-W", "-c", Path(__file__).parent, "-d", trees, "-D", f"language={code}"]
    command = [sys.executable, "-m", "sphinx", *options, source, draft]
    return subprocess.call(command, env=os.environ | running.OUR_CODE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="website", description="Build the course as a website.")
    parser.add_argument(
        "--light",
        action="store_true",
        help="show the saved outputs of the lessons that need PyTorch or TensorFlow",
    )
    parser.add_argument("--no-solutions", action="store_true", help="leave out the solutions")
    parser.add_argument(
        "--language",
        nargs="+",
        choices=languages(),
        help="those beside English; default: all, or with --light none",
    )
    add_lessons_option(parser, "only these lessons, such as 01 02")
    given, start = parser.parse_args(), time.perf_counter()
    try:
        build(
            ROOT / "site",
            given.lessons,
            light=given.light,
            solutions=not given.no_solutions,
            codes=given.language,
        )
    except handouts.HandoutError as error:
        sys.exit(str(error))
    print(f"Built site/ in {time.perf_counter() - start:.0f} s. To read it: make serve")
