"""Finding a table's header, and which column has which role."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wugflow.data.reshaping import item_pattern, lengthened
from wugflow.data.table import BLANK, Table, as_numbers, header_key
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import ROLES, Source

HEADERS = {
    "lemma": ["lemma", "lexeme", "infinitive", "base", "stem"],
    "form": ["form", "inflected form", "inflected", "word form", "wordform"],
    "tag": ["tag", "tags", "cell", "features", "msd", "unimorph"],
    "lexeme": ["lexeme", "lexeme id", "lemma id"],
    "spelling": ["spelling", "spelled lemma", "lemma spelling", "orthography"],
    "spelled_form": ["spelled form", "form spelling"],
    "count": ["count", "frequency", "freq", "counts", "token count", "token frequency"],
    "share": ["share", "proportion"],
    "item": ["item", "item id"],
    "rating": ["rating", "judgement", "judgment", "past rating"],
    "response": ["response", "production", "choice", "answer"],
    "participant": ["participant", "participant id", "pid", "subject", "subject id", "rater"],
    "segment": ["segment", "sound id"],
}
_NUMERIC = {"rating", "score"}
# A first row made of these is a header, though it does not say which column is which.
_HEADER_WORDS = re.compile(
    r"\b(sg|pl|sing|singular|plural|pres|prs|pst|present|past|participle|inf|word|verb|noun|root"
    r"|wug|nonce|input|output|source|target|ipa|nom|gen|nominative|genitive|v[12]|x[12]|col\w*\d"
    rf"|{'|'.join(alias for role in ('lemma', 'form') for alias in HEADERS[role])})\b"
)
_TITLE_ROWS = 20


@dataclass(frozen=True)
class Layout:
    """What a reader expects of a table."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    positions: Sequence[str] = ()
    """The order of the columns in a file without a header."""
    are_tags: Callable[[pd.Series], bool] = lambda _: True
    """Whether a column that stands where the tags would is meant as tags."""
    value: str = ""
    """The role of what stands in an item's own column, in a `wide` table."""

    @property
    def roles(self) -> list[str]:
        return list(dict.fromkeys([*self.required, *self.optional]))


def named_columns(source: Source, layout: Layout) -> dict[str, list[str]]:
    """The columns that the settings name for each role; none where they switch it off."""
    for role in source.columns.keys() - {*ROLES, *layout.roles}:
        raise InputError(
            f"{source.file}: `columns` has no role {role!r}. "
            f"{suggest(role, {*ROLES, *layout.roles})}"
        )
    return {
        role: [columns] if isinstance(columns, str) else columns or []
        for role, columns in source.columns.items()
        if role in layout.roles
    }


def with_header(raw: Table, source: Source, layout: Layout, separator: str) -> Table:
    """The table below its header. Without one, the columns get their roles by position."""
    named = named_columns(source, layout)
    top = raw.grid.head(_TITLE_ROWS)[list(range(len(raw.header)))].to_numpy().tolist()
    if source.wide:
        start = _wide_header(raw, top, source.wide)
        wanted = [*source.mentioned(), *(name for role in layout.roles for name in _aliases(role))]
        table, keys = _below(raw, top, start), set(map(header_key, wanted))
        return lengthened(table, top[start], source.wide, layout.value, keys)
    if (header := _header_row(top, named, layout, source)) is not None:
        return _below(raw, top, header)

    start = next((i for i, row in enumerate(top) if sum(map(bool, row)) > 1), 0)
    table = replace(raw, grid=raw.grid.iloc[start:], titles=_titles(top[:start]))
    table = replace(table, roles=_by_position(table, named, layout))
    doubt = source.header is None and _is_header(table)
    if doubt and not set(layout.required) <= set(named):
        table.fail(
            table.grid.index[0],
            f"{[cell for cell in top[start] if cell][:8]} looks like a header with names that "
            f"wugflow does not know. Use {', '.join(layout.positions[:3])}, or name the columns "
            f"under `columns`. {_wide_hint(layout)}If it is no header, set `header: false`.",
        )
    if doubt or source.header:
        table = _below(raw, top, start, ragged=doubt)
        table = replace(table, titles=_titles(top[: start + doubt]))
        table = replace(table, roles=_by_position(table, named, layout))
    if not named:
        _check_positions(table, layout, separator)
    return table


def _header_row(
    top: list[list[str]], named: dict[str, list[str]], layout: Layout, source: Source
) -> int | None:
    """The row with most of the roles' names, if there is surely a header."""

    def roles_in(row: list[str]) -> set[str]:
        keys = set(map(header_key, row))
        return {r for r in layout.roles if keys & set(map(header_key, named.get(r) or _aliases(r)))}

    if source.header is False:
        return None
    # In a list of words, one that happens to be a column's name is no header.
    found = list(map(roles_in, top[:1] if layout.positions == ["lemma"] else top))
    best = int(np.argmax(list(map(len, found))))
    numbers = [column.isdecimal() for columns in named.values() for column in columns]
    if source.frame is not None or not all(numbers) or not (layout.positions or numbers):
        return best
    required = len(found[best] & set(layout.required))
    sure = required >= min(2, len(layout.required)) or (required and len(found[best]) > 2)
    return best if sure or _qualtrics_rows(top) else None


def with_roles(table: Table, source: Source, layout: Layout) -> Table:
    """Roles from `columns`, and then from the headers. A list of columns gives its first."""
    named = named_columns(source, layout)
    taken = {table.headed(column) for columns in named.values() for column in columns}
    roles = table.roles | {
        role: table.headed(columns[0]) for role, columns in named.items() if columns
    }
    for role in (role for role in layout.roles if role not in roles and role not in named):
        free = [
            header_key(c) for i, c in enumerate(table.header) if i not in {*taken, *roles.values()}
        ]
        present = [alias for alias in _aliases(role) if alias in free]
        if role == "lemma" and len(present) > 1 and "lexeme" in layout.roles:
            present = [alias for alias in present if alias != "lexeme"]
        if len(present) > 1 and present[0] != header_key(role):
            raise InputError(
                f"{table.name}: {' or '.join(present)} could be the {role}. Set `columns`."
            )
        if present:
            roles[role] = table.headed(present[0])
    return replace(table, roles=roles, used=table.used | taken)


def require(table: Table, roles: Sequence[str], layout: Layout, hint: str = "") -> None:
    for role in (role for role in roles if role not in table.roles):
        first = table.grid.iloc[0].drop(["file", "line"])
        shown = [cell for cell in (table.header if any(table.header) else first) if cell][:20]
        raise InputError(
            f"{table.name}: found no {role} column in {shown}. Separate columns by tabs and head "
            f"one `{role}`, or name it under `columns`. {_wide_hint(layout)}{hint}".strip()
        )


def _wide_hint(layout: Layout) -> str:
    if not layout.value:
        return ""
    return (
        "Each participant and item needs a row of its own; if each item has a column, set `wide`, "
        'as in `wide: "{lemma} - {form}"`. '
    )


def _aliases(role: str) -> list[str]:
    return HEADERS.get(role, [header_key(role)])


def _titles(rows: list[list[str]]) -> list[str]:
    return [" ".join(filter(None, row))[:80] for row in rows]


def _wide_header(raw: Table, top: list[list[str]], template: str) -> int:
    pattern = item_pattern(template)
    matches = [sum(bool(pattern.fullmatch(cell)) for cell in row) for row in top]
    if not max(matches):
        raise InputError(
            f"{raw.name}: no header looks like {template!r}. Set `wide` to match those of the "
            f"items, with * for any text. The headers are {[cell for cell in top[0] if cell][:20]}."
        )
    return int(np.argmax(matches))


def _qualtrics_rows(top: list[list[str]]) -> int:
    """Qualtrics has three rows of headers, or two in a workbook. The first has the names."""
    if len(top) > 2 and top[2][0].startswith('{"ImportId"'):
        return 3
    return 2 * ([row[0] for row in top[:2]] == ["StartDate", "Start Date"])


def _below(raw: Table, top: list[list[str]], start: int, ragged: bool = False) -> Table:
    header, titles, end = top[start], _titles(top[:start]), start + 1
    if end_of_qualtrics := _qualtrics_rows(top):
        header, titles, end = top[0], [], end_of_qualtrics
    body = raw.grid.iloc[end:]
    # Files joined end to end repeat their header.
    body = body[(body[list(range(len(header)))] != header).any(axis=1)]
    last = max(i for i, cell in enumerate(header) if cell)
    if last == len(header) - 2 and len(body) > 1 and _has_row_names(body, last + 1):
        header, last = ["", *header[:-1]], last + 1
    table = replace(raw, grid=body, header=header, titles=titles)
    if not ragged:
        _refuse_extra(table, last + 1)
    return table


def _has_row_names(body: pd.DataFrame, extra: int) -> bool:
    """R's write.table numbers the rows in a column that has no header."""
    return bool(
        (body[extra] != "").all() and (body[0] == np.arange(1, len(body) + 1).astype(str)).all()
    )


def _by_position(table: Table, named: dict[str, list[str]], layout: Layout) -> dict[str, int]:
    stated = {role: table.headed(columns[0]) for role, columns in named.items() if columns}
    absent = named.keys() - stated.keys()
    order, width = list(layout.positions), len(table.header)
    if "tag" in order and "tag" not in stated:
        place = order.index("tag")
        column = table.grid[place].iloc[1:] if place < width else pd.Series([""], dtype="str")
        column = column if len(column) else table.grid[place]
        moved = any(stated.get(role, i) != i for i, role in enumerate(order[:place]))
        numeric = _is_numeric(column)
        if moved or numeric or "tag" in absent or not layout.are_tags(column):
            # What follows a missing tag moves up, but only a number is sure to be what it seems.
            order = order[:place] + [
                r for r in order[place + 1 :] if r in _NUMERIC and numeric and not moved
            ]
    roles = dict(stated)
    for i, role in enumerate(order[:width]):
        if role not in absent and i not in roles.values() and (table.grid[i] != "").any():
            roles.setdefault(role, i)
    if "spelling" in roles and "spelling" not in stated:
        spelt = [table.grid[roles[r]] for r in ("spelling", "spelled_form") if r in roles]
        if len(spelt) < 2 or any(map(_is_numeric, spelt)):
            return {r: i for r, i in roles.items() if r not in ("spelling", "spelled_form")}
    return roles


def _is_numeric(column: pd.Series) -> bool:
    sample = column.head(1000)
    sample = sample[~sample.isin(BLANK)]
    return len(sample) > 0 and as_numbers(sample).notna().mean() > 0.5


def _is_header(table: Table) -> bool:
    """Whether the first row is unlike the rest, in a way that only a header would be."""
    first, rest = table.grid.iloc[0], table.grid.iloc[1:1000]
    words = [table.roles[role] for role in ("lemma", "form") if role in table.roles]
    if len(words) < 2 or rest.empty:
        return False
    a, b = (header_key(first[column]) for column in words)
    # A real word and its form, such as `verb` and `verbs`, mostly begin or end alike.
    if all(map(_HEADER_WORDS.search, (a, b))) and not (a in b or b in a):
        return True
    if all(
        " " not in first[c] and len(first[c]) > 3 and rest[c].str.contains(" ").all() for c in words
    ):
        return True
    for column in range(len(table.header)):
        numbers = as_numbers(rest[column]).notna() | rest[column].isin(BLANK)
        worded = first[column] not in BLANK and re.search(r"[^\W\d]", first[column])
        if worded and numbers.all() and _is_numeric(rest[column]) and len(rest) > 1:
            return bool(as_numbers(pd.Series([first[column]])).isna().all())
    numeric = [table.roles[role] for role in _NUMERIC & table.roles.keys()]
    if any(first[c] not in BLANK and not _is_numeric(table.grid[c].head(1)) for c in numeric):
        return True
    if "tag" not in table.roles:
        return False
    tag, tags = first[table.roles["tag"]], table["tag"].iloc[1:]
    known = {alias for aliases in HEADERS.values() for alias in aliases}
    named = not known.isdisjoint(header_key(first[column]) for column in range(len(table.header)))
    odd = tags.str.contains(";", regex=False).all() or named
    return bool(odd and tag and ";" not in tag and not (tags == tag).any())


def _check_positions(table: Table, layout: Layout, separator: str) -> None:
    if separator != "\t":
        _refuse_extra(table, len(layout.positions))
    if table.grid.empty or len(table.header) < 3 or "tag" not in layout.positions:
        return
    first = table.grid.index[0]
    compound = [table.grid[i].head(1000).str.contains(";", regex=False).mean() for i in range(3)]
    for role, share in zip(layout.positions, compound[:2], strict=False):
        if share > max(0.5, compound[2]):
            table.fail(
                first,
                f"the {role} column seems to hold tags. Put the columns in the order "
                f"{', '.join(layout.positions[:3])}, or add a header.",
            )
    if separator == ";" and not compound[2] and not _is_numeric(table.grid[2]):
        table.fail(
            first,
            "semicolons separate the columns, but also the features of a tag. Separate the "
            "columns by tabs, or add a header and put the tags in quotes.",
        )


def _refuse_extra(table: Table, width: int) -> None:
    table.refuse(
        (table.grid[list(range(width, len(table.header)))] != "").any(axis=1),
        lambda _: (
            "this row has too many columns. Put quotes round a field that holds the "
            "separator, or give every column a header."
        ),
    )
