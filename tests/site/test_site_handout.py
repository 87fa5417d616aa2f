"""A site for homework: some of the lessons, and no solutions. Its file of answers can be marked."""

import gzip
import subprocess
import sys
import zipfile
from urllib.parse import urlsplit

import pytest
from browser import chromium
from bs4 import BeautifulSoup
from course import lesson, read
from solutions import SOLUTIONS
from test_site_exercises import FIRST, give, verdict
from website import __main__ as building
from website.hosting import hosted

from bnlab.course.handouts import solutions_in

KOREAN = lesson("01").parent / "ko" / lesson("01").name
pytestmark = pytest.mark.xdist_group("handout")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "WORK", folder / "work")
        patch.setattr(building, "RUNS", folder / "work" / "runs")
        two = [lesson("01"), lesson("03")]
        building.build(folder / "site", two, light=True, solutions=False, codes=["ko"])
    return folder / "site"


def letters(text):
    return "".join(filter(str.isalnum, text))


def text_of(path):
    content = path.read_bytes()
    if path.name == "bnlab.zip":
        with zipfile.ZipFile(path) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    text = (gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content).decode(
        errors="ignore"
    )
    return (
        BeautifulSoup(text, "html.parser").text
        if path.suffix == ".html"
        else text.replace("\\n", "")
    )


def test_no_file_has_a_solution(site):
    files = [
        p for p in site.rglob("*.*") if p.is_file() and p.suffix not in (".png", ".wasm", ".bin")
    ]
    whole = letters("".join(map(text_of, files)))
    assert letters("The axis that you name in mean or sum is the one that disappears") in whole
    assert [name for name, code in SOLUTIONS.items() if letters(code) in whole] == []
    for solution in [*solutions_in(read(lesson("01"))), *solutions_in(read(KOREAN))]:
        words = max(solution.split("```")[0].split("</summary>")[1].split("$")[::2], key=len)
        assert letters(words) not in whole


def test_it_has_those_lessons_and_no_link_to_another(site):
    assert [path.stem[:2] for path in sorted(site.glob("**/[0-9][0-9]*_*.*"))] == ["01", "03"] * 4
    for page in site.rglob("*.html"):
        for link in BeautifulSoup(page.read_text("utf-8"), "html.parser").select("a[href]"):
            address = urlsplit(link["href"])
            assert address.scheme or (page.parent / address.path).exists(), (page.name, link)


def test_the_marker_agrees_with_the_site(site, tmp_path):
    right = SOLUTIONS["standardize"]
    answers = {
        "batch_statistics": "def batch_statistics(x):\n    return x.mean(0), x.std(0)",
        "standardize": f"print(batch)\n{right}",
        "telling_batch": "def telling_batch(:",
    }
    with hosted(site) as address, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{address}{FIRST}.html")
        page.wait_for_selector(".question.ready")
        give(page, "shift_and_flip", "c")
        verdicts = [verdict(page, name, code) for name, code in answers.items()]
        page.get_by_label("Your name or ID").fill("0042")
        with page.expect_download() as download:
            page.get_by_text("Download my answers").click()
        download.value.save_as(tmp_path / "in" / download.value.suggested_filename)
        command = [sys.executable, "-m", "bnlab", "mark", "in", "--lessons", "01", "--out", "out"]
        subprocess.run(command, cwd=tmp_path, check=True)
        page.goto((tmp_path / "out" / "feedback" / "0042.html").as_uri())
        feedback = letters(page.locator("body").inner_text())
    assert [text for text in verdicts if letters(text) not in feedback] == []
    assert (tmp_path / "out" / "marks.csv").read_text().split()[-1] == '"\'0042",1,0,0,1,0,2'
