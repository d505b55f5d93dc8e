"""One set of wugs, with every measure of what people made of them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from wugflow.data.audit import Audit, pairs
from wugflow.data.conventions import Conventions
from wugflow.data.items import items_of, key_of, wug_properties
from wugflow.data.matching import Matcher
from wugflow.data.responses.listing import listed_forms, lists_forms, produced_forms
from wugflow.data.responses.ratings import read_ratings, scale_of
from wugflow.data.responses.shares import read_shares
from wugflow.data.responses.trials import Answers
from wugflow.data.table import Table, header_key
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import Measure

Exports = Mapping[str, tuple[Measure, Table]]


class Measured(NamedTuple):
    facts: dict[str, Any]
    """`measure` (its name), `kind`, `scale`, `aggregate`, `covariates`, `interactions`, and how
    many `items`, `lemmas`, `participants` and single `responses` it has."""
    responses: pd.DataFrame
    """`response_id`, `item`, `lemma`, `prompt`, `class`, `value` and `n`."""
    trials: pd.DataFrame


def read_items(
    wugs: Table | None, exports: Exports, conventions: Conventions, unseen: dict[str, str]
) -> pd.DataFrame:
    """From the file of wugs, else the first measure that lists its forms, else the answers."""
    measure, table = next(
        (export for export in exports.values() if lists_forms(export[1], export[0])),
        next(iter(exports.values()), (None, None)),
    )
    produced = False
    if not wugs:
        assert measure and table
        produced = not lists_forms(table, measure)
        wugs = (produced_forms if produced else listed_forms)(table, measure, conventions)
    items = items_of(wugs, conventions, unseen)
    items = _with_shown_properties(items.reset_index(drop=True), exports, conventions)
    return items.assign(produced=produced, row=items.index)


def _with_shown_properties(
    items: pd.DataFrame, exports: Exports, conventions: Conventions
) -> pd.DataFrame:
    """A lemma that people were shown with other properties has its forms with those too."""
    for _, table in exports.values():
        if shown := list(wug_properties(table, conventions)):
            lemma = ["lemma_key", "cell"]
            asked = Matcher(items, conventions).keys(table, "lemma")[[*lemma, *shown]]
            asked = asked.drop_duplicates().sort_values([*lemma, *shown])
            if lacking := [column for column in shown if column not in items]:
                items = items.merge(asked, how="left").fillna(dict.fromkeys(lacking, ""))
            new = asked.merge(items[list(asked)].drop_duplicates(), how="left_anti")
            forms = items.drop(columns=shown)
            added = new.merge(forms.drop_duplicates(key_of(forms)), on=lemma)
            items = pd.concat([items, added], ignore_index=True)
    return items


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
    responses = responses.assign(lemma=own["lemma_key"], **{"class": _renamed(classes, measure)})
    _audit_coverage(items, responses, table, audit)
    trials = answers.trials
    if measure.first_in_class:
        if measure.kind != "rating":
            raise InputError(f"{table.name}: `first_in_class` is for ratings. Remove it.")
        responses = responses[~responses.duplicated(["prompt", "class"])]
        trials = trials[trials["response_id"].isin(responses.index)] if len(trials) else trials
    facts = _facts(name, measure, Answers(responses, trials))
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
    known = table.where(about.notna())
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
