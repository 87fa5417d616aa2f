"""How long marking takes, beside merely running the same notebooks, on a generated class."""

import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from bench import header, ratio_row, target_row
from bench.feedback import ANSWERS, FRESH
from bnlab.course import handouts, notebooks
from bnlab.course.homework import exercise_in
from bnlab.exercises import QUESTIONS

NUMBERS = ["01", "02"]
RIGHT, BLANK = 0.65, 0.05  # the shares of the answers; the rest are wrong


def write_class(folder: Path, size: int) -> None:
    """A folder of two notebooks for each invented student. No two answers have the same text."""
    rng, lessons = random.Random(size), notebooks.chosen(NUMBERS)
    solutions = "".join(text for p in lessons for text in handouts.solutions_in(notebooks.read(p)))
    right = {
        name: code for code, name in re.findall(r"(?s)```python\n(def (\w+).*?)```", solutions)
    }
    wrong = [each for each in ANSWERS["wrong"] + FRESH["wrong"] if "while" not in each["source"]]

    def answer(name: str, stub: str) -> str:
        luck = rng.random()
        if name in QUESTIONS:
            question = QUESTIONS[name]
            return f"{name} = {question.right if luck < RIGHT else question.mistakes[0].forms[0]!r}"
        if luck < RIGHT + BLANK:
            return right[name] if luck < RIGHT else stub
        return rng.choice([each["source"] for each in wrong if each["exercise"] == name] or [stub])

    for student in range(size):
        (home := folder / f"student {student}").mkdir(parents=True)
        for path in lessons:
            notebook = nbformat.read(path, 4)
            for cell in notebook.cells:
                if cell.cell_type == "code" and (found := exercise_in(cell.source)):
                    code = answer(*found).strip()
                    cell.source = f'{code}  # {student}\n\ncheck("{found[0]}", {found[0]})'
            nbformat.write(notebook, home / path.name)


def table() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        classes = {size: Path(scratch) / str(size) for size in (1, 20, 100, 1000)}
        for size, folder in classes.items():
            write_class(folder, size)
        marked = {size: _marking(folder) for size, folder in classes.items()}  # 1 warms the cache
        start = time.perf_counter()
        with ThreadPoolExecutor(psutil.cpu_count()) as pool:
            list(pool.map(_execute, classes[20].rglob("*.ipynb")))
        running = time.perf_counter() - start
    header("Marking", "Measured", "Against", "Ratio", "Target", "")
    ratio_row("20 students, against nbclient", marked[20][0], running, "s", 0.5, decimals=1)
    (seconds, megabytes), (more_seconds, more_megabytes) = marked[100], marked[1000]
    ratio_row("time per student, 1,000 against 100", more_seconds, 10 * seconds, "ms", 1.2)
    ratio_row("peak memory, 1,000 against 100", more_megabytes, megabytes, "MB", 1.2)
    header("Marking, in minutes", "Measured", "Target", "")
    target_row("100 students", seconds / 60, 5)


def _marking(folder: Path) -> tuple[float, float]:
    """The command's seconds, and the most MB that it and its sandboxes held together."""
    command = [sys.executable, "-m", "bnlab", "mark", folder, "--lessons", *NUMBERS]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([*command, "--out", f"{folder} marks"], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children()]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.1)
    if process.returncode:
        sys.exit("bnlab mark failed.")
    return time.perf_counter() - start, peak / 1e6


def _execute(path: Path) -> None:
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, allow_errors=True, extra_arguments=["--log-level=ERROR"]).execute()
