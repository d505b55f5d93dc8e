"""Runs the benchmarks and writes their tables into the docs.

    python benchmarks/run.py --data FOLDER [TABLE ...]

FOLDER holds sigmorphon2021/, lexicons/ and collection/raw/; docs/benchmarks.md says what else is
needed.
"""

import argparse
import re
from pathlib import Path

import designing
import extensions
import fits
import growth
import release
import speed
from measure import ROOT, WORK

TABLES = {
    table.__name__: table
    for table in (
        *(release.against_release, release.the_collection),
        *(fits.standings, fits.language_model, fits.gender),
        *(speed.whole_runs, speed.side_by_side, speed.scoring, growth.stages, growth.shapes),
        *(extensions.variables, extensions.first_form, extensions.design),
        *(extensions.known_forms, extensions.tested_cell),
        *(designing.nonce_words, designing.power_subsamples, designing.power_of_equals),
        designing.designing_speed,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("tables", nargs="*", help=f"by default all of: {', '.join(TABLES)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")
    WORK.mkdir(exist_ok=True)
    for name in arguments.tables or TABLES:
        lines = []
        for row in TABLES[name](arguments.data.resolve()):
            lines.append(f"| {' | '.join(map(str, row))} |")
            print(lines[-1], flush=True)
        lines.insert(1, "|---" * len(row) + "|")
        place = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
        for page in (ROOT / "docs").glob("*.md"):
            if found := place.search(text := page.read_text(encoding="utf-8")):
                table = "\n".join(lines) + "\n"
                page.write_text(
                    text[: found.start()] + table + text[found.end() :], encoding="utf-8"
                )


if __name__ == "__main__":
    main()
