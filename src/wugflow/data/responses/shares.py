"""Choices and productions, as each form's share of the answers to its prompt.

A prompt is a lemma in a cell, with its properties and the forms among which an answer picks.
"""

import numpy as np
import pandas as pd

from wugflow.data.audit import Audit
from wugflow.data.matching import Matcher, is_among
from wugflow.data.responses.trials import Answers, audit_people, covariates, trials_of
from wugflow.data.table import BLANK, Table, header_key, map_distinct
from wugflow.errors import InputError
from wugflow.settings.inputs import Measure

# Published shares are rounded.
_ROUNDING = 0.025


def read_shares(
    table: Table, measure: Measure, matcher: Matcher, audit: Audit, produced: bool
) -> tuple[Answers, pd.Series]:
    """Also gives the item of each row, or NaN. `produced` says that the answers made the list."""
    role = "form" if "form" in table.roles else "response"
    keys = matcher.keys(table, role)
    items = matcher.ids(table, keys)
    blank = table[role].isin(BLANK) & items.isna()
    audit.flag("blank responses", table.places(blank))
    table, keys, items = table.where(~blank), keys[~blank], items[~blank]
    if table.grid.empty:
        raise InputError(f"{table.name} has only blank responses. Fill them in.")

    lemma = [column for column in matcher.key(table, keys) if column != "form_key"]
    listed = matcher.items.drop_duplicates([*lemma, "form_key"])
    asked = is_among(keys[lemma], listed)
    if produced:
        audit.flag("lemmas with no form that enough people gave", table["lemma"][~asked].unique())
        table, keys, items = table.where(asked), keys[asked], items[asked]
    else:
        _refuse_unlisted(table, ~asked)
    if measure.kind == "choice" or "pair" in table.roles or items.isna().all():
        _refuse_strays(table, items.isna(), role)
    given = table.amounts("count") > 0 if "count" in table.roles else True
    strays = table[role][items.isna() & given]
    counts = strays.value_counts()
    frequent = counts.index.repeat(counts)
    audit.flag("responses that match no form", frequent, "they stay in the denominator")

    prompts, responses = _prompts(table, keys[lemma], items, listed)
    lone = responses["prompt"].drop_duplicates(keep=False)
    table.refuse(
        prompts.isin(lone) & (measure.kind == "choice"),
        lambda row: (
            f"only one form is listed for {table['lemma'][row]!r}, which is no choice. Give its "
            "rival a row, if only with a count of 0, or list both under `wugs`."
        ),
    )
    found = pd.DataFrame({"prompt": prompts, "item": items})
    if "share" in table.roles:
        return Answers(_given_shares(table, measure, found, responses), pd.DataFrame()), items
    picked = _picked(table, keys, matcher, audit) if "pair" in table.roles else found["prompt"] >= 0
    answered = table.where(picked)
    audit_people(answered, found.loc[picked, ["prompt"]], audit)
    trials = trials_of(answered, measure, found[picked].assign(answer=answered[role]))
    return _counted(trials, responses), items


def _refuse_unlisted(table: Table, unlisted: pd.Series) -> None:
    table.refuse(
        unlisted,
        lambda row: (
            f"the lemma {table['lemma'][row]!r} is not among the wugs, or not with this tag and "
            "these properties. Add its forms to them, or `drop` it here."
        ),
    )


def _refuse_strays(table: Table, strays: pd.Series, role: str) -> None:
    table.refuse(
        strays,
        lambda row: (
            f"{table[role][row]!r} is none of the forms listed for {table['lemma'][row]!r}. Write "
            "it as the wug file does. If it is a key or button, `recode` it to the header of the "
            "column that has its form."
        ),
    )


def _prompts(
    table: Table, lemmas: pd.DataFrame, items: pd.Series, listed: pd.DataFrame
) -> tuple[pd.Series, pd.DataFrame]:
    """The prompt of each row, and the items of each prompt."""
    if "pair" not in table.roles:
        prompts = lemmas.groupby(list(lemmas)).ngroup()
        rivals = lemmas.assign(prompt=prompts).drop_duplicates().merge(listed, on=list(lemmas))
        responses = rivals[["prompt", "id"]].rename(columns={"id": "item"})
    else:
        offered = items.astype(int).sort_values()
        pair = table["pair"][offered.index]
        sets = (offered.astype("str") + " ").groupby(pair).sum()
        prompts = table["pair"].map(sets.groupby(sets).ngroup())
        responses = pd.DataFrame({"prompt": prompts, "item": offered}).drop_duplicates()
    return prompts, responses.sort_values(["prompt", "item"], ignore_index=True)


def _picked(table: Table, keys: pd.DataFrame, matcher: Matcher, audit: Audit) -> pd.Series:
    """Which of the offered forms each answer is: it names the form, or the form's column."""
    pair = table["pair"]
    if "response" not in table.roles:
        picked, blank = table["chosen"] != "", pd.Series(True, pair.index)
    else:
        picked = matcher.keys(table, "response")["form_key"] == keys["form_key"]
        if "rival" in table.roles:
            named = [map_distinct(table[role], header_key) for role in ("response", "rival")]
            # A number may count buttons from 0 or from 1, so it never names a column by itself.
            picked |= (named[0] == named[1]) & ~named[1].str.isdecimal()
        blank = table["response"].isin(BLANK)
    count = picked.groupby(pair).transform("sum")
    first = ~pair.duplicated()
    if "response" in table.roles:
        _refuse_strays(table, (count == 0) & ~blank & first, "response")
    audit.flag("blank responses", table.places((count == 0) & first))
    if "count" not in table.roles:
        table.refuse(
            (count > 1) & first,
            lambda _: "this trial has more than one chosen form. Leave one, or give counts.",
        )
    return picked


def _counted(trials: pd.DataFrame, responses: pd.DataFrame) -> Answers:
    responses = responses[responses["prompt"].isin(trials["prompt"])].reset_index(drop=True)
    offered = responses.rename(columns={"item": "offered"}).reset_index(names="response_id")
    long = trials.merge(offered, on="prompt")
    long["response"] = (long["item"] == long["offered"]).astype(float)
    values = long.groupby("response_id")["response"].agg(value="mean", n="size")
    return Answers(responses.join(values), long.drop(columns=["prompt", "item", "offered"]))


def _given_shares(
    table: Table, measure: Measure, found: pd.DataFrame, responses: pd.DataFrame
) -> pd.DataFrame:
    shares = table.amounts("share")
    if isinstance(measure.scale, tuple):
        low, high = measure.scale
        plain = ~table["share"].str.endswith("%")
        if high >= 100 and shares[plain].max() <= 1:
            raise InputError(f"{table.name}: no share exceeds 1. Remove `scale`.")
        shares = shares.mask(plain, (shares - low) / (high - low))
    if "participant" in table.roles and "pair" in table.roles:
        # The rivals may change sides from row to row.
        rest = 1 - shares.groupby(table["pair"]).transform("first")
        shares = shares.fillna(rest)
    table.refuse(
        ~shares.between(0, 1) & shares.notna(),
        lambda row: (
            f"the share {table['share'][row]} is outside its scale. Correct it, or state the "
            "scale, as in `scale: [0, 100]` for percentages."
        ),
    )
    if "participant" in table.roles:
        # A scale between two forms, for each person.
        shares = shares.groupby([found["prompt"], found["item"]]).transform("mean")
        first = ~found.duplicated()
        table, found, shares = table.where(first), found[first], shares[first]
    table.refuse(
        found.duplicated() & found["item"].notna(),
        lambda row: f"{table['form'][row]} has a share above. Give each form one, or give counts.",
    )
    prompt = found["prompt"]
    sizes = table.amounts("n") if "n" in table.roles else shares * np.nan
    table.refuse(
        sizes.groupby(prompt).transform("nunique") > 1,
        lambda _: (
            "the forms of this lemma differ in n. It is the number of all answers to the "
            "lemma; if it counts those with each form, set `columns: {count: n, share: null}`."
        ),
    )
    given = found.assign(value=shares).dropna(subset="item")
    given = given if "participant" in table.roles else given.join(covariates(table, measure))
    responses = responses.merge(given.astype({"item": int}), how="left")
    responses["n"] = responses["prompt"].map(sizes.groupby(prompt).max())
    totals = shares.groupby(prompt).sum(min_count=1)
    open_forms = responses["value"].isna().groupby(responses["prompt"]).sum()
    short = (totals < 1 - _ROUNDING) & (open_forms != 1) & (measure.kind == "choice")
    table.refuse(
        prompt.map((totals > 1 + _ROUNDING) | short),
        lambda row: (
            f"the shares of {table['lemma'][row]} add up to {totals[prompt[row]]:.2f}. Correct "
            + "them."
            + " If other answers were possible, set `kind: production`." * bool(short[prompt[row]])
        ),
    )
    # In a choice, the one form that has no share gets the rest.
    rest = (1 - totals).clip(lower=0) * ((open_forms == 1) & (measure.kind == "choice"))
    responses["value"] = responses["value"].fillna(responses["prompt"].map(rest))
    for column in given.columns.drop(["prompt", "item", "value"]):
        responses[column] = responses[column].fillna(
            responses.groupby("prompt")[column].transform("first")
        )
    return responses.dropna(subset="value").reset_index(drop=True)
