"""Write the reports to their folder. A file that is not as we left it is never replaced."""

import hashlib
import json
from itertools import count
from pathlib import Path

from bnlab.marking.records import MarkingError
from bnlab.words import say

RECORD, FORMAT = ".bnlab-marks.json", 1


def left_before(out: Path) -> dict[str, str]:
    """The fingerprint of each file that earlier runs wrote, by its path in `out`."""
    try:
        record = json.loads((out / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}  # so every file there counts as the instructor's
    match record:
        case {"format": int(number)} if number > FORMAT:
            raise MarkingError(
                say("{out} was written by a newer bnlab. Choose another folder.", out=out)
            )
        case {"files": dict(files)}:
            return files
    return {}


def deliver(drafts: Path, out: Path) -> dict[str, str]:
    """Move the drafts to `out`. Return the names that they got, where an edited file had theirs."""
    before, now, renamed = left_before(out), {}, {}

    def is_ours(name: str) -> bool:
        return (out / name).is_file() and before.get(name) == _fingerprint(out / name)

    for draft in sorted(path for path in drafts.rglob("*") if path.is_file()):
        wanted = draft.relative_to(drafts)
        others = (wanted.with_stem(f"{wanted.stem} (new {number})") for number in count(1))
        name = wanted.as_posix()
        while (out / name).exists() and not is_ours(name):
            renamed[wanted.as_posix()] = name = next(others).as_posix()
        now[name] = _fingerprint(draft)
        (out / name).parent.mkdir(exist_ok=True)
        draft.replace(out / name)
    for name in before.keys() - now.keys():  # such as the page of a student who has left
        if (out / name).resolve().is_relative_to(out.resolve()) and is_ours(name):
            (out / name).unlink()
    (out / RECORD).write_text(json.dumps({"format": FORMAT, "files": now}, indent=1))
    return renamed


def _fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
