"""A file of responses, brought to one of a few shapes.

Ratings have `lemma`, `form` and `rating`. Choices and productions have `lemma` and then either

- `response`, on a row for each answer;
- `form`, `pair` and `chosen`, on a row for each form that a trial offered; or
- `form` and `share`, perhaps with `n`.

Any row of the first two can stand for `count` answers.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from wugflow.columns import ITEM
from wugflow.data.audit import Audit
from wugflow.data.conventions import Conventions
from wugflow.data.headers import Layout, require
from wugflow.data.items import item_roles
from wugflow.data.reading import audit_table, read_table
from wugflow.data.table import BLANK, Table, header_key, map_distinct
from wugflow.errors import InputError
from wugflow.settings.inputs import Measure

_NO_WORD = [blank for blank in BLANK if blank not in ("nan", "null")]
_YES_NO = {"1": "1", "1.0": "1", "true": "1", "yes": "1", "0": "", "0.0": "", "false": "", "no": ""}


def read_export(
    measure: Measure, conventions: Conventions, wugs: Table | None, audit: Audit, rated: bool = True
) -> Table:
    """Unless it must be `rated`, a file of ratings may have its items alone."""
    optional = [*item_roles(conventions), "participant", "item", "count", "n"]
    if measure.kind == "rating":
        words, positions, value = ["lemma", "form", "rating"], [*ITEM, "rating"], "rating"
    else:
        words, positions, value = ["lemma", "response"], [], "response"
        optional += ["form", "share", "chosen"]
    layout = Layout(words, optional, positions, conventions.are_tags, value)
    table = _with_words(read_table(measure, layout, check=False), wugs, measure)
    table = _with_count(table, measure)
    if measure.kind == "rating":
        hint = "For choices or productions, set `kind`."
        require(table, words if rated else words[:2], layout, hint)
    else:
        require(table, ["lemma"], layout)
        table = _with_answers(table, measure, layout)
    if "count" in table.roles:
        counted = f"{table.header[table.roles['count']] or 'count'} in {measure.file.name}"
        audit.read("responses given as counts", table.amounts("count").sum(), counted)
    named = {table.position(name) for name in (*measure.covariates, *measure.interactions)}
    audit_table(
        replace(table, used=table.used | named), audit, ", kept for R and for `covariates` to name"
    )
    # Instructions and breaks have rows too.
    columns = [role for role in words[:2] if role in table.roles]
    idle = pd.concat([table[role].isin(_NO_WORD) for role in columns], axis=1).all(axis=1)
    audit.flag("rows without an item", table.places(idle))
    if idle.all():
        raise InputError(f"{table.name} has no row with a lemma. Check its `columns`.")
    return table.where(~idle)


def _with_words(table: Table, wugs: Table | None, measure: Measure) -> Table:
    """Rows that have an `item` but no words take them from the row of the wugs with that id."""
    if "lemma" in table.roles or "item" not in table.roles or not (wugs and "item" in wugs.roles):
        return table if "item" in measure.columns else table.without("item")
    roles = [r for r in wugs.roles if r not in {*table.roles, "pair", "rival", "rating"}]
    roles = [
        r for r in roles if measure.kind == "rating" or r not in ("form", "class", "spelled_form")
    ]
    listed = pd.DataFrame({r: wugs[r] for r in roles}).assign(item=wugs["item"].map(header_key))
    listed = listed.drop_duplicates()
    wugs.refuse(
        listed["item"].duplicated(),
        lambda row: (
            f"the item {wugs['item'][row]} stands for other words above. Number them apart."
        ),
    )
    ids = map_distinct(table["item"], header_key)
    table.refuse(
        ~ids.isin(["", *listed["item"]]),
        lambda row: f"{wugs.name} has no item {table['item'][row]}. Add it, or `drop` it here.",
    )
    for role, values in listed.set_index("item").items():
        table = table.with_role(str(role), ids.map(values).fillna(""))
    return table


def _with_count(table: Table, measure: Measure) -> Table:
    """A column headed `count`, `frequency` or `n` may count responses, or be a mere covariate."""
    roles, rated = table.roles, measure.kind == "rating"
    means = rated and not measure.aggregate
    if "n" in roles and not means and roles.keys().isdisjoint(["count", "share"]):
        table = replace(table, roles=table.without("n").roles | {"count": roles["n"]})
    if "count" not in table.roles or measure.columns.get("count") or measure.columns.get("n"):
        return table
    header = table.header[table.roles["count"]]
    plain = header_key(header).startswith("count")
    people = "participant" in roles and bool(table.header[roles["participant"]])
    frequency = header_key(header) != "n" and not plain
    if (people and not plain) or (
        frequency and (rated or not roles.keys().isdisjoint(["share", "chosen"]))
    ):
        return table.without("count")
    # A table of counts has each answer once, names nobody and has nothing else.
    answers = [p for role, p in table.roles.items() if role not in ("count", "n", "participant")]
    bare = not table.unused() and not table.grid.duplicated(answers).any()
    if "participant" not in roles and (plain or bare):
        return table
    nobody = ", participant: null" * ("participant" in roles and not people)
    raise InputError(
        f"{table.name}: if a row stands for as many responses as `{header}` says, set `columns: "
        f"{{count: {header}{nobody}}}`. If it is one, set `columns: {{count: null, n: null}}`."
    )


def _with_answers(table: Table, measure: Measure, layout: Layout) -> Table:
    roles = table.roles
    if "share" in roles or ("count" in roles and "n" in roles):
        return _with_form(table, layout)
    if "chosen" in roles and "form" in roles:
        return _long(table, _ticks(table))
    if "pair" in roles and "response" not in roles and "count" in roles:
        return table.with_role("chosen", "1")
    if "chosen" in roles and "response" not in roles:
        table = table.with_role("response", table["chosen"]).without("chosen")
    if "count" in roles and "response" not in table.roles and "form" in roles:
        return table.with_role("response", table["form"]).without("form")
    require(table, ["response"], layout)
    if "pair" in roles:
        return table.without("chosen")
    if "form" in roles and measure.kind == "choice" and "participant" in roles:
        rivals = table["form"].groupby([table["participant"], table["lemma"], table["response"]])
        if (rivals.transform("nunique") > 1).all():
            return _long(table, None)
    table = table.without("form").without("chosen")
    table = table if "class" in measure.columns else table.without("class")
    return _keys_as_forms(table) if measure.kind == "choice" else table


def _with_form(table: Table, layout: Layout) -> Table:
    if "form" not in table.roles and "response" in table.roles:
        table = table.with_role("form", table["response"])
    require(table, ["form"], layout)
    if "share" in table.roles:
        return table.without("response")
    counts, totals = table.amounts("count"), table.amounts("n")
    table.refuse(
        (counts > totals) | (counts.notna() & ~(totals > 0)),
        lambda row: f"the count {table['count'][row]} cannot be out of n = {table['n'][row]!r}.",
    )
    return table.with_amounts("share", counts / totals).without("count").without("response")


def _ticks(table: Table) -> pd.Series:
    ticks = table["chosen"].str.lower().map(_YES_NO).mask(table["chosen"].isin(BLANK), "")
    table.refuse(
        ticks.isna(),
        lambda row: f"`chosen` is {table['chosen'][row]!r}. Write 1 or 0, or `recode`.",
    )
    return ticks


def _long(table: Table, ticks: pd.Series | None) -> Table:
    """A trial is a person's rows for a lemma, and a new one begins when a form comes again."""
    if "pair" not in table.roles:
        others = ("form", "class", "spelled_form", "chosen", "response", "count", "item")
        trial = [table[role] for role in table.roles if role not in others]
        again = table["form"].groupby([*trial, table["form"]]).cumcount()
        table = table.with_role("pair", again.groupby([*trial, again]).ngroup())
    return table if ticks is None else table.with_role("chosen", ticks).without("response")


def _keys_as_forms(table: Table) -> Table:
    """A choice such as `left` that is the header of a column stands for the form there."""
    answers = table["response"][~table["response"].isin(BLANK)].unique()
    if not len(answers) or not all(header_key(a) in map(header_key, table.header) for a in answers):
        return table
    places = {answer: table.headed(answer) for answer in answers}
    picked = [table["response"] == answer for answer in places]
    forms = np.select(picked, [table.grid[place].to_numpy() for place in places.values()], "")
    return replace(
        table.with_role("response", forms),
        used=table.used | {*places.values(), table.roles["response"]},
    )
