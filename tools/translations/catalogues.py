"""A language's catalogues: one for each lesson, and one for the package and the website."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import SequenceMatcher, get_close_matches
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from bnlab import words
from bnlab.course.editions import catalogue_of, translations
from bnlab.course.notebooks import lessons
from bnlab.course.passages import Passage
from translations import phrases

HEADING = (
    """# Part of bnlab, under its MIT licence. docs/translating.md says how to edit this file."""
)
NO_DATE = datetime(2000, 1, 1, tzinfo=UTC)  # git keeps the dates


@dataclass
class Catalogue:
    file: Path
    wanted: phrases.Places  # the English as it is now

    def missing(self) -> phrases.Places:
        known = translations(self.file)
        return {passage: place for passage, place in self.wanted.items() if passage not in known}

    def changes(self) -> Iterator[str]:
        """For each passage to revisit, what has changed in the English, and the old translation."""
        old = {passage.text: text for passage, text in self._left_over().items()}
        for passage, place in self.missing().items():
            before = get_close_matches(passage.text, old, n=1, cutoff=0.5)
            told = [marked(before[0], passage.text), old[before[0]]] if before else [passage.text]
            heading = f"{self.file.name}, {place}: {'changed' if before else 'new'}"
            yield "\n  ".join([heading, *told])

    def update(self, new: dict[Passage, str] | None = None) -> None:
        """List each passage, in order. Old translations stay below until none is missing."""
        known, before, made = translations(self.file) | (new or {}), self._read(), _empty()
        for passage in self.wanted:
            entry = made.add(passage.text, known.get(passage, ""), context=passage.kind)
            entry.flags.clear()  # Babel takes a percent sign or a brace for a placeholder
            if old := before.get(passage.text, passage.kind):
                entry.user_comments = old.user_comments
                if old.fuzzy and passage not in known:
                    entry.string, entry.flags = old.string, {"fuzzy"}
        if not self.wanted.keys() <= known.keys():
            for passage, text in self._left_over().items():
                made.obsolete[passage] = Message(passage.text, text, context=passage.kind)
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with self.file.open("wb") as file:
            write_po(file, made, width=100)

    def compiled(self) -> bytes:
        made, file = _empty(), io.BytesIO()
        for passage, text in translations(self.file).items():
            made.add(passage.text, text)
        write_mo(file, made)
        return file.getvalue()

    def _read(self) -> Catalog:
        return read_po(io.BytesIO(self.file.read_bytes())) if self.file.is_file() else _empty()

    def _left_over(self) -> dict[Passage, str]:
        """Translations of English that is gone."""
        entries = [*(catalog := self._read()), *catalog.obsolete.values()]
        found = {Passage(e.context, e.id): e.string for e in entries if e.id and e.string}
        return {passage: text for passage, text in found.items() if passage not in self.wanted}


def messages() -> Catalogue:
    file = words.compiled_catalogue(words.language()).with_suffix(".po")
    return Catalogue(file, phrases.of_the_rest())


def of_lesson(lesson: Path) -> Catalogue:
    return Catalogue(catalogue_of(lesson), phrases.of_lesson(lesson))


def every() -> list[Catalogue]:
    """Those of the current language."""
    return [messages(), *map(of_lesson, lessons())]


def begin(code: str) -> None:
    """Make it a language that can be chosen, though it has no translations yet."""
    file = words.compiled_catalogue(code)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(Catalogue(file.with_suffix(".po"), {}).compiled())


def marked(old: str, new: str) -> str:
    """The new text, with [-what is gone-] and {+what has come+}."""
    a, b = (re.findall(r"\S+", text) for text in (old, new))
    parts = []
    for change, start, end, first, last in SequenceMatcher(None, a, b, False).get_opcodes():
        gone, come = " ".join(a[start:end]), " ".join(b[first:last])
        parts += [come] if change == "equal" else [gone and f"[-{gone}-]", come and f"{{+{come}+}}"]
    return " ".join(filter(None, parts))


def _empty() -> Catalog:
    about = dict.fromkeys(
        ["msgid_bugs_address", "last_translator", "language_team", "version"], "-"
    )
    dates = {"creation_date": NO_DATE, "revision_date": NO_DATE}
    return Catalog(project="bnlab", header_comment=HEADING, fuzzy=False, **about, **dates)
