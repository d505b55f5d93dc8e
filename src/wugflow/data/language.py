"""One language's files, read and checked, as tables that are joined by id."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from wugflow.columns import PROPERTY, SPELLINGS, prefixed
from wugflow.data.audit import Audit, pairs
from wugflow.data.conventions import Conventions
from wugflow.data.items import KEY, key_of, read_wugs
from wugflow.data.known_forms import by_source
from wugflow.data.lexicon import audit_particles, read_lexicon
from wugflow.data.matching import Matcher
from wugflow.data.reading import audit_table
from wugflow.data.responses.exports import read_export
from wugflow.data.responses.listing import read_items
from wugflow.data.responses.measures import Measured, read_measure
from wugflow.settings.inputs import DEV, HELDOUT, TEST, Inputs

_WORDS = ["dataset", "row", "lemma", "form", "tag", "source", "tap1", "tap2", "cell"]
_ITEMS = dict.fromkeys([*_WORDS, *KEY, "class", "spelling", "spelled_form"], "str")
_ITEMS = {"id": "int64"} | _ITEMS | {"row": "int64", "produced": "bool"}
del _ITEMS["source"]
_LABELS = {"dataset": "str", "measure": "str", "response_id": "int64"}
_RESPONSES = _LABELS | {"item": "int64", "prompt": "int64", "lemma": "str", "class": "str"}
_RESPONSES |= {"value": "float64", "n": "float64"}
_TRIALS = _LABELS | {"trial": "int64", "participant": "str", "response": "float64"}


@dataclass(frozen=True)
class Language:
    lexemes: pd.DataFrame
    forms: pd.DataFrame
    items: pd.DataFrame
    responses: pd.DataFrame
    trials: pd.DataFrame
    conventions: Conventions
    audit: Audit
    measures: list[dict[str, Any]]

    @property
    def rows(self) -> pd.DataFrame:
        return words_of(self.lexemes, self.forms, self.items, self.conventions)

    @property
    def sizes(self) -> dict[str, int]:
        learnt, forms = self.forms["learnt"], self.forms
        return {
            "lexemes": forms.loc[learnt, "lexeme"].nunique(),
            "rows": int(learnt.sum()),
            "drawn_rows": int((learnt & (forms["dataset"] == HELDOUT)).sum()),
            "further_rows": int((~learnt).sum()),
            "divided_rows": int((learnt & (forms["share"] < 1)).sum()),
            "wugs": len(self.items),
            "produced_wugs": int(self.items["produced"].sum()),
        }

    @property
    def statistics(self) -> dict[str, float]:
        """The paper's Table 1."""
        train = self.forms[self.forms["learnt"]]
        cells_per_pair = train.groupby(["tap1", "tap2"], sort=False)["cell"].nunique()
        return {
            "entries": len(train),
            "phonemes": len(self.conventions.transcription.inventory),
            "tags": train["cell"].nunique(),
            "syncretism": round(100 * float((cells_per_pair > 1).mean()), 1),
        }


def words_of(
    lexemes: pd.DataFrame, forms: pd.DataFrame, items: pd.DataFrame, conventions: Conventions
) -> pd.DataFrame:
    """A row for each form or item, with its `id`, and each form that it is predicted from."""
    properties = prefixed(PROPERTY, lexemes)
    real = forms.join(lexemes.set_index("lexeme")[["spelling", *properties]], on="lexeme").assign(
        produced=False
    )
    wugs = items.assign(learnt=False, lexeme=-1, count=float("nan"), share=float("nan"))
    columns = [
        *_WORDS,
        "id",
        "lexeme",
        "count",
        "share",
        "learnt",
        "produced",
        *SPELLINGS,
        *properties,
    ]
    parts = [by_source(part, conventions.predict_from)[columns] for part in (real, wugs)]
    return pd.concat(parts, ignore_index=True)


def read_language(inputs: Inputs, unofficial: Sequence[str] = ()) -> Language:
    """`unofficial` names the files that differ from a published study's."""
    audit = Audit()
    lexemes, forms, conventions = read_lexicon(inputs, audit)
    sets: dict[str, pd.DataFrame] = {}
    measured: list[tuple[str, Measured]] = []
    unseen: dict[str, str] = {}
    for dataset in inputs.wug_sets():
        measures = {"rating": inputs.test} if dataset == TEST and inputs.test else inputs.responses
        wugs = read_wugs(inputs.wugs, conventions) if dataset == DEV and inputs.wugs else None
        exports = {
            name: (measure, read_export(measure, conventions, wugs, audit, rated=dataset == DEV))
            for name, measure in measures.items()
        }
        if wugs:
            audit_table(wugs, audit)
        undecided = conventions.transcription.particles is None
        conventions = conventions.for_table(wugs or next(iter(exports.values()))[1])
        items = read_items(wugs, exports, conventions, unseen)
        items = items.assign(dataset=dataset, id=sum(map(len, sets.values())) + items["row"])
        items = sets[dataset] = _with_all_properties(items, conventions, dataset, audit)
        audit.read("dev wugs" if dataset == DEV else "test wugs", len(items))
        audit.flag(
            "wugs listed again", pairs(items[items.duplicated(key_of(items))]), "each copy is kept"
        )
        spellings = items.groupby(key_of(items))["spelled_form"].transform("nunique")
        audit.flag(
            "wugs that differ only in spelling",
            items["spelled_form"][spellings > 1],
            "their responses are pooled",
        )
        if undecided:
            audit_particles(conventions.transcription, items, audit)
        for name, (measure, table) in exports.items():
            unrated = "rating" not in table.roles or (table["rating"] == "").all()
            if not (dataset == TEST and measure.kind == "rating" and unrated):
                matcher = Matcher(items, conventions)
                measured.append((dataset, read_measure(name, measure, table, matcher, audit)))
    audit.flag("wug segments missing from the lexicon", readings(unseen))
    _audit_overlaps(forms, sets, audit)
    audit.flag("files that are not the official ones", unofficial)

    def stacked(table: str, types: dict[str, str]) -> pd.DataFrame:
        labelled = [
            getattr(m, table).assign(dataset=d, measure=m.facts["measure"]) for d, m in measured
        ]
        return _stacked(labelled, types)

    own = [*prefixed(PROPERTY, lexemes)]
    return Language(
        lexemes,
        forms,
        _stacked(list(sets.values()), _ITEMS | dict.fromkeys(own, "str")),
        stacked("responses", _RESPONSES),
        stacked("trials", _TRIALS),
        conventions,
        audit,
        [{"dataset": dataset, **found.facts} for dataset, found in measured],
    )


def _with_all_properties(
    items: pd.DataFrame, conventions: Conventions, dataset: str, audit: Audit
) -> pd.DataFrame:
    lacking = [name for name in conventions.properties if PROPERTY + name not in items]
    audit.flag("properties that the wugs lack", lacking, f"in {dataset} they count as blank")
    return items.assign(**{PROPERTY + name: "" for name in lacking})


def readings(unseen: dict[str, str]) -> list[str]:
    how = {segment: f"read as {read}" if read else "left out" for segment, read in unseen.items()}
    how |= {segment: "kept as a new segment" for segment, read in unseen.items() if read == segment}
    return [f"{segment} {how[segment]}" for segment in sorted(how)]


def _audit_overlaps(forms: pd.DataFrame, sets: dict[str, pd.DataFrame], audit: Audit) -> None:
    if sets:
        wugs = pd.concat(sets.values())
        real = wugs["tap1"].isin(forms["tap1"].unique())
        audit.flag("wugs that are real words", pairs(wugs[real]), "the lexicon has their lemma")
    if len(sets) == 2:
        both = sets[TEST].merge(sets[DEV][KEY].drop_duplicates())
        audit.flag("items in both wug sets", pairs(both))


def _stacked(parts: list[pd.DataFrame], types: dict[str, str]) -> pd.DataFrame:
    """These columns, even if there are no rows, and then any others."""
    parts = [part for part in parts if len(part)]
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=list(types))
    return table[list(dict.fromkeys([*types, *table]))].astype(types)
