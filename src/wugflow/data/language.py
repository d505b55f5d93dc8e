"""One language's four datasets, read and checked."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from wugflow.data.audit import Audit, pairs
from wugflow.data.conventions import ITEM, Conventions
from wugflow.data.known_forms import by_source, with_known_forms
from wugflow.data.lexicon import read_lexicon, segments_of
from wugflow.data.responses import KEY, keys, listing, read_measure, summarise
from wugflow.data.tables import Table, read_table
from wugflow.settings.inputs import DEV, TEST, TRAIN, Inputs, Source

_COLUMNS = ["dataset", "row", *ITEM, "source", "tap1", "tap2", "cell"]
_MEASURE = {"dataset": "str", "measure": "str", "row": "int64", "value": "float64"}
_RESPONSES = _MEASURE | {"unit": "float64", "n": "int64"}
_RESPONSES |= dict.fromkeys(["lemma_key", "class", "aggregate"], "str")
_INDIVIDUAL = _MEASURE | {"participant": "str"}


@dataclass(frozen=True)
class Language:
    rows: pd.DataFrame
    """A row per input row, and no responses: nothing that learns can see them."""
    responses: pd.DataFrame
    individual: pd.DataFrame
    conventions: Conventions
    audit: Audit
    statistics: dict[str, float]
    """The paper's Table 1."""


def read_language(inputs: Inputs, unofficial: Sequence[str] = ()) -> Language:
    """`unofficial` names the files that differ from a published study's."""
    audit = Audit()
    lexicon, conventions = read_lexicon(inputs, audit)
    lexicon["row"] = lexicon.groupby("dataset").cumcount()
    usable = with_known_forms(lexicon, conventions)
    lacking = lexicon.loc[~lexicon.index.isin(usable.index), "lemma"].unique()
    audit.flag("lexemes left out for want of a known form", lacking)

    wug_sets, responses, individual = {}, [], []
    unseen: dict[str, str] = {}
    for dataset in inputs.wug_sets():
        measures = {"rating": inputs.test} if dataset == TEST and inputs.test else inputs.responses
        tables = {name: read_measure(m, dataset == TEST) for name, m in measures.items()}
        if dataset == DEV and inputs.wugs:
            listed = read_wugs(inputs.wugs)
        else:
            first = next(iter(measures))
            listed = listing(tables[first], measures[first], conventions)
        items = wug_sets[dataset] = _items(listed, conventions, unseen).assign(dataset=dataset)
        audit.read("dev wugs" if dataset == DEV else "test wugs", len(items))
        audit.flag("title lines skipped", listed.titles)
        audit.flag("wugs listed again", pairs(items[items.duplicated(KEY)]), "each copy is kept")
        for name, table in tables.items():
            if {"rating", "response"}.isdisjoint(table.roles) or (
                dataset == TEST and (table["rating"] == "").all()
            ):
                continue
            found = summarise(
                name, table, measures[name], items, conventions.for_items(items), audit
            )
            labels = {"dataset": dataset, "measure": name}
            responses.append(found.items.assign(**labels))
            individual.append(found.individual.assign(**labels))
    audit.flag("wug segments missing from the lexicon", readings(unseen))
    _audit_overlaps(lexicon, wug_sets, audit)
    audit.flag("files that are not the official ones", unofficial)
    rows = [by_source(part, conventions)[_COLUMNS] for part in (usable, *wug_sets.values())]
    return Language(
        rows=pd.concat(rows, ignore_index=True),
        responses=_stacked(responses, _RESPONSES),
        individual=_stacked(individual, _INDIVIDUAL),
        conventions=conventions,
        audit=audit,
        statistics=_statistics(lexicon[lexicon["dataset"] == TRAIN] if inputs.heldout else lexicon),
    )


def readings(unseen: dict[str, str]) -> list[str]:
    return [
        f"{segment} kept as a new segment" if read == segment else f"{segment} read as {read}"
        for segment, read in sorted(unseen.items())
    ]


def read_wugs(source: Source) -> Table:
    table = read_table(source, ["lemma", "form"], ["tag", "class"], [*ITEM, "rating"])
    return table.where(table.selected(source))


def _items(table: Table, conventions: Conventions, unseen: dict[str, str]) -> pd.DataFrame:
    items = conventions.wug_rows(table, unseen).assign(**keys(table, conventions))
    items["class"] = table["class"] if "class" in table.roles else ""
    return items.assign(row=range(len(items))).reset_index(drop=True)


def _audit_overlaps(lexicon: pd.DataFrame, wug_sets: dict[str, pd.DataFrame], audit: Audit) -> None:
    if wug_sets:
        wugs = pd.concat(wug_sets.values())
        real = wugs["tap1"].isin(lexicon["tap1"].unique())
        audit.flag("wugs that are real words", pairs(wugs[real]), "the lexicon has their lemma")
    if len(wug_sets) == 2:
        both = wug_sets[TEST].merge(wug_sets[DEV][KEY].drop_duplicates())
        audit.flag("items in both wug sets", pairs(both))


def _stacked(parts: list[pd.DataFrame], types: dict[str, str]) -> pd.DataFrame:
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=list(types))
    return table[list(types)].astype(types)


def _statistics(train: pd.DataFrame) -> dict[str, float]:
    cells_per_pair = train.groupby(["tap1", "tap2"], sort=False)["cell"].nunique()
    return {
        "entries": len(train),
        "phonemes": len(segments_of(train)),
        "tags": train["cell"].nunique(),
        "syncretism": round(100 * float((cells_per_pair > 1).mean()), 1),
    }
