"""Where records become words. No code decides anything by what comes out of here.

Whatever a reader is told passes through `say` as a whole sentence or label, with named
placeholders. A table of `Phrases` holds such sentences by the ID of what they describe. `say` looks
each up in the gettext catalogue of the reader's language, so call it only when the words are due.
"""

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

Phrases = dict[Any, str]

ENGLISH = "en"
LOCALE = Path(__file__).with_name("locale")  # with a folder for each other language

_language = ENGLISH
_translate: Callable[[str], str] = str


def set_language(code: str) -> None:
    """From now on, labels, feedback and errors are in this language: "en", as at first, or "ko".

    >>> import bnlab
    >>> bnlab.set_language("en")
    """
    global _language, _translate
    if code not in languages():
        raise ValueError(f"There is no language {code!r}. They are: {', '.join(languages())}.")
    _language, _translate = code, str
    if code != ENGLISH:
        import gettext

        with compiled_catalogue(code).open("rb") as file:
            _translate = gettext.GNUTranslations(file).gettext


def language() -> str:
    """The code of the reader's language."""
    return _language


def languages() -> list[str]:
    """English, and each that has a catalogue."""
    return [ENGLISH, *sorted(path.parent.name for path in LOCALE.glob("*/messages.mo"))]


def compiled_catalogue(code: str) -> Path:
    return LOCALE / code / "messages.mo"


@contextmanager
def in_language(code: str) -> Iterator[None]:
    before = language()
    set_language(code)
    try:
        yield
    finally:
        set_language(before)


@dataclass(init=False)
class Note:
    """Something to tell, not yet in words: the ID of its `kind`, and the `facts` that go into it.

    A fact may be a Note itself. A `phrase` is given only where no table has one for this kind.
    """

    kind: str
    facts: dict[str, Any]
    more: tuple["Note", ...]

    def __init__(self, kind: str, phrase: str = "", /, **facts: Any) -> None:
        self.kind, self.phrase, self.facts, self.more = kind, phrase, facts, ()

    def then(self, *notes: "Note") -> Self:
        """This note, followed by further sentences."""
        longer = copy(self)
        longer.more += notes
        return longer

    def told(self, phrases: Phrases) -> str:
        """In words. A kind that needs none, such as the name "x̂", stands for itself."""
        facts = {k: v.told(phrases) if isinstance(v, Note) else v for k, v in self.facts.items()}
        words = say(self.phrase or phrases.get(self.kind, self.kind), **facts)
        return " ".join([words, *(note.told(phrases) for note in self.more)])


def say(phrase: str, /, **values: Any) -> str:
    """The phrase for the reader. With no values to fill in, braces are left as they are."""
    phrase = phrase and _translate(phrase)  # for "", gettext would give the catalogue's heading
    return phrase.format(**values) if values else phrase


def both(first: object, second: object) -> Note:
    """Two names as one fact."""
    return Note("{first} and {second}", "{first} and {second}", first=first, second=second)


def columns(text: str) -> int:
    """Its width in a fixed-width font, where a letter such as 한 takes two columns."""
    return sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in text)


def filled(text: str, width: int, first: str = "", others: str = "") -> str:
    """In lines of about that many columns, which begin with `first` and then with `others`."""
    import textwrap

    letters = width * len(text) // columns(text) if text else width
    return textwrap.fill(text, letters, initial_indent=first, subsequent_indent=others)
