"""Draw a label exactly as it was typed, and work out how much room it takes."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.ft2font import LoadFlags

from bnlab.words import ENGLISH, language

DEFAULT_FONT = "DejaVu Sans"
FONTS = Path(__file__).with_name("fonts")  # ours, for the scripts that DejaVu Sans lacks


def use_our_fonts() -> None:
    """Have matplotlib fall back on them, in any text that is made from now on."""
    rcParams["font.family"] = list(dict.fromkeys([*rcParams["font.family"], *_our_families()]))


def literal(text: str) -> dict[str, Any]:
    """Text options under which `$` is a dollar sign and each letter gets a font that has it."""
    families = [_family_with(letter) for letter in sorted(set(text)) if letter.isprintable()]
    later = _our_families() if language() != ENGLISH else []  # for words that are set later
    found = dict.fromkeys([DEFAULT_FONT, *later, *filter(None, families)])
    return {"parse_math": False, "fontfamily": list(found)}


def undrawable(text: str) -> bool:
    """Whether `text` has a letter that no installed font has. A still shows a box in its place."""
    return any(letter.isprintable() and not _family_with(letter) for letter in text)


def width(text: str, size: float, bold: bool = False) -> float:
    """The width in points of the longest line of `text`, at that font size."""
    return size * max(sum(_advance(letter, bold) for letter in line) for line in text.split("\n"))


def wrap(text: str, room: float, size: float, lines: int, bold: bool = False) -> str:
    """Break `text` into lines of `room` points. A word is cut only if it fits on no line."""
    pieces = []
    for word in re.split(r"(?<=[ _/-])", re.sub(r"\s", " ", text)):
        pieces += [word] if width(word.rstrip(), size, bold) <= room else list(word)
    done = [""]
    for piece in pieces:
        if width((done[-1] + piece).rstrip(), size, bold) > room:
            done.append("")
        done[-1] += piece
    if len(done) > lines:
        last = "".join(done[lines - 1 : lines + 1])
        while last and width(last + "…", size, bold) > room:
            last = last[:-1]
        done[lines - 1 :] = [last + "…"]
    return "\n".join(line.rstrip() for line in done)


def wrap_apart(names: list[str], room: float, size: float, lines: int) -> list[str]:
    """Wrap each name. If that cuts two to the same text, cut out what they share instead."""
    cut, shown = [wrap(name, room, size, lines) for name in names], []
    for name, text in zip(names, cut, strict=True):
        twins = [other for other, same in zip(names, cut, strict=True) if same == text]
        shared = max((_shared(name, twin) for twin in twins if twin != name), key=len, default="")
        if shared:
            tail = name[max(shared.rfind(" ") + 1, len(shared) - 4) :][:8]
            tail += "" if name.endswith(tail) else "…"
            for kept in range(min(len(shared), len(text)), -1, -1):
                text = wrap(f"{name[:kept]}…{tail}", room, size, lines + 1)
                if text.count("\n") < lines:
                    break
        shown.append(text)
    return shown


def _shared(a: str, b: str) -> str:
    """What both begin with."""
    return next(a[:end] for end in range(len(a), -1, -1) if b.startswith(a[:end]))


@cache
def _advance(letter: str, bold: bool) -> float:
    """A letter's width at size 1. One from another font is taken to be as wide as any."""
    if unicodedata.category(letter) in ("Mn", "Cf"):  # an accent, or an invisible joiner
        return 0
    font = _default_font(bold)
    if not font.get_char_index(ord(letter)):
        return 1 if "가" <= letter <= "힣" else 1.15  # Hangul is square
    return float(font.load_char(ord(letter), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM)


def _default_font(bold: bool = False) -> Any:
    wanted = font_manager.FontProperties(family=DEFAULT_FONT, weight="bold" if bold else "normal")
    return font_manager.get_font(font_manager.findfont(wanted))


@cache
def _our_families() -> list[str]:
    paths = sorted(FONTS.glob("*.otf"))
    for path in paths:
        font_manager.fontManager.addfont(path)
    return list(dict.fromkeys(font_manager.get_font(path).family_name for path in paths))


@cache
def _family_with(letter: str) -> str | None:
    if _default_font().get_char_index(ord(letter)):
        return DEFAULT_FONT
    for name in _our_families():
        if font_manager.get_font(font_manager.findfont(name)).get_char_index(ord(letter)):
            return name
    # Ask the system, not matplotlib's saved list, which misses fonts installed since it was made.
    for path in sorted(font_manager.findSystemFonts(), key=_preference):
        try:
            font = font_manager.get_font(path)
            if font.get_char_index(ord(letter)):
                font_manager.fontManager.addfont(path)
                return font_manager.ttfFontProperty(font).name
        except (OSError, RuntimeError):  # a font that matplotlib cannot draw, such as a bitmap
            continue
    return None


def _preference(path: str) -> tuple[bool, int, str]:
    """Sans-serif first, to match the rest; then the plain cut, which has the shortest name."""
    return not any(word in path.lower() for word in ("gothic", "sans", "malgun")), len(path), path
