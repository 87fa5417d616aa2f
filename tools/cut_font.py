"""Cut the Hangul font out of Noto Sans CJK: python tools/cut_font.py FOLDER_WITH_ITS_TTC_FILES"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTCollection

from bnlab.figures.text import FONTS

FAMILY = "bnlab Hangul"  # its own name, so that it never hides the whole font where that is there
# The 2,350 syllables of KS X 1001, which are those that EUC-KR writes in two bytes.
SYLLABLES = [code for code in range(0xAC00, 0xD7A4) if len(chr(code).encode("euc-kr")) == 2]

for weight in ("Regular", "Bold"):
    fonts = TTCollection(Path(sys.argv[1]) / f"NotoSansCJK-{weight}.ttc", recalcTimestamp=False)
    (font,) = [each for each in fonts if each["name"].getDebugName(1) == "Noto Sans CJK KR"]
    cutter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=["*"]))
    cutter.populate(unicodes=SYLLABLES)
    cutter.subset(font)
    short = f"{FAMILY.replace(' ', '')}-{weight}"
    names = {1: FAMILY, 3: short, 4: f"{FAMILY} {weight}", 6: short, 16: FAMILY}
    for record in font["name"].names:
        record.string = names.get(record.nameID, record.string)
    font["CFF "].cff.fontNames = [short]
    font.save(FONTS / f"hangul-{weight.lower()}.otf")
