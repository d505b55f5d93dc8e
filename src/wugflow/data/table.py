"""A user's table, whose faults are reported by file and line."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa

from wugflow.data.workbooks import SUFFIXES
from wugflow.errors import InputError, suggest

DASHES = ["-", "--", "---", "–", "—", "−"]
BLANK = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "undefined", *DASHES]
"""How people and programs write that there is no value."""
_SPREADSHEET_ERROR = r"#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:\d+"


def header_key(name: str) -> str:
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFC", name)).strip().lower()


def map_distinct(values: pd.Series, function: Callable[[str], str]) -> pd.Series:
    codes, distinct = pd.factorize(values)
    mapped = pd.array(pa.array(list(map(function, distinct.tolist())), pa.large_string()), "str")
    return pd.Series(mapped.take(codes), index=values.index)


def as_numbers(text: pd.Series) -> pd.Series:
    """NaN for what is no number."""
    plain = text.str.replace(",", ".").str.replace("−", "-")
    valid = plain.str.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
    return plain.where(valid).astype(float)


@dataclass(frozen=True)
class Table:
    """Strings in numbered columns, each known by its role or by its header.

    The grid also has each row's `file` and `line`. Its index is the rows' ids.
    """

    name: str
    grid: pd.DataFrame
    header: list[str]
    """One for each column; all are empty for a file without a header."""
    roles: dict[str, int] = field(default_factory=dict)
    titles: list[str] = field(default_factory=list)
    used: frozenset[int] = frozenset()
    """Columns without a role that served all the same, as in a filter."""
    dropped: list[str] = field(default_factory=list)
    """The headers of columns that were not kept."""
    filtered: int = 0
    """How many rows the filters took out."""

    def __contains__(self, column: str) -> bool:
        return column in self.roles or header_key(column) in map(header_key, self.header)

    def __getitem__(self, column: str) -> pd.Series:
        return self.grid[self.position(column)]

    def __len__(self) -> int:
        return len(self.grid)

    def position(self, column: str) -> int:
        return self.roles[column] if column in self.roles else self.headed(column)

    def headed(self, column: str) -> int:
        """The column with this header, or else with this number."""
        places = [i for i, cell in enumerate(self.header) if header_key(cell) == header_key(column)]
        if len(places) > 1:
            raise InputError(f"{self.name}: two columns are headed {column!r}. Rename one.")
        if places:
            return places[0]
        if column.isdecimal() and 0 < int(column) <= len(self.header):
            return int(column) - 1
        choices = [cell or str(number) for number, cell in enumerate(self.header, 1)]
        raise InputError(f"{self.name} has no column {column!r}. {suggest(column, choices)}")

    def unused(self) -> dict[str, int]:
        """The other columns that hold anything, by header or else by number."""
        taken = {*self.roles.values(), *self.used}
        return {
            name if name and self.header.count(name) == 1 else f"{name} column {i + 1}".strip(): i
            for i, name in enumerate(self.header)
            if i not in taken and (self.grid[i] != "").any()
        }

    def where(self, mask: pd.Series) -> "Table":
        return replace(self, grid=self.grid[mask])

    def rows(self, ids: Sequence[int] | np.ndarray | pd.Index) -> "Table":
        """These rows, which may repeat, under new ids."""
        return replace(self, grid=self.grid.loc[ids].reset_index(drop=True))

    def with_role(self, role: str, values: Iterable[str] | str, header: str = "") -> "Table":
        grid, position = self.grid.copy(deep=False), len(self.header)
        grid[position] = values
        grid[position] = grid[position].astype("str")
        roles, used = self.roles | {role: position}, self.used | set(self.roles.values())
        return replace(self, grid=grid, header=[*self.header, header], roles=roles, used=used)

    def with_amounts(self, role: str, amounts: Iterable[float]) -> "Table":
        return self.with_role(role, [f"{amount:.17e}" for amount in amounts])

    def without(self, role: str) -> "Table":
        return replace(self, roles={r: p for r, p in self.roles.items() if r != role})

    def place(self, row: int) -> str:
        file = self.grid.at[row, "file"]
        unit = "row" if file.lower().endswith(("dataframe", ".json", *SUFFIXES)) else "line"
        return f"{file}, {unit} {self.grid.at[row, 'line']}"

    def places(self, mask: pd.Series) -> list[str]:
        """Without folders, for the audit."""
        rows = self.grid.loc[mask, ["file", "line"]]
        names = map_distinct(rows["file"], lambda file: Path(file).name)
        return list((names + " line " + rows["line"].astype("str")).tolist())

    def fail(self, row: int, message: str) -> NoReturn:
        raise InputError(f"{self.place(row)}: {message}")

    def refuse(self, bad: pd.Series, message: Callable[[int], str]) -> None:
        """Stop at the first row that is `bad`."""
        if bad.any():
            row = int(bad.idxmax())
            # A row of the file may have become several, one for each rival.
            more = len(self.grid.loc[bad.index[bad], ["file", "line"]].drop_duplicates()) - 1
            others = f" {more:,} more rows have this fault." if more else ""
            self.fail(row, message(row) + others)

    def refuse_errors(self, column: str) -> None:
        values = self[column]
        marked = values[values.str.startswith(("#", "Err:"))]
        self.refuse(
            marked.str.fullmatch(_SPREADSHEET_ERROR),
            lambda row: (
                f"the {column} is {values[row]}, an error of the spreadsheet. Correct the cell, "
                "or `recode` or `drop` it."
            ),
        )

    def filled(self, column: str) -> pd.Series:
        values = self[column]
        self.refuse(
            values == "",
            lambda _: f"the {column} is missing. Fill it in, or `keep` only the rows that matter.",
        )
        return values

    def numbers(self, column: str, blanks: bool = False, small: bool = False) -> pd.Series:
        """A column of finite numbers. In `small` ones, a comma cannot be marking thousands."""
        text = self[column] if blanks else self.filled(column)
        commas = text[text.str.contains(",", regex=False)]
        if not small and commas.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").all():
            self.refuse(
                commas != "",
                lambda row: (
                    f"the comma in {text[row]!r} may mark decimals or thousands. "
                    "Write decimals with a point, and thousands with no mark."
                ),
            )
        values = as_numbers(text)
        self.refuse(
            ~np.isfinite(values) & ~(text.isin(BLANK) & blanks),
            lambda row: f"the {column} {text[row]!r} is not a number. Write one, or `recode` it.",
        )
        return values

    def amounts(self, column: str) -> pd.Series:
        """Counts or shares, which may be blank. A share may be written as 45%."""
        text = self[column]
        if column == "share":
            plain = self.with_role(column, text.str.rstrip(" %"))
            values = plain.numbers(column, blanks=True, small=True)
            values /= np.where(text.str.endswith("%"), 100, 1)
        else:
            values = self.numbers(column, blanks=True)
            dotted = text[text.str.contains(".", regex=False)]
            if dotted.str.fullmatch(r"[1-9]\d{0,2}\.\d{3}").all() and len(dotted) < len(text):
                self.refuse(
                    dotted != "",
                    lambda row: f"the point in {text[row]!r} may mark thousands. Write no mark.",
                )
        self.refuse(
            values < 0,
            lambda row: (
                f"the {column} {text[row]} is negative. "
                f"Correct it, or set `columns: {{{column}: null}}`."
            ),
        )
        return values
