"""Comparing score files with a file of ratings, with no lexicon at hand."""

import pandas as pd

from wugflow.data.audit import Audit
from wugflow.data.conventions import Conventions, sample_words
from wugflow.data.responses import keys, listing, read_measure, summarise
from wugflow.data.systems import read_scores
from wugflow.data.tags import cell_of
from wugflow.evaluation.comparison import compare
from wugflow.phonology.segments import Transcription
from wugflow.settings.inputs import Measure, Source


def compare_files(ratings: Measure, scores: dict[str, Source], resamples: int) -> pd.DataFrame:
    table = read_measure(ratings)
    selected = table.selected(ratings)
    tags = table.where(selected).filled("tag").unique() if "tag" in table.roles else []
    conventions = Conventions(
        Transcription.of(sample_words(table)),
        same_tags={},
        tag=None,
        predict_from=["lemma"],
        cells={cell_of(tag): tag for tag in tags} or {"": ""},
    )
    listed = listing(table, ratings, conventions)
    items = keys(listed, conventions).assign(lemma=listed["lemma"], form=listed["form"])
    items = items.reset_index(drop=True).assign(row=range(len(items)), **{"class": ""})
    found = summarise("rating", table, ratings, items, conventions, audit := Audit())
    tables = {
        name: read_scores(source, items, conventions, table.where(~selected)).to_frame("score")
        for name, source in scores.items()
    }
    models = compare(
        found.items.assign(measure="rating"), found.individual, tables, resamples
    ).models
    models.attrs["audit"] = audit.line()
    return models.drop(columns=["measure", "seeds", "aic_seed_sd", "pearson_seed_sd"])
