"""From a folder of submissions to the marks and the pages."""

import os
import re
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from bnlab.course.homework import Assignment, assignments
from bnlab.course.notebooks import read
from bnlab.exercises import Verdict
from bnlab.marking import folders, keeping, parts, reports, sandbox, submissions
from bnlab.marking.records import Answer, MarkingError, Result, Student
from bnlab.marking.sheet import sheet
from bnlab.progress import progress_bar
from bnlab.words import Note, say

MOST_AT_ONCE = 8
RANKS = "correct", "not right yet", "not attempted yet"  # of a student's versions, the best counts

Homework = list[list[Assignment]]  # lesson by lesson


def mark(folder: Path, lessons: list[Path], out: Path) -> None:
    """Mark those lessons' exercises for everyone in `folder`, which is only read."""
    homework = [assignments(read(path)) for path in lessons]
    if not any(homework):
        raise MarkingError(say("Those lessons have no exercises."))
    if out.resolve().is_relative_to(folder.resolve()):
        raise MarkingError(
            say("{out} is inside the submissions. Choose a folder beside them.", out=out)
        )
    keeping.left_before(out)
    students, strays = folders.students_in(folder)
    box = sandbox.ready()
    report = reports.ClassReport(
        [a.name for each in homework for a in each], [("", note) for note in strays]
    )

    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".draft-") as scratch:
        drafts = Path(scratch)
        (drafts / "feedback").mkdir()
        taken: set[str] = set()
        with progress_bar(len(students), say("students"), say("marking")) as bar:
            for student, results in _each(lambda s: _marked(s, folder, homework, box), students):
                page = f"feedback/{_file_name(student.name, taken)}.html"
                _write(drafts / page, reports.student_page(student, results))
                report.add(student, results, page)
                bar.update()
        (drafts / "marks.csv").write_bytes(sheet(report.exercises, report.rows))
        _write(drafts / "class.html", report.page(parts.index()))
        renamed = keeping.deliver(drafts, out)

    for old, new in renamed.items():
        print(say("Kept {old}, which has been edited. The new one is {new}.", old=old, new=new))
    marks, page = (str(out / renamed.get(name, name)) for name in ("marks.csv", "class.html"))
    print(
        say("Students marked: {count}. The marks are in {file}.", count=len(students), file=marks)
    )
    odd = len(report.warnings())
    print(say("Things that need a look: {count}. See {file}.", count=odd, file=page))


def _each(
    work: Callable[[Student], list[Result]], students: list[Student]
) -> Iterator[tuple[Student, list[Result]]]:
    """In order, on all cores. Only a few results wait at any time, however large the class."""
    cores = min(os.cpu_count() or 1, MOST_AT_ONCE)
    waiting: deque[tuple[Student, Future[list[Result]]]] = deque()
    with ThreadPoolExecutor(cores) as pool:
        try:
            for student in students:
                waiting.append((student, pool.submit(work, student)))
                while len(waiting) > 16 * cores or (
                    waiting and (waiting[0][1].done() or student is students[-1])
                ):
                    first, future = waiting.popleft()
                    yield first, future.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _marked(
    student: Student, folder: Path, homework: Homework, box: sandbox.Sandbox
) -> list[Result]:
    """A result for each exercise. Whatever is out of the way goes into the student's notes."""
    answers = _answers(student, folder, homework)
    best: dict[str, Result] = {}
    results, stopped = box.judge(answers)
    incidents = [(code.name, incident) for code, incident in stopped.items()]
    incidents += [(each.verdict.exercise, each.incident) for each in results if each.incident]
    student.notes += [Note(incident, name=name) for name, incident in dict.fromkeys(incidents)]
    for result in results:
        name = result.verdict.exercise
        best[name] = min(
            best.get(name, result), result, key=lambda r: RANKS.index(r.verdict.status)
        )
    names = [assignment.name for lesson in homework for assignment in lesson]
    if not answers:
        student.notes.append(Note("nothing"))
    elif missing := [name for name in names if name not in best]:
        student.notes.append(Note("missing", names=", ".join(missing)))
    absent = say("No answer to this was found in your files.")
    return [best.get(name) or Result(Verdict(name, "not attempted yet", absent)) for name in names]


def _answers(student: Student, folder: Path, homework: Homework) -> list[Answer]:
    """Every different version of every answer, in all of the student's files."""
    found: dict[object, Answer] = {}
    answered: dict[str, set[str]] = {}  # the exercises in each file
    for path in student.files:
        file = folders.called(path, folder)
        try:
            submission = submissions.read(path, file)
        except submissions.UnreadableError as error:
            student.notes.append(error.args[0])
            continue
        if submission is None:  # it has changed since it was listed
            student.notes.append(Note("stray", file=file))
            continue
        student.notes += submission.damage(file)
        own = [
            a for lesson in homework for e in lesson for a in submission.answers(lesson, e, file)
        ]
        answered[file] = {answer.own.name for answer in own}
        if not own:
            student.notes.append(Note("no answers", file=file))
        for answer in own:
            found.setdefault(answer[:3], answer)
    if sum(map(len, answered.values())) > len(set().union(*answered.values())):
        student.notes.append(Note("several", count=len(answered), files=", ".join(answered)))
    return list(found.values())


def _file_name(student: str, taken: set[str]) -> str:
    """One that any system accepts, and that no other student has."""
    name = re.sub(r"[^\w @+-]", "_", student)[:60].strip()
    while name.casefold() in taken or re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", name):
        name += "_"
    taken.add(name.casefold())
    return name


def _write(path: Path, page: str) -> None:
    path.write_text(page, "utf-8", errors="replace")
