"""Decide which edits of an answer to tell of, and in whose words.

An edit can make an answer pass by working around its slip. So each is held against what else is
known: the slips that the search by steps has found, and the values at a crash.
"""

from dataclasses import dataclass, replace

from bnlab.exercises.finding.families import (
    LEFT_OUT,
    LOOSE,
    MISSING,
    PLAIN,
    families,
    is_mechanical,
)
from bnlab.exercises.finding.mending.search import Mending
from bnlab.exercises.records import Cause
from bnlab.words import Note

# The steps say more than these edits do.
VAGUE = {"power missing", "wrong number", "term missing"}
VAGUE |= {"term missing: factor", "term missing: constant", "term missing: count"}
# These say only that one value or term is not as it should be, and that holds whatever made it so.
MODEST = {"wrong name", "term missing: factor", "power missing"}
MODEST |= {"extra term: factor", "extra term: power"}
# These bring in a value that was never used, which is a sign of its own.
UNUSED = {"term missing: never used", "wrong name: never used", "wrong name: misspelt"}
# One name for another can put in or take out the very term that these are about.
OF_A_FACTOR = {"{argument} ignored", LEFT_OUT, "extra {term} in {step}"}
# These hand a value to the wrong part of the code, which may then crash in any way.
OF_ORDER = {"brackets", "arguments in another order"}
# A factor in any later line makes up for one of these.
WRONG_TOTAL = {"sum for mean in {step}", "mean for sum in {step}", "wrong count in {step}"}
# The two slips of a loop that the steps know too.
IN_STEPS = {
    "total overwritten": "last term only in {step}",
    "total never reset": "total never reset in {step}",
}
# These hold whatever a loop has done to the numbers.
PLAIN_TO_SEE = {*IN_STEPS.values(), "{argument} ignored"}


@dataclass(frozen=True)
class Evidence:
    """What is known without any edit. If `are_all`, the `slips` explain every wrong result."""

    slips: list[Cause]
    are_all: bool
    crash: Note | None
    equations: Note

    def told(self, mending: Mending) -> list[Note]:
        """The causes that edits prove. Failing that, there may be a line to look at."""
        edits = mending.mend()
        if edits and not self._is_a_detour(edits) and (told := self._in_words(edits)):
            return told
        match edits:
            case [Cause(places=[place]) as edit] if self._is_a_guess(edit):
                is_outranked = self.slips and self._is_vague(edit)
                return [] if is_outranked else [Note("one change is enough", **place._asdict())]
        edits = mending.first_of_several()
        if not edits or self._outranks(edits[0]):
            return []
        return [*replace(self, slips=[], are_all=False)._in_words(edits), Note("more to find")]

    @property
    def _are_sure(self) -> bool:
        return self.are_all and not any(slip.is_doubtful for slip in self.slips)

    def _is_a_detour(self, edits: list[Cause]) -> bool:
        """Whether the edits may pass without touching the slip."""
        if isinstance(self.crash, Cause) and is_mechanical(self.crash):
            own = families(self.crash)
            alike = (edit.pattern in OF_ORDER or families(edit) & own for edit in edits)
            if not any(map(is_mechanical, edits)) and not any(alike):
                return True  # they only get past the crash
        alone = [edit for edit in edits if not self._alike(edit, edits)]
        if len(edits) == 1:
            return any(self._is_vague(edit) or self._is_a_guess(edit) for edit in alone)
        if self._are_sure:  # then each edit of the math must have a slip of its own
            slips = [self._alike(edit, edits) for edit in edits if _is_math(edit)]
            if not all(slips) or any(slips.count(each) > 1 for each in slips):
                return True
        elif sum(edit.pattern in LOOSE for edit in edits) > 1:
            return True
        alone = [edit for edit in alone if not _may_only_tidy_up(edit, edits)]
        unseen = {edit.pattern for edit in alone if not edit.has_a_witness}
        return len(unseen) > 1 or any(_leans_on_another(edit, edits) for edit in alone)

    def _in_words(self, edits: list[Cause]) -> list[Note]:
        """Tell of each edit, in the words of the slips that bear it out."""
        told: list[Cause] = []
        see, more = Note("see", equations=self.equations), []
        for edit in {(e.kind, e.places, str(e.facts)): e for e in edits}.values():
            same = self._alike(edit, edits)
            if not same and _may_only_tidy_up(edit, edits):
                more = [Note("more to find")]
                continue
            if edit.pattern in MISSING or edit.kind == "wrong sign: whole":
                edit.place_is = "one of several"
            elif edit.kind == "wrong name" and not same:
                edit.place_is = "where it shows"
            needs_none = is_mechanical(edit) or any(see in cause.more for cause in told)
            new = enumerate(slip for slip in same if slip not in told)
            placed = [_told_with(slip, edit, is_first=not k) for k, slip in new]
            told += placed or [edit if needs_none else edit.then(see)]
        return [*sorted(told, key=lambda c: (not is_mechanical(c), c.places[:1])), *more]

    def _alike(self, edit: Cause, edits: list[Cause]) -> list[Cause]:
        """The slips that are the edit in other words. If they disagree, it is the plainer story."""
        slips = self.slips
        if len(edits) > 1 and not self.are_all and any(map(is_mechanical, edits)):
            slips = [slip for slip in slips if slip.pattern in PLAIN_TO_SEE]
        same = [slip for slip in slips if _is_one_slip(edit, slip)]
        if len(edits) > 1 and edit.pattern in LOOSE:  # two guesses do not prove each other
            same = [slip for slip in same if not slip.is_doubtful]
        rivals = _stories([slip for slip in slips if "shape" not in families(slip)])
        return same if len(same if len(edits) > 1 else rivals) < 2 else []

    def _is_a_guess(self, edit: Cause) -> bool:
        """Whether it may only make up for a slip in an earlier value."""
        is_shown = any(set(edit.places) & set(slip.places) for slip in self.slips)
        is_alone = all(slip.is_doubtful for slip in self.slips)
        is_modest = edit.kind in MODEST or edit.facts.get("term", "").isdigit()
        is_sound = edit.kind in UNUSED or (is_modest and is_alone)
        return edit.pattern in LOOSE and not (is_sound or edit.ends_a_crash or is_shown)

    def _is_vague(self, edit: Cause) -> bool:
        """Whether the steps know better where this belongs, so that it only happens to pass."""
        if edit.pattern in ("root missing", "sum missing"):
            return True
        is_one_slip = self.are_all and len(_stories(self.slips)) == 1
        return (is_one_slip and edit.kind in VAGUE) or (self.are_all and edit.is_in_right_math)

    def _outranks(self, edit: Cause) -> bool:
        """Whether a cause is known that is surer than an edit which is not enough."""
        if isinstance(self.crash, Cause):
            return self.crash.pattern != edit.pattern and not edit.mended
        is_proven = edit.mends_a_result and is_mechanical(edit)
        if edit.kind in PLAIN or (is_proven and not self._are_sure):
            return False
        sure = (slip for slip in self.slips if not slip.is_doubtful)
        return any(families(slip) - {"shape"} or slip.phrase for slip in sure)


def _stories(slips: list[Cause]) -> set[tuple[str, str]]:
    """One slip can show in several steps. Two terms that are left out are two slips."""
    return {(s.pattern, repr(s.facts["term"]) if s.pattern == LEFT_OUT else "") for s in slips}


def _is_math(edit: Cause) -> bool:
    return not is_mechanical(edit) and edit.kind != "brackets: missing"


def _is_one_slip(edit: Cause, slip: Cause) -> bool:
    brings_it_in = edit.pattern == "wrong name" and slip.pattern in OF_A_FACTOR
    if brings_it_in or (slip.phrase and _is_math(edit)):
        return True
    if is_mechanical(edit) or is_mechanical(slip):
        return IN_STEPS.get(edit.pattern) == slip.pattern
    are_opposite = (edit.pattern, slip.pattern) == ("extra term", LEFT_OUT)
    return bool(families(edit) & families(slip)) and not are_opposite


def _may_only_tidy_up(edit: Cause, edits: list[Cause]) -> bool:
    """Whether it may only undo a side effect of the edits before it."""
    return len(edits) > 1 and edit is edits[-1] and edit.pattern in LOOSE and not edit.ends_a_crash


def _leans_on_another(edit: Cause, edits: list[Cause]) -> bool:
    """Whether it shares a line with another edit, or is of the math and only prepares for one."""
    if edit.pattern == "brackets" and edit.has_a_witness:
        return False
    ignored = {edit.pattern} | (LOOSE if is_mechanical(edit) else set())
    others = [each for each in edits if each.pattern not in ignored]
    shares_a_line = any(set(edit.places) & set(each.places) for each in others)
    stands_alone = edit is edits[-1] or edit.ends_a_crash or is_mechanical(edit)
    return shares_a_line or not (stands_alone or edit.pattern == "brackets")


def _told_with(slip: Cause, edit: Cause, is_first: bool) -> Cause:
    """The slip, at the edit's line. Only the edit can say how the code is written."""
    if edit.pattern in MISSING and slip.phrase:
        return slip  # the edit may only make up for it, in any line
    if edit.pattern in MISSING | {"extra term"} and slip.pattern in WRONG_TOTAL:
        return slip
    placed = slip.at(*edit.places, mended=edit.mended)
    shows_earlier = slip.places and slip.places[0] < edit.places[0]
    placed.place_is = "one of several" if shows_earlier else edit.place_is
    if slip.phrase and edit.kind == "extra term":  # the term may only be wrong, and not too many
        placed.place_is = "where it shows"
    if slip.kind.endswith(": difference") and edit.kind in ("wrong sign", "wrong sign: whole"):
        placed.kind = slip.pattern  # the code has a minus sign there, and no difference
    if edit.pattern in {"brackets", "no axis", *IN_STEPS} and is_first and not slip.phrase:
        placed.more = Note(edit.kind, **edit.facts), *slip.more
    return placed
