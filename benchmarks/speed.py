"""wugflow against the alternatives, and against its own time limits."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from measure import WORK, Cost, call, paper, wugflow, yoyodyne
from synthetic import lexicon, write

from wugflow.settings.models import DEFAULT_MODELS

Row = tuple[object, ...]
PAPER = WORK / "paper"


def whole_runs(data: Path) -> Iterator[Row]:
    yield "Work", "Time and largest job", "Target"
    for folder in ("example", "paper", "edited"):
        shutil.rmtree(WORK / folder, ignore_errors=True)
    example = ["run", "--results", "example", "-c8"]
    wugflow(*example, cores=2)
    yield "The example, with nothing to do", wugflow(*example, cores=2), "4 s"

    copy = shutil.copytree(data / "sigmorphon2021", WORK / "edited", copy_function=shutil.copyfile)
    copy.chmod(0o755)
    four = ["--config", "models=[m1,m2,m3,m4]"]
    cost = paper(copy, "paper", *four)
    summed = pd.read_table(PAPER / "evaluation.tsv").groupby("model")["aic"].sum()["m2"]
    yield f"The paper's study, M1–M4 (M2's summed AIC: {summed:.1f})", cost, "5 min, 2 GB, −230"
    ratings = copy / "nld.judgements.dev"
    original = ratings.read_bytes()
    ratings.write_bytes(original.replace(b"\t5.28", b"\t5.29", 1))
    yield "The same after one rating is edited", paper(copy, "paper", *four), "30 s"
    ratings.write_bytes(original)
    yield "Adding the study's other models", paper(copy, "paper"), ""


def patterns_command(data: Path) -> Row:
    """Start-up is the same command on a lexicon of two words."""

    def run(file: Path) -> Cost:
        return sorted(wugflow("patterns", file, "-o", "p.parquet") for _ in range(5))[2]

    whole = run(data / "sigmorphon2021" / "nld.train")
    start = run(write(WORK / "two.tsv", lexicon(20)[:2]))
    ours = Cost(whole.seconds - start.seconds, whole.megabytes)
    theirs = call("difflib_pass", PAPER / "nld" / "patterns.parquet")
    ratio = f"{ours.seconds / theirs.seconds:.1f}× its time"
    return (
        "`wugflow patterns`, nld, less start-up",
        ours,
        "one bare difflib pass",
        theirs,
        ratio,
        "at most 3×",
    )


def side_by_side(data: Path) -> Iterator[Row]:
    paper(data / "sigmorphon2021", "paper")
    yield "Work", "wugflow", "Alternative", "Its cost", "Ratio", "Target"
    for language in ("eng", "nld"):
        table = PAPER / language / "patterns.parquet"
        ours, theirs = call("patterns", table), call("difflib_pass", table)
        ratio = f"{ours.seconds / theirs.seconds:.1f}× its time"
        yield (
            f"BAPs and FAPs, {language}",
            ours,
            "one bare difflib pass",
            theirs,
            ratio,
            "at most 3×",
        )
    yield patterns_command(data)
    for kind in ("m1", "m2"):
        job = ("epoch", PAPER / "eng" / "patterns.parquet", kind, "examples.tsv")
        turns = [(call(*job), yoyodyne("epoch", "examples.tsv")) for _ in range(3)]
        ours, theirs = (sorted(costs)[1] for costs in zip(*turns, strict=True))
        ratio = f"{theirs.seconds / ours.seconds:.1f}× faster"
        yield (
            f"An epoch of {kind}, {ours.value:,} entries",
            ours,
            "yoyodyne's LSTM",
            theirs,
            ratio,
            "4×",
        )


def dutch_wugs(data: Path) -> None:
    """They join the start of one real verb to the end of another."""
    paper(data / "sigmorphon2021", "paper")
    verbs = pd.read_parquet(PAPER / "nld" / "patterns.parquet").query("tag == 'V;PST;PL'")
    pairs = [(a.split(), b.split()) for a, b in verbs[["tap1", "tap2"]].to_numpy()]
    pairs = [(lemma, form) for lemma, form in pairs if lemma[:2] == form[:2]]
    rng, wugs = random.Random(0), set()
    while len(wugs) < 100_000:
        start = rng.choice(pairs)[0][:2]
        wugs.add(
            "\t".join([*(" ".join(start + word[2:]) for word in rng.choice(pairs)), "V;PST;PL"])
        )
    write(WORK / "wugs.tsv", sorted(wugs))


def scoring(data: Path) -> Iterator[Row]:
    dutch_wugs(data)
    yield "`wugflow score` on 100,000 wugs", *DEFAULT_MODELS
    options = ["--results", PAPER, "--language", "nld", "-o", "scores.tsv", "--model"]
    yield (
        "Target: a minute each",
        *(wugflow("score", "wugs.tsv", *options, model) for model in DEFAULT_MODELS),
    )
