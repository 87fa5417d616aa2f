"""Where records become words. No code decides anything by what comes out of here.

Whatever a reader is told passes through `say` as a whole sentence or label, with named
placeholders. A table of `Phrases` holds such sentences by the ID of what they describe.
"""

from copy import copy
from dataclasses import dataclass
from typing import Any, Self

Phrases = dict[Any, str]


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
    return phrase.format(**values) if values else phrase


def both(first: object, second: object) -> Note:
    """Two names as one fact."""
    return Note("{first} and {second}", "{first} and {second}", first=first, second=second)
