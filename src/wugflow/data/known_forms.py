"""Predicting from forms other than the lemma."""

import pandas as pd
from rapidfuzz.distance import Indel

from wugflow.columns import KNOWN, prefixed
from wugflow.data.audit import Audit
from wugflow.data.conventions import Conventions


def nearest_forms(forms: pd.DataFrame, known: pd.DataFrame, column: str) -> pd.Series:
    """For each form, its lexeme's known form, or NaN. Of several, the one most like it."""
    options = known[["lexeme", column]].drop_duplicates().sort_values(column)
    found = forms["lexeme"].map(options.drop_duplicates("lexeme").set_index("lexeme")[column])
    several = options[options.duplicated("lexeme", keep=False)].groupby("lexeme")[column].agg(list)
    choosing = forms[forms["lexeme"].isin(several.index)]
    if len(choosing):
        found[choosing.index] = [
            min(rivals, key=lambda rival: Indel.distance(rival, form))
            for rivals, form in zip(several[choosing["lexeme"]], choosing[column], strict=True)
        ]
    return found.astype("str")


def with_known_forms(forms: pd.DataFrame, conventions: Conventions, audit: Audit) -> pd.DataFrame:
    """The forms, with a column for each tag that they are predicted from."""
    for tag in (tag for tag in conventions.predict_from if tag != "lemma"):
        known = forms[forms["cell"] == conventions.known_cell(tag, "predict_from")]
        # What models learn from may not come from dataset (b).
        learnt = nearest_forms(forms[forms["learnt"]], known[known["learnt"]], "tap2")
        others = nearest_forms(forms[~forms["learnt"]], known, "tap2")
        forms = forms.assign(**{KNOWN + tag: pd.concat([learnt, others])})
        distinct = known.drop_duplicates(["lexeme", "tap2"])
        audit.flag(
            "lexemes with several known forms",
            sorted(distinct.loc[distinct.duplicated("lexeme"), "lemma"].unique()),
            f"variants in {tag}, or homophones that a `lexeme` column would tell apart; each "
            "form is paired with the nearest",
        )
    lacking = forms[forms[prefixed(KNOWN, forms)].isna().any(axis=1)].drop_duplicates("lexeme")
    audit.flag("lexemes left out for want of a known form", lacking["lemma"])
    return forms


def by_source(rows: pd.DataFrame, predict_from: list[str]) -> pd.DataFrame:
    """A row for each `id` and known form, with that form as `tap1`.

    Where there is no column for it, the lemma is that form.
    """
    known = prefixed(KNOWN, rows)
    rows = rows.dropna(subset=known)
    parts = [
        rows.assign(tap1=rows.get(KNOWN + tag, rows["tap1"]), source=tag) for tag in predict_from
    ]
    table = pd.concat(parts).drop(columns=known)
    return table.sort_values("id", kind="stable", ignore_index=True)
