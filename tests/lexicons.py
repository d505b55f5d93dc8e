"""Small simulated lexicons for the tests of models. Each letter is a segment."""

import random

import pandas as pd

from wugflow.learning.model import Lexicon
from wugflow.patterns.alignment import bap
from wugflow.phonology.features import ipa_features
from wugflow.settings.base import defaults
from wugflow.settings.kinds import model_class
from wugflow.settings.models import MODELS

FEATURES = ipa_features("ptkbdgszmnlaieou")
NETWORKS = ["m1", "m2", "m3"]
TINY = {"units": 8, "embedding": 8, "epochs": 2, "seeds": 1, "min_batches": 4}
LEARNER = TINY | {"units": 24, "embedding": 16, "epochs": 6, "min_batches": 40}
LEARNER |= {"learning_rate": 0.01, "checkpoints": "last", "label_smoothing": 0}
"""The least that learns a simple language."""


def table(pairs, cell="X", source="lemma", weight=1.0, **properties):
    """Entries for (lemma, form) pairs, or for text such as "sing>sang ring>rang"."""
    if isinstance(pairs, str):
        pairs = [pair.split(">") for pair in pairs.split()]
    rows = [map(" ".join, (*pair, *bap(*pair) * 2)) for pair in pairs]
    return pd.DataFrame(rows, columns=["tap1", "tap2", "bap1", "bap2", "fap1", "fap2"]).assign(
        cell=cell,
        source=source,
        weight=weight,
        **{f"property:{name}": values for name, values in properties.items()},
    )


def stacked(*tables):
    return pd.concat(tables, ignore_index=True)


def stems(count, seed):
    rng = random.Random(seed)
    slots = ["ptkbdgszmnl", "aieou", "ptkbdgszmnl", "aieou", "ptkbdgszmn"]
    return sorted({"".join(map(rng.choice, slots)) for _ in range(count)})


def suffixed(lemmas, suffix, *arguments, **columns):
    return table([(lemma, lemma + suffix) for lemma in lemmas], *arguments, **columns)


def new(kind, **settings):
    model = model_class(MODELS[kind][0])
    small = TINY if kind in NETWORKS else {}
    return model(model.Settings(**defaults()[kind] | small | settings))


def fitted(kind, train, features=FEATURES, *, heldout=None, tested=(), seed=0, **settings):
    """The model, handed every property that `train` has."""
    lexicon = Lexicon(
        train,
        heldout=train[:0] if heldout is None else heldout,
        tested=tested,
        features=features,
        properties=[column for column in train if column.startswith("property:")],
    )
    model = new(kind, **settings)
    model.fit(lexicon, seed)
    return model


def reloaded(model, folder):
    model.save(folder)
    again = type(model)(model.settings)
    again.load(folder)
    return again
