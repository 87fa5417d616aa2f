"""What a translation must keep from its English, in any language."""

import re
from collections import Counter
from collections.abc import Iterator

from markdown_it import MarkdownIt

from bnlab.course.passages import Passage

MATH, CODE, PLACEHOLDER = r"\$[^$]+\$", r"`[^`]+`", r"\{[^{}]*\}"
MARKUP, ADDRESS = r"<!--[ \w]*:?|-->|</?[a-z][^>]*>", r"(?<=\]\()[^)]*"
NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
# A number that the English spells out may become digits.
SPELLED = {
    "0": "zero", "0.5": "half", "1": "one|first|once|single", "2": "two|second|twice|both|double",
    "3": "three|third|triple", "4": "four|quarter", "5": "five|fifth", "6": "six", "7": "seven",
    "8": "eight", "9": "nine", "10": "ten", "11": "eleven", "12": "twelve", "16": "sixteen",
    "20": "twent", "30": "thirt", "40": "fort", "50": "fift", "100": "hundred", "1000": "thousand",
}  # fmt: skip
SPELLED["1"] += r"|a (minute|point|\w+th\b|third|quarter|thousand)|half|times|-fold"  # as in 1/4
SPELLED["2"] += "|half"
FUNCTION_WORD = r"(?<![\w.=-])(?i:the|of|is|are|to|in|and|with|for|not|your?|that|each) [a-z]"
# English may stand in brackets after a term, in the italics of a title, or in quotes.
MAY_BE_ENGLISH = r"\([^()]*\)|(?<!\*)\*[^*]+\*(?!\*)|\"[^\"]*\"|\[[^\]]*\]\("
PARSER = MarkdownIt().enable(["table", "strikethrough"])


def faults(passage: Passage, translation: str) -> Iterator[str]:
    english, is_prose = passage.text, passage.kind == "prose"
    if is_copied(passage, translation):
        return
    kept = {"code": CODE, "markup": MARKUP, "links": ADDRESS}
    kept |= {"math": MATH} if is_prose else {"placeholders": PLACEHOLDER}
    for name, pattern in kept.items():
        ours, theirs = (Counter(re.findall(pattern, text)) for text in (english, translation))
        # Another language may repeat a symbol, or name it only once. A tag or a link is exact.
        if ours != theirs if name in ("markup", "links") else set(ours) != set(theirs):
            yield f"{name}: lost {sorted(ours - theirs)}, added {sorted(theirs - ours)}"
    plain, translated = (re.sub("|".join(kept.values()), "X", t) for t in (english, translation))
    yield from _numbers(plain, translated)
    if left := english_in(translated):
        yield f"English left: {left!r}"
    if is_prose or "**" in plain:
        ours, theirs = _layout(english), _layout(translation)
        if ours != theirs:
            yield f"layout or emphasis: lost {dict(ours - theirs)}, added {dict(theirs - ours)}"
    if passage.kind == "comment" and _choices(english) != _choices(translation):
        yield "a comment must keep its number of lines, and the letter of each choice"


def is_copied(passage: Passage, translation: str) -> bool:
    """Whether it is a string that the code needs as it is."""
    return passage.kind == "string" and translation == passage.text


def english_in(text: str) -> str | None:
    """The first words that show an English sentence, if there is one."""
    left = re.search(FUNCTION_WORD + r"\w*", re.sub(f"{CODE}|{MAY_BE_ENGLISH}", "", text))
    return left[0] if left else None


def _numbers(english: str, translation: str) -> Iterator[str]:
    ours, theirs = (
        {re.sub(r"^0+(?=\d)|,", "", number) for number in re.findall(NUMBER, text)}
        for text in (english, translation)
    )
    spelled = {n for n, word in SPELLED.items() if re.search(rf"\b({word})", english, re.I)}
    if (lost := ours - theirs) | (added := theirs - ours - spelled):
        yield f"numbers: lost {sorted(lost)}, added {sorted(added)}"


def _layout(markdown: str) -> Counter[str]:
    """How many of each element it has, and how many stars have failed to become emphasis."""
    markdown = re.sub(MATH, "`X`", markdown).replace("<!-- site:", "").replace("-->", "")
    tokens = [each for token in PARSER.parse(markdown) for each in (token, *(token.children or []))]
    found = Counter(token.tag for token in tokens if token.nesting == 1)
    return found + Counter(stars=sum(t.content.count("*") for t in tokens if t.type == "text"))


def _choices(comment: str) -> list[list[str]]:
    return [re.findall("^[a-d]: ", line) for line in comment.split("\n")]
