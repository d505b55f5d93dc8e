"""Each stage and command at one and at ten times the data."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import synthetic
from measure import WORK, Cost, call, wugflow
from speed import Row

from wugflow.settings.study import Study
from wugflow.stages.plan import Plan

HEADER = ("Work", "1×", "10×", "Time grows", "Memory grows")


def compared(name: str, run: Callable[[int], Cost]) -> Row:
    small, large = run(1), run(10)
    return name, small, large, *(f"{b / a:.1f}×" for a, b in zip(small[:2], large[:2], strict=True))


def stages(_: Path) -> Iterator[Row]:
    """100,000 entries and 1,000 rated wugs, then a million and 10,000."""
    for n in (1, 10):
        shutil.rmtree(WORK / f"x{n}", ignore_errors=True)
        synthetic.language(WORK / f"x{n}", "x", 100_000 * n, 1000 * n)
        lines = (WORK / f"x{n}" / "x.judgements.dev").read_text().splitlines()
        synthetic.write(WORK / f"x{n}" / "lemmas", [line.split("\t")[0] for line in lines[::2]])
    yield HEADER
    for step in Plan(Study({"data": WORK / "x1"})).steps:
        name = step.name.removeprefix("x/").replace(".accuracy", ", for accuracy").replace(".", " ")
        yield compared(name, lambda n, step=step: call("stage", f"x{n}", step.name))
    for model in ("gcm", "speaker"):
        for grows, wugs, words in (("wugs", "{n}", "1"), ("lexicon", "1", "{n}")):
            line = f"score x{wugs}/x.judgements.dev --results x{words}/results --model {model}"
            name = f"`wugflow score` with {model}, only the {grows} growing"
            yield compared(name, lambda n, line=line: wugflow(*line.format(n=n).split()))
    lemma, form, ratings = "z ɪ ŋ ə n", "z ɔ ŋ ə", "x{n}/x.judgements.dev"
    trained = ["--results", "x{n}/results"]
    cell = [*trained, "--tag", "V;C0"]
    for words in (
        ["check", "x{n}"],
        ["patterns", "x{n}/x.train", "-o", "patterns.parquet"],
        ["score", ratings, *trained, "--model", "m2", "-o", "scores.tsv"],
        ["evaluate", ratings, "x{n}/results/x/scores/m2.dev.tsv"],
        ["inflect", lemma, *cell],
        ["explain", lemma, form, *cell],
        ["design", "x{n}/lemmas", *cell, "--models", "m2,m4", "-n", "40", "-o", "design.tsv"],
    ):
        yield compared(
            f"`wugflow {words[0]}`", lambda n, w=words: wugflow(*(x.format(n=n) for x in w))
        )


def shapes(_: Path) -> Iterator[Row]:
    yield HEADER
    sizes = {
        "one huge series": 30_000,
        "tiny series": 10_000,
        "long words": 2000,
        "400 cells": 20_000,
    }
    for shape, size in sizes.items():

        def patterns(n: int, shape: str = shape, size: int = size) -> Cost:
            file = synthetic.write(WORK / "shape.tsv", synthetic.lexicon(size * n, shape))
            return wugflow("patterns", file, "-o", "patterns.parquet")

        yield compared(f"`wugflow patterns`: {shape}, from {size:,} entries", patterns)

    yield compared("A study with m4 and gcm, from 5 languages", lambda n: many_languages(5 * n))
    for name, write in (
        ("25,000 choices, a file for each participant", synthetic.choices),
        ("10 properties of 5,000 words", synthetic.properties),
        ("5,000 words that all vary, with counts", synthetic.variation),
    ):

        def study(n: int, write: Callable[[Path, int], Path] = write) -> Cost:
            shutil.rmtree(folder := WORK / "feature", ignore_errors=True)
            return wugflow(
                "run", write(folder, n), "--data", folder, "--results", folder / "out", "-c1"
            )

        yield compared(f"A study without LSTMs, from {name}", study)


def many_languages(count: int, run: Callable[..., Cost] = wugflow) -> Cost:
    shutil.rmtree(folder := WORK / "languages", ignore_errors=True)
    for number in range(count):
        synthetic.language(folder, f"l{number}", 2000, 100, seed=number)
    options = ["-c8", "--config", "models=[m4,gcm]"]
    return run("run", "--data", folder, "--results", folder / "results", *options, cores=2)
