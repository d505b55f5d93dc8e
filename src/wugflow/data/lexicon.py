"""Datasets (a) and (b): the real words, and the conventions that they set."""

import hashlib
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wugflow.columns import PROPERTY
from wugflow.data.audit import Audit, pairs
from wugflow.data.conventions import Conventions, transcription_of
from wugflow.data.feature_tables import features_of, read_feature_table
from wugflow.data.headers import Layout, require
from wugflow.data.known_forms import with_known_forms
from wugflow.data.lexemes import property_in, with_lexemes, with_shares
from wugflow.data.matching import is_among
from wugflow.data.table import Table, map_distinct
from wugflow.data.tags import cell_of
from wugflow.data.word_lists import read_word_list
from wugflow.phonology.segments import split_word
from wugflow.phonology.transcription import Transcription
from wugflow.settings.inputs import HELDOUT, TRAIN, Inputs

_ENTRY = ["tap1", "tap2", "cell"]


class RealWords(NamedTuple):
    lexemes: pd.DataFrame
    """`lexeme`, the user's `name` for it, `lemma`, `spelling`, and the properties."""
    forms: pd.DataFrame
    """`id`, `lexeme`, `dataset`, `row`, the words as written and as segments, `cell`, `count`,
    `share`, the known forms, and `learnt`: whether the models that score wugs learn from it."""
    conventions: Conventions


def read_lexicon(inputs: Inputs, audit: Audit) -> RealWords:
    table = read_word_list(inputs.lexicon, inputs, audit)
    features = read_feature_table(inputs, "segmented" in table.roles)
    transcription, ipa_share = _transcription(table, features, inputs)
    conventions = Conventions(transcription, inputs.same_tags, inputs.tag, inputs.predict_from)
    forms = _forms(table, conventions, inputs, audit).assign(dataset=TRAIN, learnt=True)
    audit.read("lexicon rows", len(forms), inputs.lexicon.file.name)
    conventions = knowing(replace(conventions, ipa_share=ipa_share), forms)
    _audit_writing(conventions, forms, audit)
    found = features_of(features, bool(inputs.features), conventions.transcription, audit)
    transcription = replace(conventions.transcription, features=found)
    conventions = replace(conventions, transcription=transcription)

    if inputs.heldout:
        heldout = _forms(read_word_list(inputs.heldout, inputs, audit), conventions, inputs, audit)
        # An id means the same in both files only if it has the same lemma.
        words = forms[["name", "tap1"]].drop_duplicates()
        other = heldout["name"].isin(words["name"]) & ~is_among(heldout[list(words)], words)
        heldout.loc[other & (heldout["name"] != ""), "name"] += " (held out)"
        forms = pd.concat([forms, heldout.assign(dataset=HELDOUT, learnt=False)], ignore_index=True)
        audit.read("held out", len(heldout), inputs.heldout.file.name)
    lexemes, forms = with_lexemes(forms.reset_index(drop=True), audit)
    forms = pd.concat(with_shares(own, audit) for _, own in forms.groupby("dataset", sort=False))
    forms = with_known_forms(forms, conventions, audit)
    _audit_repeats(forms, audit)
    if not inputs.heldout:
        forms.loc[_held_out(forms, inputs.holdout), "dataset"] = HELDOUT
        held = "rows of whole lexemes, for accuracy alone; wugs are scored with the whole lexicon"
        audit.read("held out", (forms["dataset"] == HELDOUT).sum(), held)
    values = {name: sorted(set(lexemes[PROPERTY + name]) - {""}) for name in inputs.properties}
    for name, known in values.items():
        blanks = (lexemes[PROPERTY + name] == "").sum()
        audit.read(f"values of {name}", len(known), f"{', '.join(known[:12])}; {blanks:,} blank")
    forms = forms.assign(id=forms.index, row=forms.groupby("dataset").cumcount())
    return RealWords(lexemes, forms, replace(conventions, properties=values))


def knowing(conventions: Conventions, rows: pd.DataFrame) -> Conventions:
    """The conventions, with the segments and cells of these rows."""
    words = pd.concat([rows["tap1"], rows["tap2"]]).unique()
    inventory = sorted(
        pc.unique(pc.list_flatten(pc.split_pattern(pa.array(words), " "))).to_pylist()
    )
    tags = rows.groupby(["cell", "tag"]).size().sort_values(ascending=False, kind="stable")
    cells = dict(sorted(dict(reversed(tags.index.tolist())).items()))
    transcription = conventions.transcription.knowing(inventory, words.tolist())
    return replace(conventions, transcription=transcription, cells=cells)


def _transcription(
    table: Table, features: Table | None, inputs: Inputs
) -> tuple[Transcription, float]:
    phonetic = "segmented" in table.roles
    declared = {*inputs.same_segments, *(features["segment"] if features else ())}
    capitals = phonetic or any(segment != segment.lower() for segment in declared)
    sampa = phonetic and table["form"].str.contains("[A-Z@]").mean() > 0.05
    return transcription_of(
        table,
        inputs.notation or ("ipa" if phonetic and not sampa else None),
        inputs.segmented if inputs.segmented is not None else phonetic or None,
        inputs.capitals if inputs.capitals is not None else capitals or None,
        inputs.same_segments,
        inputs.particles,
    )


def _forms(table: Table, conventions: Conventions, inputs: Inputs, audit: Audit) -> pd.DataFrame:
    require(table, inputs.properties, Layout([]), "It is listed under `properties`.")
    amounts = {r: table.amounts(r) if r in table.roles else np.nan for r in ("count", "share")}
    rows = conventions.lexicon_rows(table)
    if "lexeme" in table.roles and "cited" not in table.roles:
        _check_ids(table, rows["tap1"], audit)
    name = table["lexeme"] if "lexeme" in table.roles else ""
    properties = {
        PROPERTY + p: property_in(table, p, (table[p] == "+").any()) for p in inputs.properties
    }
    return rows.assign(name=name, **amounts, **properties)


def _check_ids(table: Table, lemmas: pd.Series, audit: Audit) -> None:
    """Files that each count their lexemes from 1 would merge different words."""
    ids = table["lexeme"].mask(table["lexeme"] == "")
    several = lemmas.groupby(ids).transform("nunique") > 1
    firsts = lemmas[several].groupby([ids, table.grid["file"]]).transform("min")
    table.refuse(
        firsts != firsts.groupby(ids).transform("first"),
        lambda row: (
            f"the lexeme {ids[row]} has another lemma in an earlier file. Give each lexeme an id "
            "of its own, or set `columns: {lexeme: null}`."
        ),
    )
    audit.flag("ids with several lemmas", ids[several].unique(), "each is taken for one lexeme")


def _audit_writing(conventions: Conventions, forms: pd.DataFrame, audit: Audit) -> None:
    transcription = conventions.transcription
    inventory = transcription.inventory
    notation = "IPA" if transcription.ipa else "spelling, or a notation other than IPA"
    spaces = "spaces between segments" if transcription.segmented else "cut into segments here"
    capitals = (
        ""
        if transcription.ipa
        else f"; capitals {'' if transcription.capitals_matter else 'do not '}count"
    )
    audit.read("segments", len(inventory), f"{notation}; {spaces}{capitals}: {' '.join(inventory)}")
    wordlike = [s for s in inventory if len(split_word(s, ipa=True)) > 3]
    audit.flag("segments that look like words", wordlike, "put spaces between their sounds")
    tags = pd.Series(conventions.cells)
    audit.read("cells", len(tags), ", ".join(tags.head(12)))
    alike = tags.index.str.lower().map(cell_of).duplicated(keep=False)
    audit.flag("tags that differ only in capitals", tags[alike], "see `same_tags`")
    audit_particles(transcription, forms, audit)


def audit_particles(transcription: Transcription, rows: pd.DataFrame, audit: Audit) -> None:
    if count := rows["form"].str.contains(" + ", regex=False).sum():
        read = "a particle, moved to the front" if transcription.particles else "left in place"
        audit.read("forms with ` + `", count, f"what follows is {read}; see `particles`")


def _audit_repeats(forms: pd.DataFrame, audit: Audit) -> None:
    repeats = forms.duplicated(["dataset", *_ENTRY])
    if forms["share"].isna().all():
        audit.flag("repeats dropped", pairs(forms[repeats]), "models count each entry once")
    else:
        again = forms.duplicated(["dataset", "lexeme", *_ENTRY])
        advice = "their counts or shares are added, unless they are the same"
        audit.flag("forms listed again", pairs(forms[again]), advice)
    leaked = forms.duplicated(_ENTRY) & ~repeats
    audit.flag("held-out entries also in training", pairs(forms[leaked]), "left out of the checks")


def _held_out(forms: pd.DataFrame, share: float) -> pd.Series:
    """Whole lexemes with their homophones, chosen by a hash so that editing one moves no other."""

    def draw(lemma: str) -> str:
        return hashlib.sha256(lemma.encode()).hexdigest()[:8]

    drawn = map_distinct(forms["tap1"], draw) < f"{int(share * 16**8):08x}"
    held = drawn.groupby(forms["lexeme"]).transform("all")
    # A cell with nothing left to learn from could not be tested.
    lost = ~forms["cell"].isin(forms.loc[~held, "cell"].unique())
    return held & ~forms["tap1"].isin(forms.loc[lost, "tap1"].unique())
