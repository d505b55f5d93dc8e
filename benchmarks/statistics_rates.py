"""The tables of coverage, rejection rates and ceilings in docs/statistics.md, by simulation.

Run it as `python benchmarks/statistics_rates.py [STUDIES]`.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from error_rates import CEILINGS, ceilings, rates, total_outcomes

CELLS = {
    "mean ratings": (10, 24, 60),
    "ratings on 7 steps": (10, 24, 60),
    "slider ratings": (10,),
    "choices": (10, 24, 60),
    "counts": (10,),
    "productions": (10,),
}


def show(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main(studies: int = 1000) -> None:
    for design, sizes in CELLS.items():
        for lemmas in sizes:
            show(design, lemmas, *rates(design, lemmas, studies).round(1))
    for design in ("mean ratings", "counts"):
        found = rates(design, 10, studies, outcomes=total_outcomes)
        show(f"{design}, total of 3", 10, *found.round(1), *[""] * 5)
    print()
    for design, people in CEILINGS:
        show(design, people, *(f"{r:.2f}" for r in ceilings(design, people, repeats=200)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
