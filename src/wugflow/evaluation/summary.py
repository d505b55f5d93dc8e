"""Tables across languages and across pairs of models.

They are made from the tables of comparisons, stacked with `language`, `dataset` and `measure`.
"""

from itertools import combinations
from typing import Any

import pandas as pd

from wugflow.evaluation.notes import REVERSED
from wugflow.evaluation.panels import ALL, PANEL, Panel, panels, total_panels
from wugflow.evaluation.tables import COLUMNS, EARNED, ENDS, STATISTICS, join_notes, table
from wugflow.evaluation.wording import languages_left_out, model_caveats

__all__ = ["ALL", "EVALUATION_COLUMNS", "PANEL", "class_table", "differences", "totals"]
__all__ += ["with_all", "with_notes"]

_DIFFERENCES = {
    statistic: [f"{name}_{end}" for end in ("difference", "low", "high")]
    for statistic, name in zip(STATISTICS, ("aic", "pearson", "r_within"), strict=True)
}
_models, _note = COLUMNS["models"], COLUMNS["models"].index("note")
EVALUATION_COLUMNS = ["language", "dataset", *_models[:6], "measure", *_models[6:_note]]
EVALUATION_COLUMNS += ["accuracy", "accuracy_n", *_models[_note:]]
"""Of `evaluation.tsv`. New ones go at the end, for programs that count columns."""


def totals(models: pd.DataFrame, replicates: pd.DataFrame) -> pd.DataFrame:
    """Rows for the language `all`: the sum of the AICs earned, and the mean correlations."""
    rows = [
        (panel.key, _total(panel, name))
        for panel in total_panels(models, replicates)
        for name in panel.models["model"].unique()
    ]
    labels = pd.DataFrame([key for key, _ in rows], columns=PANEL[:-1], dtype="str")
    return labels.join(table("models", [row for _, row in rows]))


def _total(panel: Panel, model: str) -> dict[str, Any]:
    own = panel.models[panel.models["model"] == model]
    row: dict[str, Any] = {"model": model, "kind": panel.key["kind"]}
    row |= {c: own[c].sum() for c in ("n", "lemmas", "items_left_out", "items_at_ends")}
    row |= {c: own[c].any() for c in ("reversed", "aic_reversed", "logarithms")}
    for statistic, standing in panel.standings.items():
        row |= dict(zip([statistic + end for end in ENDS], standing.of(model), strict=True))
    row |= {f"delta_aic{end}": row[EARNED + end] for end in ENDS}
    intercepts = panel.models.groupby("language")["aic_intercept"].first()
    intercept = intercepts[panel.standings[EARNED].languages].sum(min_count=1)
    row |= {"aic_intercept": intercept, "aic": intercept + row[EARNED]}
    return row | {"constant": own["constant"].all(), "note": _total_note(panel, [model])}


def _total_note(panel: Panel, models: list[str]) -> str:
    standings = panel.standings.values()
    own = [clause for name in models for s in standings for clause in model_caveats(panel, s, name)]
    return join_notes([*own, *languages_left_out(panel, standings)])


def differences(models: pd.DataFrame, replicates: pd.DataFrame) -> pd.DataFrame:
    """Each pair of models in each language and total: the first minus the second."""
    rows = []
    for panel in panels(models, replicates):
        backwards = set(panel.models.loc[panel.models["aic_reversed"], "model"])
        turned = set(panel.models.loc[panel.models["reversed"], "model"])
        for pair in combinations(panel.models["model"].unique(), 2):
            row: dict[str, Any] = panel.key | dict(zip(("model", "versus"), pair, strict=True))
            for statistic, columns in _DIFFERENCES.items():
                row |= zip(columns, panel.standings[statistic].difference(*pair), strict=True)
            notes = [
                f"{name}: {REVERSED}" + (", so it earns no AIC" if name in backwards else "")
                for name in pair
                if name in backwards | turned
            ]
            row["note"] = _total_note(panel, list(pair)) if panel.is_total else join_notes(notes)
            rows.append(row)
    *early, late = _DIFFERENCES.values()
    columns = [*PANEL[:-1], "model", "versus", *early[0], *early[1], "note", *late, "kind"]
    numbers = [*early[0], *early[1], *late]
    types = dict.fromkeys(columns, "str") | dict.fromkeys(numbers, "float64")
    return pd.DataFrame(rows, columns=columns).astype(types)


def class_table(classes: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r by measure and class, as in the paper's Table 3."""
    if classes.empty:
        return classes[["model"]]
    index = [key for key in ("language", "dataset") if classes[key].nunique() > 1] + ["model"]
    named = classes.assign(column=classes["measure"] + "_" + classes["class"])
    wide = named.pivot(index=index, columns="column", values="pearson")
    order = named.drop_duplicates(index).set_index(index).index
    return wide.loc[order, named["column"].unique()].reset_index().rename_axis(columns=None)


def with_all(notes: dict[str, str]) -> dict[str, str]:
    return notes | {ALL: join_notes(dict.fromkeys(notes.values()))}


def with_notes(rows: pd.DataFrame, notes: dict[str, str]) -> pd.DataFrame:
    """Put each language's caveat beside every figure that rests on it."""
    own = rows["note"].fillna("") if "note" in rows else [""] * len(rows)
    caveats = with_all(notes)
    joined = [join_notes([a, caveats[b]]) for a, b in zip(own, rows["language"], strict=True)]
    return rows.assign(note=pd.array(joined, "str"))
