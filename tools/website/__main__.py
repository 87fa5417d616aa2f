"""Run the lessons, turn them into pages, and have Sphinx make `site/` of those."""

import argparse
import shutil
import sys
import time
from pathlib import Path

from sphinx.cmd.build import build_main

from bnlab.cli import add_lessons_option
from bnlab.course import handouts, notebooks
from website import ROOT, RUNS, WORK, assets, book, running, search


def build(
    site: Path, only: list[Path] | None = None, *, light: bool = False, solutions: bool = True
) -> None:
    """If the build fails, the old site stays."""
    chosen = only or notebooks.lessons()
    for path in [] if solutions else chosen:
        handouts.require_safe(notebooks.read(path), path)
    source, draft = WORK / "source", WORK / "draft"
    shutil.rmtree(WORK, ignore_errors=True)
    python = assets.write(source)  # first, as it is quick and needs the network
    running.run_all(chosen, RUNS, light=light)
    shutil.copytree(RUNS / "files", source / "extra", dirs_exist_ok=True)
    book.write(source, chosen, RUNS, python, solutions)
    options = ["-q", "-W", "-c", str(Path(__file__).parent), "-d", str(source / "doctrees")]
    if build_main([*options, str(source), str(draft)]):
        sys.exit("The site was not built. Sphinx gives the reason above.")
    search.write_index(draft)
    shutil.rmtree(site, ignore_errors=True)
    shutil.move(draft, site)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="website", description="Build the course as a website.")
    parser.add_argument(
        "--light",
        action="store_true",
        help="show the saved outputs of the lessons that need PyTorch or TensorFlow",
    )
    parser.add_argument("--no-solutions", action="store_true", help="leave out the solutions")
    add_lessons_option(parser, "only these lessons, such as 01 02")
    given, start = parser.parse_args(), time.perf_counter()
    try:
        build(ROOT / "site", given.lessons, light=given.light, solutions=not given.no_solutions)
    except handouts.HandoutError as error:
        sys.exit(str(error))
    print(f"Built site/ in {time.perf_counter() - start:.0f} s. To read it: make serve")
