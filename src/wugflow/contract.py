"""Checking that a model's class does what the rest of wugflow relies on."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from wugflow.data.language import read_language
from wugflow.errors import InputError
from wugflow.learning.lexicon import entries_of, handed
from wugflow.learning.model import Model, Scores
from wugflow.learning.store import ModelClass, load_model, new_model, train_model
from wugflow.patterns.table import pattern_table
from wugflow.scoring.scores import reasons, score_items
from wugflow.settings.base import defaults
from wugflow.settings.inputs import DEV, Inputs
from wugflow.settings.kinds import kind_of, model_class
from wugflow.settings.patterns import PatternSettings
from wugflow.settings.specs import model_spec
from wugflow.settings.study import EXAMPLE
from wugflow.settings.validation import validate

# A new segment, a change that no word has, no change, and a very short word.
_ODD = [("ʘ ɪ p", "ʘ ɪ p t"), ("z ɪ p", "g z ɔː"), ("z ɪ p", "z ɪ p"), ("ɪ", "ɪ d")]


def check_model(model: str | type, settings: Mapping[str, Any] | None = None) -> None:
    """Try a class, or one named as in a study, on the example's English verbs. Faults raise."""
    kind = kind_of(model)
    own: ModelClass = model if isinstance(model, type) else model_class(kind.reference)
    wugs = pd.read_table(EXAMPLE / "eng.judgements.dev", names=["lemma", "form"], usecols=[0, 1])
    wugs = pd.concat([wugs.head(12), pd.DataFrame(_ODD, columns=wugs.columns)])
    wugs[["spelling", "spelled form"]] = wugs.replace(" ", "", regex=True)
    files = {"lexicon": EXAMPLE / "eng.train", "heldout": EXAMPLE / "eng.dev", "wugs": wugs}
    inputs = validate(Inputs, files | {"holdout": 0, "tag": "V;PST", "carrier": "{lemma}, {form}."})
    language = read_language(inputs)
    table = pattern_table(language.rows, PatternSettings(**defaults()["patterns"]))[0]
    items = table[table["dataset"] == DEV]
    spec = model_spec(kind, defaults(), inputs, [((kind.name,), settings or {})])

    def lexicon() -> Any:
        features = language.conventions.transcription.features
        return handed(entries_of(table, spec.view), features, own.parts(spec.settings))

    def scores(fitted: Model[Any], rows: pd.DataFrame) -> Scores:
        return np.asarray(score_items(fitted, rows)["score"])

    def expect(found: Scores, fault: str) -> None:
        if not np.allclose(found, expected, rtol=1e-3, atol=1e-6 * np.abs(expected).max()):
            raise InputError(f"{kind.name} {fault}")

    (fitted := new_model(spec, own)).fit(lexicon(), spec.seed)
    expected = scores(fitted, items)
    alone = [scores(fitted, items.iloc[[row]])[0] for row in reversed(range(len(items)))]
    expect(np.array(alone[::-1]), "scores a row otherwise when it is alone. Score each by itself.")
    reasons(fitted, items)
    (again := new_model(spec, own)).fit(lexicon(), spec.seed)
    expect(scores(again, items), "differs from fit to fit. Draw from `seed`, and declare `seeded`.")
    with TemporaryDirectory() as scratch:
        train_model(new_model(spec, own), spec, lexicon(), {}, folder := Path(scratch) / "model")
        expect(
            scores(load_model(folder, own=own), items), "scores otherwise once saved and loaded."
        )
