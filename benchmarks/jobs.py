"""wugflow's side of the measurements that are not whole commands."""

import timeit
from difflib import SequenceMatcher
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

from wugflow.columns import ENTRY
from wugflow.layout import LanguageFolder
from wugflow.learning.lexicon import entries_of, handed
from wugflow.learning.store import new_model
from wugflow.patterns.table import find_patterns
from wugflow.phonology.alphabet import Alphabet
from wugflow.scoring.stored import Stored
from wugflow.settings.base import defaults
from wugflow.settings.models import ModelSpec, View
from wugflow.settings.patterns import PatternSettings
from wugflow.settings.study import Study
from wugflow.stages.job import run_step
from wugflow.stages.plan import Plan
from wugflow.storage import read_parquet

Result = dict[str, Any]
ONE_EPOCH = {"epochs": 1, "seeds": 1}


def _timed(work: Any, repeats: int) -> Result:
    return {
        "seconds": median(
            timeit.repeat(
                work, "gc.enable()", number=1, repeat=repeats, globals={"gc": import_module("gc")}
            )
        )
    }


def patterns(table: str) -> Result:
    entries = read_parquet(Path(table), ENTRY).drop_duplicates()
    return _timed(lambda: find_patterns(entries, PatternSettings(**defaults()["patterns"])), 5)


def difflib_pass(table: str) -> Result:
    entries = read_parquet(Path(table), ENTRY).drop_duplicates()
    encode = Alphabet().encode
    pairs = [(encode(lemma), encode(form)) for lemma, form, *_ in entries.to_numpy()]

    def align() -> None:
        for lemma, form in pairs:
            SequenceMatcher(None, lemma, form, autojunk=False).get_opcodes()

    return _timed(align, 5)


def epoch(table: str, kind: str, examples: str) -> Result:
    """One epoch, with the encoding of the entries. The same examples are written for yoyodyne."""
    rows = read_parquet(Path(table))
    model: Any = new_model(ModelSpec(kind=kind, settings=defaults()[kind] | ONE_EPOCH, seed=0))
    lexicon = handed(entries_of(rows[rows["dataset"] == "train"], View()), {}, model.learns_from)
    source, target = model.sequences(lexicon.train)
    Path(examples).write_text(
        "\n".join(source + " " + lexicon.train["cell"] + "\t" + target) + "\n"
    )
    # torch's optimisers import this on first use. Neither side's imports are timed.
    import_module("torch._dynamo")
    return _timed(lambda: model.fit(lexicon, 0), 1) | {"value": len(source)}


def stage(data: str, name: str) -> None:
    """One step of a study, with the LSTMs cut to one epoch."""
    plan = Plan(Study({"data": data, **dict.fromkeys(["m1", "m2", "m3"], ONE_EPOCH)}))
    run_step(Path(data) / "results", next(step for step in plan.steps if step.name == name))


def first_forms(table: str, kind: str, train_file: str, test_file: str) -> Result:
    """Learn, and inflect 1,000 unseen entries. The same split is written for yoyodyne."""
    from wugflow.scoring.candidates import accuracy, unseen_queries

    stored = Stored(LanguageFolder(Path(table).parents[1], Path(table).parent.name))
    rows, features = stored.table, stored.conventions.transcription.features
    lexicon = handed(entries_of(rows, View()), features, ["train", "heldout", "features"])
    queries = unseen_queries(rows, 1000, list(lexicon.train["cell"].unique()))
    attested = lexicon.heldout.groupby(["tap1", "cell"])["tap2"].agg("|".join).rename("attested")
    for file, entries in (
        (train_file, lexicon.train),
        (test_file, queries.join(attested, on=["tap1", "cell"])),
    ):
        source = entries["tap1"] + " " + entries["cell"].str.replace(";", " ")
        lines = source + "\t" + entries["tap2"] + "\t" + entries.get("attested", "")
        Path(file).write_text("\n".join(lines) + "\n")
    model = new_model(ModelSpec(kind=kind, settings=defaults()[kind], seed=0))
    model.fit(lexicon, 0)
    return {"value": accuracy(model, lexicon.train, stored.candidates, queries)}
