"""Where the lessons teach what: the section of each numbered equation, and of each named part."""

import re
from typing import NamedTuple

from bnlab.course.editions import edition
from bnlab.course.notebooks import lessons
from bnlab.exercises.catalog import EXERCISES, QUESTIONS
from bnlab.exercises.exercise import Exercise

MARK = re.compile(r"\\tag\{(\w+\.\d+)\}|<!--part:(\w+)-->")


class Part(NamedTuple):
    lesson: str  # its title
    section: str


def index() -> dict[str, Part]:
    """By the equation's number, such as "1.3", or by the name in a comment <!--part:name-->."""
    from markdown_it import MarkdownIt

    found = {}
    for path in lessons():
        cells = edition(path)["cells"]
        prose = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
        headings, tokens = [], MarkdownIt().parse("\n\n".join(prose))
        for before, token in zip([tokens[0], *tokens], tokens, strict=False):
            if before.type == "heading_open" and token.type == "inline":
                headings.append(token.content)
            for number, name in MARK.findall(token.content):
                found[number or name] = Part(headings[0], headings[-1])
    return found


def part_of(exercise: str) -> str:
    """What to teach again for a mistake that points to no equation: the exercise's own."""
    task = (EXERCISES | QUESTIONS)[exercise]
    if isinstance(task, Exercise):
        return str(re.findall(r"\((\w+\.\d+)\)", task.equations)[-1])
    return task.part
