"""The pages: one for each student, and one for the class. Students' text is always escaped."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from bnlab.exercises import EXERCISES
from bnlab.exercises.verdict import as_html
from bnlab.marking.parts import Part, part_of
from bnlab.marking.records import Mistake, Result, Student
from bnlab.words import Note, Phrases, language, say

NOTES: Phrases = {
    "stray": "{file} was not read: it is no notebook, and no file of answers.",
    "zip": "{file} was not read. Unpack it, and mark again.",
    "clutter": "{file} was not read: it is hidden, or a backup.",
    "link": "{file} was not read: it is a link.",
    "garbled": "{file} is damaged: it is cut short or garbled.",
    "cannot open": "{file} cannot be opened: {reason}.",
    "too large": "{file} was not read: it has over {limit} MB.",
    "too long": "{file} was not read: it has over {limit} statements.",
    "newer format": "{file} is from a newer site. Upgrade bnlab, and mark again.",
    "damaged answer": "In {file}, the answer to {name} is damaged.",
    "damaged cell": "In {file}, cell {number} is damaged or too long.",
    "many versions": "{file} defines {name} many times. Only the last {limit} were run.",
    "in prose": "{file} has code for {name} in a text cell, which was not run.",
    "same ID": "{file} has the same ID as a file in {other}. They are marked apart.",
    "library": "{name} uses a library that the sandbox lacks. Read that answer yourself.",
    "no answers": "{file} has no answer to any of these exercises.",
    "nothing": "Nothing that can be marked was handed in.",
    "several": "{count} files count as this one student's, and the best answer in any counts: "
    "{files}.",
    "missing": "No answer was found for {names}.",
    "time": "{name} was stopped at the time limit.",
    "memory": "{name} ran out of memory.",
    "output": "{name} wrote a flood of output.",
    "exit": "{name} tried to end Python.",
    "crash": "{name} ended Python.",
}
HARMLESS = "stray", "clutter"  # if they are all that a student has, "nothing" says so
WORDS: Phrases = {
    "score": "{passed} of {count} exercises are correct.",
    "source": "From {file}:",
    "class": "The class",
    "summary": "Students: {students}. Exercises: {count}. On average, {mean:.1f} are correct.",
    "rates": "Pass rates",
    "mistakes": "Mistakes, the most common first",
    "no mistakes": "No mistake with a known cause was found.",
    "part": "{lesson}: {section}",
    "notes": "What needs a look",
    "no notes": "Nothing: no file is damaged, and no answer hit a limit.",
    "passed over": "Other files, which were not read: {count}",
    "helpers": "It ran after this code of yours",
    "students": "Students",
    "exercise": "Exercise",
    "correct": "Correct",
    "wrong": "Wrong",
    "unexplained": "Of those, with no known cause",
    "absent": "Not attempted",
    "mistake": "Mistake",
    "again": "Teach again",
    "student": "Student",
    "total": "Total",
}
STYLE = """
:root { color-scheme: light dark; }
body { max-width: 60em; margin: 2em auto; padding: 0 1em; font: 16px/1.5 system-ui, sans-serif;
  overflow-wrap: break-word; word-break: keep-all; }
pre { padding: 0.6em; background: #88888820; white-space: pre-wrap; font-size: 0.85em; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; }
th, td { padding: 0.35em 0.7em; border-bottom: 1px solid #88888860; text-align: left;
  vertical-align: top; }
td:first-child { white-space: nowrap; }
summary { cursor: pointer; }
section { margin: 1.5em 0; break-inside: avoid; }
"""


def student_page(student: Student, results: list[Result]) -> str:
    passed = sum(result.verdict.passed for result in results)
    parts = [_tag("p", say(WORDS["score"], passed=passed, count=len(results)))]
    parts.append(_list(_told(note) for note in student.notes))
    for result in results:
        code = ""
        if result.answer:
            code = _tag("p", say(WORDS["source"], file=result.answer.file))
            code += _tag("pre", _numbered(result.answer.own.code[:10_000]))
            helpers = [
                each.code.strip() for each in result.answer.others if each.name not in EXERCISES
            ]
            code += _fold(say(WORDS["helpers"]), _tag("pre", "\n".join(helpers)[:10_000])) * bool(
                helpers
            )
        parts.append(f"<section>{result.verdict._repr_html_()}{code}</section>")
    return _page(student.name, parts)


@dataclass
class ClassReport:
    """It keeps counts and names, and none of the students' code."""

    exercises: list[str]
    notes: list[tuple[str, Note]]  # each with its student's name, if it has one
    rows: list[tuple[str, list[bool]]] = field(default_factory=list)
    pages: dict[str, str] = field(default_factory=dict)  # by student
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # by exercise and outcome
    # By each mistake's ID: who made it, in which exercises, and the first example.
    makers: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    places: dict[str, dict[str, Mistake]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, student: Student, results: list[Result], page: str) -> None:
        self.rows.append((student.name, [result.verdict.passed for result in results]))
        self.pages[student.name] = page
        self.notes += [(student.name, note) for note in student.notes]
        for result in results:
            exercise, status = result.verdict.exercise, result.verdict.status
            self.counts[exercise, status] += 1
            self.counts[exercise, "unexplained"] += (
                status == "not right yet" and not result.mistakes
            )
            for mistake in result.mistakes:
                self.makers[mistake.id][student.name] = None
                self.places[mistake.id].setdefault(exercise, mistake)

    def page(self, parts: dict[str, Part]) -> str:
        size = len(self.rows)
        mean = sum(sum(passes) for _, passes in self.rows) / size
        summary = say(WORDS["summary"], students=size, count=len(self.exercises), mean=mean)
        rates = _table(
            ["exercise", "correct", "wrong", "unexplained", "absent"],
            map(self._rates, self.exercises),
        )
        ranked = sorted(self.makers, key=lambda mistake: (-len(self.makers[mistake]), mistake))
        mistakes = _table(
            ["students", "mistake", "again"], (self._mistake(m, parts) for m in ranked)
        )
        totals = (
            [f'<a href="{quote(self.pages[name])}">{escape(name)}</a>', str(sum(passes))]
            for name, passes in self.rows
        )
        quiet = [_whose(*each) for each in self.notes if each[1].kind in HARMLESS]
        notes = _list(self.warnings()) or _tag("p", say(WORDS["no notes"]))
        notes += _fold(say(WORDS["passed over"], count=len(quiet)), _list(quiet)) * bool(quiet)
        sections = {
            "notes": notes,
            "rates": rates,
            "mistakes": mistakes if ranked else _tag("p", say(WORDS["no mistakes"])),
            "students": _table(["student", "total"], totals),
        }
        body = [_tag("h2", say(WORDS[kind])) + html for kind, html in sections.items()]
        return _page(say(WORDS["class"]), [_tag("p", summary), *body])

    def warnings(self) -> list[str]:
        return [_whose(*each) for each in self.notes if each[1].kind not in HARMLESS]

    def _rates(self, exercise: str) -> list[str]:
        outcomes = "correct", "not right yet", "unexplained", "not attempted yet"
        right, *others = (self.counts[exercise, outcome] for outcome in outcomes)
        share = right / len(self.rows)
        bar = f'<meter value="{share:.3f}"></meter> {share:.0%} ({right})'
        return [_tag("code", exercise), bar, *map(str, others)]

    def _mistake(self, mistake: str, parts: dict[str, Part]) -> list[str]:
        places, makers = self.places[mistake], self.makers[mistake]
        found = [parts.get(each.equation) or parts[part_of(name)] for name, each in places.items()]
        again = [say(WORDS["part"], **part._asdict()) for part in dict.fromkeys(found)]
        example = as_html(next(iter(places.values())).words)
        where = ", ".join(_tag("code", name) for name in places)
        who = f"<details><summary>{where}</summary>{escape(', '.join(makers))}</details>"
        return [
            str(len(makers)),
            f"{_tag('code', mistake)}<br>{example}{who}",
            "<br>".join(map(escape, again)),
        ]


def _told(note: Note) -> str:
    return note.told(NOTES)


def _whose(student: str, note: Note) -> str:
    return f"{student}: {_told(note)}" if student else _told(note)


def _fold(summary: str, html: str) -> str:
    return f"<details>{_tag('summary', summary)}{html}</details>"


def _numbered(code: str) -> str:
    """With the numbers that its lines had in their cell, which the feedback uses."""
    lines = list(enumerate(code.rstrip().split("\n"), start=1))
    first = next((number for number, line in lines if line.strip()), 1)
    return "\n".join(f"{number:>3}  {line}" for number, line in lines[first - 1 :])


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _list(items: Iterable[str]) -> str:
    html = "".join(_tag("li", item) for item in items)
    return html and f"<ul>{html}</ul>"


def _table(columns: list[str], rows: Iterable[list[str]]) -> str:
    """The cells are HTML already."""
    head = "".join(_tag("th", say(WORDS[column])) for column in columns)
    body = "\n".join(f"<tr><td>{'</td><td>'.join(cells)}</td></tr>" for cells in rows)
    return f'<div class="wide"><table><tr>{head}</tr>\n{body}</table></div>'


def _page(title: str, parts: list[str]) -> str:
    return (
        f'<!doctype html>\n<html lang="{language()}"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"{_tag('title', title)}<style>{STYLE}</style>\n{_tag('h1', title)}\n" + "\n".join(parts)
    )
