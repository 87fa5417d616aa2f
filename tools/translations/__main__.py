"""Bring the catalogues up to date, and show what is to do: python -m translations [NEW_CODE]"""

import sys

from bnlab.course.editions import translations
from bnlab.words import compiled_catalogue, in_language, languages
from translations import catalogues
from translations.faults import faults


def main(new_codes: list[str]) -> None:
    for code in new_codes:
        catalogues.begin(code)
    for code in languages()[1:]:
        with in_language(code):
            to_do, every = [], catalogues.every()
            for catalogue in every:
                catalogue.update()
                to_do += catalogue.changes()
                for passage, text in translations(catalogue.file).items():
                    place = f"{catalogue.file.name}, {catalogue.wanted[passage]}"
                    to_do += [f"{place}: {fault}\n  {text}" for fault in faults(passage, text)]
            compiled_catalogue(code).write_bytes(every[0].compiled())
        print(*to_do, f"{code}: {len(to_do)} to revisit.", sep="\n\n")


if __name__ == "__main__":
    main(sys.argv[1:])
