"""Responses and score files alone. They then set the conventions, as a lexicon would."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from wugflow.data.audit import Audit
from wugflow.data.conventions import Conventions, transcription_of
from wugflow.data.items import read_wugs
from wugflow.data.lexicon import knowing
from wugflow.data.matching import Matcher
from wugflow.data.responses.exports import read_export
from wugflow.data.responses.listing import listed_forms, lists_forms, read_items
from wugflow.data.responses.measures import Measured, read_measure
from wugflow.data.systems import read_score_file, scores_of
from wugflow.data.table import Table
from wugflow.errors import InputError
from wugflow.phonology.transcription import Transcription
from wugflow.settings.inputs import Measure, Source


class Scored(NamedTuple):
    items: pd.DataFrame
    measured: Measured
    scores: dict[str, pd.Series]


def read_scored(
    measure: Measure,
    sources: dict[str, Source],
    wugs: Source | None,
    properties: Sequence[str],
    audit: Audit,
) -> Scored:
    conventions = Conventions(Transcription(False, False, True, {}), {}, None, ["lemma"])
    conventions = replace(conventions, properties={name: [] for name in properties})
    listed = read_wugs(wugs, conventions) if wugs else None
    table = read_export(measure, conventions, listed, audit)
    files = {name: read_score_file(source, conventions) for name, source in sources.items()}
    if not listed and not (lists_forms(table, measure) and "form" in table.roles):
        listed = _scored_by_all(table, list(files.values()))
        audit.read("forms to choose among", len(listed), "those that every score file has")

    words = listed or (
        table if "form" in table.roles else table.with_role("form", table["response"])
    )
    tagged = "tag" in words.roles
    table = table if tagged else table.without("tag")
    conventions = replace(conventions, transcription=transcription_of(words)[0])
    untagged = words if tagged else words.with_role("tag", ";")
    conventions = knowing(conventions, conventions.lexicon_rows(untagged))
    if listed and not wugs:
        listed = listed_forms(listed, measure, conventions)
    exports = {"": (measure, table)}
    items = read_items(listed, exports, conventions, {}).assign(id=lambda items: items["row"])
    measured = read_measure(measure.kind, measure, table, Matcher(items, conventions), audit)
    if not (wugs and properties):
        items = items[items["id"].isin(measured.responses["item"])]
    scores = {
        name: scores_of(file, items, conventions, audit, bool(wugs)) for name, file in files.items()
    }
    return Scored(items, measured, scores)


def _scored_by_all(responses: Table, files: list[Table]) -> Table:
    """The rows of the first score file that the others have too, for the lemmas that were asked."""
    key = transcription_of(files[0])[0].match_key
    words = [file["lemma"].map(key) + " " + file["form"].map(key) for file in files]
    asked = files[0]["lemma"].map(key).isin(responses["lemma"].map(key))
    listed = files[0].where(asked & words[0].isin(set.intersection(*map(set, words))))
    if listed.grid.empty:
        raise InputError(f"{files[0].name} scores none of the lemmas of {responses.name}.")
    return listed
