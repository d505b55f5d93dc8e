"""The steps that bring any export to one row for each form: they can be combined freely."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from wugflow.data.table import BLANK, Table, header_key, map_distinct
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import Source

_PLACE = ["file", "line"]
_MOST_OTHER_COLUMNS = 50


def item_pattern(template: str) -> re.Pattern[str]:
    """
    >>> item_pattern("*[{lemma} - {form}]").fullmatch("How good? [wug - wugs]").groupdict()
    {'lemma': 'wug', 'form': 'wugs'}
    """
    parts = re.split(r"\{(\w+)\}", template.strip())
    names = parts[1::2]
    if not names or len(set(names)) < len(names) or not all(map(str.isidentifier, names)):
        raise InputError(
            f"`wide: {template}` must name each thing that a header holds once, as in "
            '"{lemma} - {form}".'
        )
    parts[1::2] = [f"(?P<{name}>.+?)" for name in names]
    parts[::2] = [
        r"\s+".join(".*?".join(map(re.escape, word.split("*"))) for word in re.split(r"\s+", text))
        for text in parts[::2]
    ]
    return re.compile("".join(parts), re.IGNORECASE | re.DOTALL)


def lengthened(
    table: Table, labels: list[str], template: str, value: str, wanted: set[str]
) -> Table:
    """Wide to long: a row for each filled cell of the columns whose labels fit the template.

    Each row repeats the other columns, so of many only the first are kept, and those whose headers
    are `wanted`.
    """
    matches = {i: item_pattern(template).fullmatch(label) for i, label in enumerate(labels)}
    items = pd.DataFrame({i: found.groupdict() for i, found in matches.items() if found}).T
    others = [i for i in matches if i not in items.index]
    dropped = [i for i in others[_MOST_OTHER_COLUMNS:] if header_key(table.header[i]) not in wanted]
    others = sorted(set(others) - set(dropped))
    table = replace(table, dropped=[table.header[i] for i in dropped])
    cells = table.grid[list(items.index)].to_numpy()
    rows, columns = np.nonzero(cells != "")
    grid = table.grid[[*others, *_PLACE]].set_axis([*range(len(others)), *_PLACE], axis=1)
    long = replace(table, grid=grid, header=[table.header[i] for i in others])
    long = long.rows(grid.index[rows])
    for name, words in items.items():
        long = long.with_role(name, words.str.strip().to_numpy()[columns], name)
    return replace(long.with_role(value or "value", cells[rows, columns], value), roles={})


def stacked(tables: Sequence[Table], name: str) -> Table:
    """Several files as one table. Their columns are matched by header, in whatever order."""
    if len(tables) == 1:
        return tables[0]
    columns: dict[tuple[str, int], str] = {}
    grids = []
    for table in tables:
        keys = [header_key(cell) for cell in table.header]
        own = [(key, keys[:i].count(key)) for i, key in enumerate(keys)]
        columns |= {
            key: cell for key, cell in zip(own, table.header, strict=True) if key not in columns
        }
        numbers = dict(enumerate(map(list(columns).index, own)))
        grids.append(table.grid.rename(columns=numbers))
        roles = {role: numbers[position] for role, position in table.roles.items()}
        if table is not tables[0] and roles != tables[0].roles:
            raise InputError(
                f"{table.name} and {tables[0].name} do not have the same columns. Give both a "
                "header, or name fewer files."
            )
    grid = pd.concat(grids, ignore_index=True).fillna("")
    titles = [title for table in tables for title in table.titles]
    return replace(tables[0], name=name, grid=grid, header=list(columns.values()), titles=titles)


def recoded(table: Table, source: Source) -> Table:
    grid = table.grid.copy(deep=False)
    for role in table.roles.keys() & {"rating", "response"}:
        grid[table.roles[role]] = map_distinct(table[role], _single_answer)
    for column, codes in source.recode.items():
        new = {_value_key(old): value for old, value in codes.items()}
        position = table.position(column)
        grid[position] = map_distinct(
            grid[position],
            lambda old, new=new: new.get(_value_key(old), old),  # type: ignore[misc]
        )
    return replace(table, grid=grid)


def _single_answer(text: str) -> str:
    """jsPsych's surveys save an answer as {"Q0": 6}."""
    try:
        [answer] = json.loads(text).values() if text.startswith("{") else [text]
    except ValueError:
        return text
    return answer.strip() if isinstance(answer, str) else json.dumps(answer)


def filtered(table: Table, source: Source) -> Table:
    passes = pd.Series(True, index=table.grid.index)
    for rules, wanted in ((source.keep, True), (source.drop, False)):
        for column, values in rules.items():
            # Capitals can be all that tells two words or two people apart.
            named = (table.roles.get(role) for role in ("lemma", "form", "participant"))
            exact = table.position(column) in named and set(values) <= set(table[column])
            key = str if exact else _value_key
            keys = map_distinct(table[column], key)
            for value in values:
                if not any(key(value) in (cell, *cell.split("|")) for cell in keys.unique()):
                    raise InputError(
                        f"{table.name}: the filter on {column!r} names {value!r}, which no row "
                        f"has. {suggest(value, table[column].unique())}"
                    )
            found = keys.isin(list(map(key, values)))
            if wanted and table.header[table.position(column)].endswith("_tag"):
                # A Paralex row can have several tags; one with none is in every analysis.
                tags = {*map(key, values), *[""] * (column == "analysis_tag")}
                found = keys.str.split("|").map(tags.intersection).map(bool)
            passes &= found == wanted
    for column, least in source.at_least.items():
        enough = table.where(passes).numbers(column, blanks=True) >= least
        passes = enough.reindex(passes.index, fill_value=False)
    if not passes.any():
        raise InputError(f"{table.name}: the filters leave no rows. Loosen them.")
    used = table.used | set(map(table.position, [*source.keep, *source.drop, *source.at_least]))
    return replace(table.where(passes), used=used, filtered=int((~passes).sum()))


def _value_key(value: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", header_key(value))


def unfolded(table: Table, columns: dict[str, list[str]]) -> Table:
    """Rivals on one row get a row each. `pair` then says which row they came from, and `rival`
    which column. A lone count or share is the first rival's."""
    lists = {role: names for role, names in columns.items() if len(names) > 1}
    if not lists:
        return table
    rivals = columns.get("form", [])
    if any(len(names) != len(rivals) for names in lists.values()):
        raise InputError(
            f"{table.name}: under `columns`, give {' and '.join(lists)} one column for each `form`."
        )
    for role in table.roles.keys() & {"rating", "score"} - lists.keys():
        raise InputError(
            f"{table.name} has several forms on a row, and one {role}. List a column for each."
            + " One scale between two forms is a `share` of `kind: choice`." * (role == "rating")
        )
    rival = np.tile(range(len(rivals)), len(table))
    long = table.rows(table.grid.index.repeat(len(rivals)))
    for role, names in lists.items():
        long = long.with_role(role, table.grid[list(map(table.headed, names))].to_numpy().ravel())
    for role in table.roles.keys() & {"count", "share"} - lists.keys():
        long = long.with_role(role, long[role].where(rival == 0, ""))
    long = long.with_role("pair", table.grid.index.repeat(len(rivals)).to_numpy())
    long = long.with_role("rival", np.array(rivals)[rival])
    return long.where(~long["form"].isin(BLANK))
