"""The rules of the Korean edition that a pattern can hold. docs/translating.md has the reasons."""

import re

from translations.faults import CODE, MATH, PLACEHOLDER, is_copied

PARTICLES = "은|는|이|가|을|를|과|와|으로|로|이라|라"
AVOIDED = (
    "당신|훈련|특징|계층|에폭|학습 속도|목표값|초기값|최대값|최소값|미니배치|솔루션|놀이터|탐색기|"
    "클레임|그라디언트|그레이디언트|실행 평균|관성|파라미터"
)
RULES = {
    "a particle after a placeholder": rf"\}}[`'\"]?({PARTICLES})(?![가-힣])",
    "two particles at once": r"[을은이와과으]\([를는가과와로]\)|\(으\)로|\(이\)",
    "a word that the edition avoids": f"(?<![가-힣])({AVOIDED})",
    "a tilde, two of which strike text out": r"(?<!\\)~.*(?<!\\)~",
}


def faults(passage, translation):
    if is_copied(passage, translation):
        return
    text = re.sub(MATH, "X", translation) if passage.kind == "prose" else translation
    for name, pattern in RULES.items():
        if found := re.search(pattern, text):
            yield f"{name}: {found[0]}"
    if rare := [c for c in translation if "가" <= c <= "힣" and len(c.encode("euc-kr")) > 2]:
        yield f"not in our font: {rare}"
    words = re.findall(r"\b[a-z]{3,}\b", re.sub(f"{CODE}|{MATH}|{PLACEHOLDER}|<.*?>", "", text))
    if len(words) > 2 and not re.search("[가-힣]", translation):
        yield "no Korean in it"
