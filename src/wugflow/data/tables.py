"""Finding the columns of a user's table, and reporting faults by file and line."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np
import pandas as pd

from wugflow.data.grid import read_grid
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import Source

HEADERS = {
    "lemma": ["lemma", "lexeme", "infinitive", "base", "stem"],
    "form": ["form", "inflected form", "inflected", "word form", "wordform"],
    "tag": ["tag", "tags", "cell", "features", "msd", "unimorph"],
    "rating": ["rating", "judgement", "judgment", "past rating"],
    "response": ["response", "production", "choice", "answer"],
    "participant": ["participant", "participant id", "pid", "subject", "subject id", "rater"],
}
BLANK = ["", "NA"]
_TITLE_ROWS = 20


def header_key(name: str) -> str:
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFC", name)).strip().lower()


@dataclass(frozen=True)
class Table:
    """Strings by line number. A column is known by its role or by its header."""

    name: str
    grid: pd.DataFrame
    roles: dict[str, int]
    header: list[str]
    """Empty for a file without one."""
    titles: list[str]

    def __contains__(self, column: str) -> bool:
        return column in self.roles or header_key(column) in map(header_key, self.header)

    def __getitem__(self, column: str) -> pd.Series:
        if column in self.roles:
            return self.grid[self.roles[column]]
        return self.grid[_position(column, self.header, self.grid.shape[1], self.name)]

    def where(self, mask: pd.Series) -> "Table":
        return replace(self, grid=self.grid[mask])

    def fail(self, line: int, message: str) -> NoReturn:
        unit = "row" if self.name.endswith(("DataFrame", ".xlsx")) else "line"
        raise InputError(f"{self.name}, {unit} {line}: {message}")

    def refuse(self, bad: pd.Series, message: Callable[[int], str]) -> None:
        """Stop at the first line that is `bad`."""
        if bad.any():
            line = int(bad.idxmax())
            others = f" {bad.sum() - 1:,} more rows have this fault." if bad.sum() > 1 else ""
            self.fail(line, message(line) + others)

    def filled(self, column: str) -> pd.Series:
        values = self[column]
        self.refuse(
            values == "", lambda _: f"the {column} is missing. Fill it in or delete the row."
        )
        return values

    def numbers(self, column: str, blanks: bool = False, small: bool = False) -> pd.Series:
        """A column of finite numbers. In `small` ones, a comma cannot be marking thousands."""
        text = self[column] if blanks else self.filled(column)
        commas = text[text.str.contains(",", regex=False)]
        if not small and commas.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").all():
            self.refuse(
                commas != "",
                lambda line: (
                    f"the comma in {text[line]!r} may mark decimals or thousands. "
                    "Write decimals with a point, and thousands with no mark."
                ),
            )
        plain = text.str.replace(",", ".").str.replace("−", "-")
        valid = plain.str.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
        values = plain.where(valid).astype(float)
        self.refuse(
            ~np.isfinite(values) & ~(text.isin(BLANK) & blanks),
            lambda line: f"the {column} {text[line]!r} is not a number. Write one such as 4.5.",
        )
        return values

    def selected(self, source: Source) -> pd.Series:
        """Which rows pass the source's filters."""
        passes = pd.Series(True, index=self.grid.index)
        for rules, wanted in ((source.keep, True), (source.drop, False)):
            for column, values in rules.items():
                keys = self[column].map(_value_key)
                for value in values:
                    if not (keys == _value_key(value)).any():
                        raise InputError(
                            f"{self.name}: the filter on {column!r} names {value!r}, which no row "
                            f"has. {suggest(value, self[column].unique())}"
                        )
                passes &= keys.isin([_value_key(value) for value in values]) == wanted
        for column, least in source.at_least.items():
            passes &= self.numbers(column, blanks=True) >= least
        if not passes.any():
            raise InputError(f"{self.name}: the filters leave no rows. Loosen them.")
        return passes


def _value_key(value: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", header_key(value))


def read_table(
    source: Source,
    required: Sequence[str],
    optional: Sequence[str] = (),
    positions: Sequence[str] = (),
) -> Table:
    """A table with the `required` roles. Without a header, its columns are in `positions` order."""
    grid, separator = read_grid(source)
    name = str(source.file)
    named: dict[str, str] = {str(role): column for role, column in source.columns.items()}
    names = {
        role: [header_key(named[role])] if role in named else HEADERS.get(role, [header_key(role)])
        for role in (*required, *optional)
    }
    top = grid.head(_TITLE_ROWS).to_numpy().tolist()
    found = [
        sum(not set(names[role]).isdisjoint(map(header_key, row)) for role in required)
        for row in top
    ]
    if positions and len(required) == 1:
        # In a list of words, one that happens to be a column's name is no header.
        found = found[:1]
    by_name = not all(column.isdigit() for column in named.values())
    if max(found) >= min(2, len(required)) or by_name or not positions or source.frame is not None:
        start = int(np.argmax(found))
        table = _headed(Table(name, grid, {}, top[start], _titles(top[:start])), names, named)
    else:
        start = next((i for i, row in enumerate(top) if sum(map(bool, row)) > 1), 0)
        table = Table(name, grid.iloc[start:], {}, [], _titles(top[:start]))
        table = _headless(table, positions, named, separator)
    if table.grid.empty:
        raise InputError(
            f"{name} has a header and no rows. Fill it in, or remove it from the study."
        )
    for role in required:
        if role not in table.roles:
            table.fail(
                grid.index[start],
                f"found no {role} column in {[cell for cell in top[start] if cell][:20]}. "
                f"Separate columns by tabs and head one `{role}`, or name it under `columns`.",
            )
    return table


def _titles(rows: list[list[str]]) -> list[str]:
    return [" ".join(filter(None, row)) for row in rows]


def _position(column: str, header: list[str], width: int, name: str) -> int:
    places = [i for i, cell in enumerate(header) if header_key(cell) == header_key(column)]
    if len(places) > 1:
        raise InputError(f"{name}: two columns are headed {column!r}. Rename one.")
    if places:
        return places[0]
    if column.isdigit() and 0 < int(column) <= width:
        return int(column) - 1
    choices = filter(None, header) if header else map(str, range(1, width + 1))
    raise InputError(f"{name} has no column {column!r}. {suggest(column, choices)}")


def _headed(table: Table, names: dict[str, list[str]], named: dict[str, str]) -> Table:
    header, width = table.header, table.grid.shape[1]
    roles = {r: _position(c, header, width, table.name) for r, c in named.items() if r in names}
    free = [header_key(cell) for i, cell in enumerate(header) if i not in roles.values()]
    for role, aliases in names.items():
        present = [alias for alias in aliases if alias in free]
        if role in roles or not present:
            continue
        if len(present) > 1 and present[0] != role:
            raise InputError(
                f"{table.name}: {' or '.join(present)} could be the {role}. Set `columns`."
            )
        roles[role] = _position(present[0], header, width, table.name)
    body = table.grid.iloc[len(table.titles) + 1 :]
    # Files joined end to end repeat their header.
    body = body[(body != header).any(axis=1)]
    last = max(i for i, cell in enumerate(header) if cell)
    _refuse_extra(table, body.iloc[:, last + 1 :])
    return replace(table, grid=body, roles=roles)


def _headless(
    table: Table, positions: Sequence[str], named: dict[str, str], separator: str
) -> Table:
    grid = table.grid
    roles = {role: _position(c, [], grid.shape[1], table.name) for role, c in named.items()}
    for i, role in enumerate(positions[: grid.shape[1]]):
        if i not in roles.values() and (grid[i] != "").any():
            roles.setdefault(role, i)
    if separator != "\t" and not named:
        _refuse_extra(table, grid.iloc[:, len(positions) :])
    if "tag" in roles:
        tags = grid[roles["tag"]]
        compound = tags.str.contains(";", regex=False)
        for role in ("lemma", "form"):
            if role in roles and grid[roles[role]].str.contains(";").mean() > max(
                0.5, compound.mean()
            ):
                table.fail(
                    grid.index[0],
                    f"the {role} column seems to hold tags. Put the columns in the order "
                    f"{', '.join(positions[:3])}, or add a header.",
                )
        if separator == ";" and not compound.any():
            table.fail(
                grid.index[0],
                "semicolons separate the columns, but also the features of a tag. Separate the "
                "columns by tabs, or add a header and put the tags in quotes.",
            )
        known = {alias for aliases in HEADERS.values() for alias in aliases}
        first = grid.iloc[0].tolist()
        odd = not compound.iloc[0] and (
            compound.iloc[1:].all() or not known.isdisjoint(map(header_key, first))
        )
        if odd and len(tags) > 1 and tags.iloc[0] and (tags == tags.iloc[0]).sum() == 1:
            table.fail(
                grid.index[0],
                f"{first} looks like a header with names that wugflow does not know. Use "
                f"{', '.join(positions[:3])}, or name the columns under `columns`.",
            )
    return replace(table, roles=roles)


def _refuse_extra(table: Table, extra: pd.DataFrame) -> None:
    table.refuse(
        (extra != "").any(axis=1),
        lambda _: (
            "this row has too many columns. Put quotes round a field that holds the "
            "separator, or give every column a header."
        ),
    )
