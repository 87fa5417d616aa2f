"""The `bnlab` command: copy the course to a folder, open it in JupyterLab, and mark homework."""

import argparse
import io
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from bnlab.course import copying, lab, notebooks
from bnlab.course.handouts import HandoutError
from bnlab.words import ENGLISH, in_language, languages, say


def main(arguments: list[str] | None = None) -> None:
    """Run the command line."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a log may have no Hangul
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    folder = _expanded(options.folder) if options.folder else copying.default_folder()
    if options.command == "mark":
        with in_language(options.language or ENGLISH):
            _mark(folder, options.lessons, _expanded(options.out))
    else:
        found = copying.language_in(folder)
        with in_language(options.language or (found if found in languages() else ENGLISH)):
            _copy(folder, options)


def _mark(folder: Path, lessons: list[Path], out: Path) -> None:
    from bnlab.marking.marker import mark
    from bnlab.marking.records import MarkingError

    try:
        mark(folder, lessons, out)
    except MarkingError as error:
        sys.exit(f"bnlab: {error}")
    except OSError as error:
        file = error.filename2 or error.filename
        sys.exit(say("bnlab: cannot use {file}: {reason}", file=file, reason=error.strerror))
    except KeyboardInterrupt:
        sys.exit(say("bnlab: interrupted. Any earlier marks are as they were."))


def _copy(folder: Path, options: argparse.Namespace) -> None:
    trouble = ""
    try:
        copying.copy_course(folder, not options.no_solutions, options.lessons)
    except OSError as error:
        reason = say("it is a file, not a folder") if folder.is_file() else error.strerror
        trouble = say("bnlab: cannot write to {folder}: {reason}", folder=folder, reason=reason)
    except HandoutError as error:
        sys.exit(f"bnlab: {error}")
    except KeyboardInterrupt:
        sys.exit(say("bnlab: interrupted. Run the command again to write the remaining lessons."))

    lesson = copying.first_lesson(copying.own_folder(folder), options.lessons)
    if options.command == "lab" and lesson:
        if trouble:
            print(
                say("{trouble}. Opening the lessons that are there.", trouble=trouble),
                file=sys.stderr,
            )
        lab.start(lesson, options.for_lab or [])
    elif trouble:
        sys.exit(trouble)


def _expanded(folder: Path) -> Path:
    """Not every shell replaces ~ by the home folder."""
    return folder.expanduser() if folder.parts[:1] == ("~",) else folder


def add_lessons_option(parser: argparse.ArgumentParser, words: str, required: bool = False) -> None:
    """--lessons takes numbers, and gives the lessons' files."""

    class Choose(argparse.Action):
        def __call__(self, _: object, options: object, numbers: Any, *__: object) -> None:
            try:
                setattr(options, self.dest, notebooks.chosen(numbers))
            except ValueError as error:
                raise argparse.ArgumentError(self, str(error)) from None

    parser.add_argument(
        "--lessons", nargs="+", metavar="NN", action=Choose, required=required, help=words
    )


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bnlab", description="A Jupyter course on batch and layer normalization."
    )
    parser.add_argument("--version", action="version", version=f"bnlab {version('bnlab')}")
    commands = parser.add_subparsers(dest="command", required=True)
    copy = commands.add_parser("copy", help="write the lessons to DIR, keeping any work in it")
    copy.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")
    serve = commands.add_parser(
        "lab",
        help="do the same, then open the first lesson in JupyterLab",
        epilog="JupyterLab's other options, such as --ip 127.0.0.1, are passed on to it.",
    )
    serve.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        nargs="?",
        help=f"default: the course that you are in, or else {copying.DEFAULT_FOLDER}",
    )
    for command in (copy, serve):
        command.add_argument(
            "--no-solutions",
            action="store_true",
            help="leave out the exercises' solutions, now and later, and keep their hints",
        )
        add_lessons_option(command, "only these lessons, such as 01 02")
        command.add_argument(
            "--language",
            choices=languages(),
            help="default: that of the lessons in DIR, or else en",
        )
    mark = commands.add_parser("mark", help="mark the homework in DIR, in a sandbox")
    mark.add_argument(
        "folder", metavar="DIR", type=Path, help="a file or a folder for each student"
    )
    add_lessons_option(mark, "the lessons whose exercises were set, such as 01 02", required=True)
    mark.add_argument("--out", required=True, type=Path, help="the folder for marks and feedback")
    mark.add_argument("--language", choices=languages(), help="that of the pages; default: en")
    if arguments[:1] == ["lab"]:  # JupyterLab takes a while to load
        lab.add_options(serve, arguments)
    return parser.parse_args(arguments)
