"""What users call, beside version 0.1.0."""

import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import synthetic
from growth import many_languages
from measure import ROOT, WORK, Cost, collection, released, wugflow
from speed import Row, dutch_wugs

Run = Callable[..., Cost]


def _fresh(run: Run, results: str, *arguments: object, cores: int = 2) -> Cost:
    shutil.rmtree(WORK / results, ignore_errors=True)
    return run("run", *arguments, "--results", results, "-c8", cores=cores)


def against_release(data: Path) -> Iterator[Row]:
    dutch_wugs(data)
    synthetic.language(big := WORK / "million", "x", 1_000_000, 10_000)
    speaker = ["--config", "models=[speaker]", "holdout=0", "accuracy={items: 0}"]

    def example(run: Run) -> Cost:
        return sorted(_fresh(run, "example") for _ in range(3))[1]

    def dutch(run: Run) -> Cost:
        _fresh(run, "dutch", "--data", data / "sigmorphon2021", *speaker, "languages=[nld]")
        return run("score", "wugs.tsv", "--results", "dutch", "--model", "speaker", "-o", "s.tsv")

    def million(run: Run) -> Cost:
        _fresh(run, "large", "--data", big, *speaker)
        wugs = big / "x.judgements.dev"
        return run("score", wugs, "--results", "large", "--model", "speaker", "-o", "s.tsv")

    def patterns(run: Run) -> Cost:
        return _fresh(run, "large", WORK / "large/x/patterns.parquet", "--data", big, cores=1)

    yield "Work", "0.1.0", "Now", "Times faster", "Target"
    for name, work, target in (
        ("The example (median of three)", example, "2"),
        ("50 languages, `m4` and `gcm`", lambda run: many_languages(50, run), "4"),
        ("`wugflow score` with `speaker`: 100,000 Dutch wugs", dutch, "3"),
        ("The same: 10,000 wugs and a million entries", million, "3"),
        ("A run as far as the patterns of a million entries", patterns, "2"),
    ):
        old, new = work(released), work(wugflow)
        yield name, old, new, f"{old.seconds / new.seconds:.1f}", target


def the_collection(data: Path) -> Iterator[Row]:
    yield "Work", "Time and largest job", "Target"
    shutil.rmtree(WORK / "collection", ignore_errors=True)
    yield "The collection, with the default models", collection(data, "collection"), "8 min"
    code = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "own-models.md").read_text(), re.S)
    (WORK / "my_models.py").write_text(code[0])
    own = "variants={knn: {model: 'my_models.py:KNN'}}"
    yield "Adding the manual's own model", collection(data, "collection", "--config", own), "30 s"
