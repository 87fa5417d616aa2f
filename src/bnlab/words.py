"""Where records become words. No code decides anything by what comes out of here.

Whatever a reader is told passes through `say` as a whole sentence or label, with named
placeholders. A table of `Phrases` holds such sentences by the ID of what they describe. `say` looks
each up in the gettext catalogue of the reader's language, so call it only when the words are due.

`import bnlab` waits for this module, so what is slow to import is imported where it is used.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from pathlib import Path

Phrases = dict[Any, str]

ENGLISH = "en"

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
    return [ENGLISH, *sorted(path.parent.name for path in locale().glob("*/messages.mo"))]


def locale() -> "Path":
    """It has a folder for each language other than English."""
    from pathlib import Path

    return Path(__file__).with_name("locale")


def compiled_catalogue(code: str) -> "Path":
    return locale() / code / "messages.mo"


@contextmanager
def in_language(code: str) -> Iterator[None]:
    before = language()
    set_language(code)
    try:
        yield
    finally:
        set_language(before)


class Note:
    """Something to tell, not yet in words: the ID of its `kind`, and the `facts` that go into it.

    A fact may be a Note itself. A `phrase` is given only where no table has one for this kind.
    """

    kind: str
    facts: dict[str, Any]
    more: tuple["Note", ...]

    def __init__(self, kind: str, phrase: str = "", /, **facts: Any) -> None:
        self.kind, self.phrase, self.facts, self.more = kind, phrase, facts, ()

    def __repr__(self) -> str:
        return f"Note(kind={self.kind!r}, facts={self.facts}, more={self.more})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Note) or type(other) is not type(self):
            return NotImplemented
        return (self.kind, self.facts, self.more) == (other.kind, other.facts, other.more)

    def then(self, *notes: "Note") -> Self:
        """This note, followed by further sentences."""
        from copy import copy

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
    import unicodedata

    return sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in text)


def filled(text: str, width: int, first: str = "", others: str = "") -> str:
    """In lines of about that many columns, which begin with `first` and then with `others`."""
    import textwrap

    letters = width * len(text) // columns(text) if text else width
    return textwrap.fill(text, letters, initial_indent=first, subsequent_indent=others)
