"""Record what the project on PYTHONPATH does, apart from what it says: behaviour.py DIR LANG"""

import ast
import json
import math
import re
import sys
import tomllib
from pathlib import Path

import nbformat
import numpy as np
import torch
from bs4 import BeautifulSoup
from course import ROOT
from explorer_samples import NAMES, corners, make, texts
from markdown_it import MarkdownIt
from matplotlib.lines import Line2D
from matplotlib.text import Text
from mdit_py_plugins.dollarmath import dollarmath_plugin
from solutions import SOLUTIONS, solution
from website import lesson, markdown, markup, running

import bnlab
from bnlab import clinic, nn
from bnlab.course.copying import copy_course
from bnlab.course.editions import edition
from bnlab.course.notebooks import lessons
from bnlab.exercises import EXERCISES, answering, check
from bnlab.figures import Picture

FOLDER = Path(sys.argv[1])
bnlab.set_language(sys.argv[2])
SPOILS = [("self.x_hat", "x_hat"), ("if training:", "if True:"), ("/ (m - 1)", "/ m"), ("", "")]
KEPT = "class", "data-name", "href"
said = []


def lesson_at(path):
    return nbformat.reads(json.dumps(edition(path)), 4)


def verdicts():
    answers = tomllib.loads((ROOT / "tests" / "model_written_answers.toml").read_text("utf-8"))
    tried = [("BatchNorm", solution("BatchNorm", *spoil)) for spoil in SPOILS]
    for answer in answers["wrong"] + answers["right"]:
        names = {"np": np, "nn": nn, "math": math}
        exec(answer.get("notebook", "") + answer["source"], names)
        tried.append((answer["exercise"], names[answer["exercise"]]))
    for name, task in EXERCISES.items():
        tried += [(name, each.forms[0]) for each in getattr(task, "mistakes", ())]
        tried += [(name, lambda *_: None), (name, lambda *_: 1 / 0), (name, lambda *_: [0, 1e-9])]
    for name, function in tried:
        verdict = check(name, function)
        said.append(f"{verdict.heading} {verdict.message}")
        yield verdict.status, verdict.passed, verdict.mistakes, verdict.message.count("\n")


def verdicts_on_the_site():
    others = [{"name": "batch_statistics", "code": "def batch_statistics(x:"}]
    for code in [
        SOLUTIONS["standardize"],
        "def standardize(x, eps): return batch_statistics(x)",
        "def standardize(x, eps): return y",
        "import nothing_like_this",
        "x = (",
        "print(1)",
    ]:
        request = {"setup": ["import numpy as np"], "others": others, "language": sys.argv[2]}
        request["answer"] = {"name": "standardize", "code": code}
        verdict = json.loads(answering.judge(json.dumps(request), lambda name: None))
        said.append(verdict["message"])
        yield verdict["passed"], verdict["message"].count("\n"), verdict["details"].count("\n")


def faults():
    torch.manual_seed(0)
    x = 3 + torch.randn(320, 4)
    for options in ({}, {"momentum": 0.9}, {"track_running_stats": False}):
        for batches in (x.split(32), x.split(2), x.sort(0).values.split(32), [x * torch.nan]):
            report = clinic.diagnose(torch.nn.BatchNorm1d(4, **options), batches, [5 * x])
            said.extend([*report.passed, *report.unchecked])
            said.extend(f"{fault.title} {fault.evidence} {fault.read}" for fault in report.faults)
            yield [(f.code, f.layers, ast.dump(ast.parse(f.fix))) for f in report.faults]
            yield len(report.passed), len(report.unchecked)


def colours():
    for name in NAMES:
        explorer = make(name)
        for state in corners(explorer)[:2]:
            svg = explorer.svg(**state)
            said.extend([*texts(svg), explorer.picture.alt])
            yield name, sorted(set(re.findall("(?:fill|stroke): (#[0-9a-f]{6})", svg)))
        said.extend(control.label for control in explorer.controls.values())
    for path in (path for path in lessons() if path.name[:2] in ("01", "03", "13")):
        names = {}
        for cell in (c for c in lesson_at(path).cells if c.cell_type == "code"):
            *first, last = ast.parse(cell.source).body
            exec(compile(ast.Module(first, []), "cell", "exec"), names)
            shown = (eval if isinstance(last, ast.Expr) else exec)(ast.unparse(last), names)
            if isinstance(shown, Picture):
                said.extend(text.get_text() for text in shown.findobj(Text))
                lines = shown.findobj(Line2D)
                yield path.name, sorted({f"{x.get_color()} {x.get_linestyle()}" for x in lines})


def handouts():
    copy_course(FOLDER / "handout", solutions=False)
    for path in sorted(FOLDER.glob("handout/*.ipynb")):
        text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
        leaked = [name for name, code in SOLUTIONS.items() if code in text]
        yield path.name, re.findall("<details.*?>", text), leaked


def pages():
    """Lesson 01 is run, as a build does. The others' pages are made without their outputs."""
    hook = f"__import__('website.drawing').drawing.draw_into({str(FOLDER)!r})"
    parser = MarkdownIt().enable("table").use(dollarmath_plugin).use(markdown.for_the_site, {})
    for path in lessons():
        notebook = running.run(path, hook) if path.name[:2] == "01" else lesson_at(path)
        for cell in notebook.cells if path.name[:2] != "01" else []:
            cell.get("outputs", []).clear()
        text = re.sub(r"(?s)````\{raw\} html\n(.*?)\n````", r"\1", lesson.page(notebook, path.name))
        page = BeautifulSoup(parser.render(text), "html.parser")
        for addition in page.select("hr, hr + p"):  # what an edition says of itself
            addition.extract()
        del page.select_one(f"a[href='{markup.installing()}.html']")["href"]  # by language
        tags = page.select(":not(svg *)")
        tags = [tag for tag in tags if tag.name != "code" and "math" not in tag.get("class", "")]
        yield path.name, sorted(f"{t.name} {[t.get(a) for a in KEPT]}" for t in tags)


PARTS = verdicts, verdicts_on_the_site, faults, colours, handouts, pages
done = {part.__name__: list(part()) for part in PARTS}
(FOLDER / "done.json").write_text(json.dumps(done | {"said": said, "package": bnlab.__file__}))
