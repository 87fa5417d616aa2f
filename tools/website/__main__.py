"""Run the lessons, turn them into pages, and have Sphinx make `site/` of those."""

import argparse
import shutil
import sys
import time
from pathlib import Path

from sphinx.cmd.build import build_main

from website import ROOT, RUNS, WORK, assets, book, running, search


def build(site: Path, *, light: bool = False) -> None:
    """If the build fails, the old site stays."""
    source, draft = WORK / "source", WORK / "draft"
    shutil.rmtree(WORK, ignore_errors=True)
    python = assets.write(source)  # first, as it is quick and needs the network
    running.run_all(RUNS, light=light)
    shutil.copytree(RUNS / "files", source / "extra", dirs_exist_ok=True)
    book.write(source, RUNS, python)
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
    given, start = parser.parse_args(), time.perf_counter()
    build(ROOT / "site", light=given.light)
    print(f"Built site/ in {time.perf_counter() - start:.0f} s. To read it: make serve")
