"""Datasets (a) and (b): the real words, and the conventions that they set."""

import hashlib
from dataclasses import replace

import pandas as pd

from wugflow.data.audit import Audit, pairs
from wugflow.data.conventions import ITEM, Conventions, map_distinct, sample_words
from wugflow.data.files import is_paralex
from wugflow.data.paralex import read_paralex
from wugflow.data.tables import Table, read_table
from wugflow.data.tags import cell_of
from wugflow.errors import InputError
from wugflow.phonology.features import ipa_features
from wugflow.phonology.segments import (
    Transcription,
    ipa_share,
    normalise,
    split_word,
)
from wugflow.settings.inputs import HELDOUT, TRAIN, Inputs, LexiconSource, Source

_TASK_COLUMNS = [*ITEM, "spelled lemma", "spelled form"]
_FEATURE_VALUES = {"+": 1, "1": 1, "+1": 1, "-": -1, "−": -1, "-1": -1, "0": 0, "": 0}


def read_lexicon(inputs: Inputs, audit: Audit) -> tuple[pd.DataFrame, Conventions]:
    tables = _tables(inputs.lexicon, audit)
    words = [word for table in tables for word in sample_words(table)]
    transcription = Transcription.of(words, inputs.notation, inputs.segmented, inputs.same_segments)
    conventions = Conventions(transcription, inputs.same_tags, inputs.tag, inputs.predict_from)
    rows = pd.concat(map(conventions.lexicon_rows, tables), ignore_index=True).assign(dataset=TRAIN)
    audit.read("lexicon rows", len(rows), inputs.lexicon.file.name)
    if not inputs.heldout:
        rows.loc[_held_out(rows, inputs.holdout), "dataset"] = HELDOUT

    train = rows[rows["dataset"] == TRAIN]
    inventory = segments_of(train)
    if inputs.features:
        features = _read_features(inputs.features, inventory, audit)
    else:
        features = ipa_features(inventory) if transcription.ipa else {}
    notation = "IPA" if transcription.ipa else "spelling, or a notation other than IPA"
    spaces = "spaces between segments" if transcription.segmented else "cut into segments here"
    audit.read("segments", len(inventory), f"{notation}; {spaces}: {' '.join(inventory)}")
    if transcription.ipa or inputs.features:
        audit.flag("segments without features", [s for s in inventory if s not in features])
    wordlike = [s for s in inventory if len(split_word(s, ipa=True)) > 3]
    audit.flag("segments that look like words", wordlike, "put spaces between their sounds")
    cells = train.drop_duplicates("cell").sort_values("cell")
    audit.read("cells", len(cells), ", ".join(cells["tag"].head(12)))
    alike = cells["cell"].str.lower().map(cell_of).duplicated(keep=False)
    audit.flag("tags that differ only in capitals", cells.loc[alike, "tag"], "see `same_tags`")
    conventions = replace(
        conventions,
        transcription=replace(transcription, inventory=inventory, features=features),
        cells=dict(zip(cells["cell"], cells["tag"], strict=True)),
        ipa_share=ipa_share(words),
    )
    if inputs.heldout:
        heldout = map(conventions.lexicon_rows, _tables(inputs.heldout, audit))
        rows = pd.concat([rows, *(part.assign(dataset=HELDOUT) for part in heldout)])
    origin = inputs.heldout.file.name if inputs.heldout else "whole lexemes, taken from the lexicon"
    audit.read("held out", (rows["dataset"] == HELDOUT).sum(), origin)
    repeats = rows.duplicated(["dataset", "tap1", "tap2", "cell"])
    audit.flag("repeats dropped", pairs(rows[repeats]), "models count each entry once")
    leaked = rows.duplicated(["tap1", "tap2", "cell"]) & ~repeats
    audit.flag("held-out entries also in training", pairs(rows[leaked]), "left out of the checks")
    return rows.reset_index(drop=True), conventions


def segments_of(rows: pd.DataFrame) -> list[str]:
    words = pd.concat([rows["tap1"], rows["tap2"]]).unique().tolist()
    return sorted({segment for word in words for segment in word.split()})


def _tables(source: LexiconSource, audit: Audit) -> list[Table]:
    if is_paralex(source.file):
        return read_paralex(source, audit)
    table = read_table(source, ["lemma", "form"], ["tag"], _TASK_COLUMNS)
    audit.flag("title lines skipped", table.titles, source.file.name)
    selected = table.selected(source)
    audit.flag("lexicon rows filtered out", table["form"][~selected])
    table = table.where(selected)
    if "tag" not in table.roles and table["form"].nunique() > 1.5 * table["lemma"].nunique():
        raise InputError(
            f"{table.name} has several forms for each lemma, but no tag column. Head one `tag`, "
            "or name it under `columns`."
        )
    return [table]


def _held_out(rows: pd.DataFrame, share: float) -> pd.Series:
    """Whole lexemes, chosen by a hash so that editing one word moves no other."""

    def draw(lemma: str) -> str:
        return hashlib.sha256(lemma.encode()).hexdigest()[:8]

    held = map_distinct(rows["tap1"], draw) < f"{int(share * 16**8):08x}"
    # A cell with nothing left to learn from could not be tested.
    lost = ~rows["cell"].isin(rows.loc[~held, "cell"].unique())
    return held & ~rows["tap1"].isin(rows.loc[lost, "tap1"].unique())


def _read_features(source: Source, inventory: list[str], audit: Audit) -> dict[str, dict[str, int]]:
    """The user's table: a `segment` column, and a column of +, - and 0 for each feature."""
    table = read_table(source, ["segment"])
    segments = table.filled("segment").map(normalise)
    table.refuse(segments.duplicated(), lambda n: f"{segments[n]!r} is listed twice. Delete one.")
    features: dict[str, dict[str, int]] = {segment: {} for segment in segments}
    for position, name in enumerate(table.header):
        if name and position != table.roles["segment"]:
            for line, text in table[name].items():
                if text not in _FEATURE_VALUES:
                    table.fail(line, f"{name} is {text!r}. Write +, - or 0.")
                if value := _FEATURE_VALUES[text]:
                    features[segments[line]][name] = value
    found = {segment: features[segment] for segment in inventory if features.get(segment)}
    if not found:
        raise InputError(f"{source.file} has none of the lexicon's segments. Use its notation.")
    audit.read("segments with your features", len(found), source.file.name)
    return found
