"""One measure of what people made of a set of wugs."""

from typing import Any, NamedTuple

import pandas as pd

from wugflow.data.audit import Audit, pairs
from wugflow.data.items import key_of
from wugflow.data.matching import Matcher
from wugflow.data.responses.ratings import read_ratings, scale_of
from wugflow.data.responses.shares import read_shares
from wugflow.data.responses.trials import Answers, numeric_covariates
from wugflow.data.table import Table, header_key
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import Measure


class Measured(NamedTuple):
    facts: dict[str, Any]
    """`measure` (its name), `kind`, `scale`, `aggregate`, `covariates`, which are `numeric`, and
    `interactions`; how many `items`, `lemmas`, `participants` and single `responses` it has."""
    responses: pd.DataFrame
    """`response_id`, `item`, `lemma`, `prompt`, `class`, `value` and `n`."""
    trials: pd.DataFrame


def read_measure(
    name: str, measure: Measure, table: Table, matcher: Matcher, audit: Audit
) -> Measured:
    items = matcher.items.set_index("id")
    if measure.kind == "rating":
        answers, about = read_ratings(table, measure, matcher, audit)
    else:
        answers, about = read_shares(table, measure, matcher, audit, items["produced"].any())
    responses = answers.responses.rename_axis("response_id")
    own = items.loc[responses["item"]].set_axis(responses.index)
    if "prompt" not in responses:
        lemma = [column for column in key_of(own) if column != "form_key"]
        responses["prompt"] = own.groupby(lemma).ngroup()
    stated = responses["item"].map(_stated_classes(table, measure, about))
    classes = stated.astype("str").fillna(own["class"])
    if (own["produced"] & (classes == "")).any():
        # The user's classes cannot be mixed with ours, and these forms have none of theirs.
        classes[:] = ""
    responses = responses.assign(lemma=own["lemma_key"], **{"class": _renamed(classes, measure)})
    _audit_coverage(items, responses, table, audit)
    trials = answers.trials
    if measure.first_in_class:
        if measure.kind != "rating":
            raise InputError(f"{table.name}: `first_in_class` is for ratings. Remove it.")
        responses = responses[~responses.duplicated(["prompt", "class"])]
        trials = trials[trials["response_id"].isin(responses.index)] if len(trials) else trials
    facts = _facts(name, measure, Answers(responses, trials))
    facts["numeric"] = numeric_covariates(table, facts["covariates"], answers, audit)
    people = f", {facts['participants']:,} participants" if facts["participants"] else ""
    audit.read(
        f"wugs measured by {name}", facts["items"], f"{measure.file.name}{people}; {_method(facts)}"
    )
    return Measured(facts, responses.reset_index(), trials)


def _stated_classes(table: Table, measure: Measure, about: pd.Series) -> pd.Series:
    """By item. Rivals in columns of their own may be given `classes` by their headers."""
    role = "rival" if "class" not in table.roles and measure.classes else "class"
    if role not in table.roles:
        return pd.Series(dtype="str")
    # A typed answer's class may be that of the text as typed, so its item's will do.
    known = table.where(about.notna() & ("form" in table.roles or measure.kind == "choice"))
    about = about[known.grid.index]
    stated = pd.DataFrame({"item": about.dropna().astype(int), "class": known.filled(role)})
    stated = stated.sort_values("class", kind="stable")
    distinct = stated[~stated.assign(**{"class": stated["class"].map(header_key)}).duplicated()]
    table.refuse(
        distinct["item"].duplicated(),
        lambda row: f"this form has the class {table[role][row]!r} here, and another elsewhere.",
    )
    return distinct.set_index("item")["class"]


def _renamed(classes: pd.Series, measure: Measure) -> pd.Series:
    present = {header_key(name): name for name in sorted(classes.unique())}
    for name in measure.classes:
        if header_key(name) not in present:
            raise InputError(
                f"{measure.file}: no class {name!r}. {suggest(name, present.values())}"
            )
    names = present | {header_key(old): new for old, new in measure.classes.items()}
    return classes.map(lambda name: names[header_key(name)])


def _audit_coverage(
    items: pd.DataFrame, responses: pd.DataFrame, table: Table, audit: Audit
) -> None:
    name = table.name.rpartition("/")[2]
    first = ~items.duplicated(key_of(items))
    audit.flag(
        "wugs without a response",
        pairs(items[first & ~items.index.isin(responses["item"])]),
        f"in {name}",
    )
    rare = responses.loc[responses["n"] < responses["n"].dropna().median() / 4, "item"]
    audit.flag("wugs with few responses", pairs(items.loc[rare]), f"check their spelling in {name}")


def _facts(name: str, measure: Measure, answers: Answers) -> dict[str, Any]:
    responses, trials = answers
    people = set(trials["participant"].unique()) - {""} if len(trials) else set()
    return {
        "measure": name,
        "kind": measure.kind,
        "scale": scale_of(measure),
        "aggregate": measure.aggregate if measure.kind == "rating" else None,
        "covariates": list(dict.fromkeys([*measure.covariates, *measure.interactions])),
        "interactions": measure.interactions,
        "items": responses["item"].nunique(),
        "lemmas": responses["lemma"].nunique(),
        "participants": len(people),
        "responses": trials["trial"].nunique() if len(trials) else 0,
    }


def _method(facts: dict[str, Any]) -> str:
    if facts["kind"] != "rating":
        return "share of the responses to the lemma"
    scale = (
        "scale {:g} to {:g}".format(*facts["scale"]) if facts["scale"] else "no scale, so no AIC"
    )
    return f"{facts['aggregate']}, {scale}" if facts["aggregate"] else scale
