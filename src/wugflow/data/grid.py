"""A text file, workbook or DataFrame as a grid of strings, indexed by line number."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest

import pandas as pd
import webencodings

from wugflow.data.files import check_file, check_size
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import Source

MAX_COLUMNS = 1000
_ODD_SPACES = "[\u00a0\u2000-\u200a\u202f\u3000]"
_INVISIBLE = "[\u200b\u200e\u200f\u202a-\u202e\ufeff\u00ad]"


def read_grid(source: Source) -> tuple[pd.DataFrame, str]:
    """The rows that are not blank, without stray spaces, and the separator (a tab if none)."""
    separator = "\t"
    if source.frame is not None:
        body = source.frame.astype("str").set_axis(range(source.frame.shape[1]), axis=1)
        header = pd.DataFrame([list(map(str, source.frame.columns))])
        grid = pd.concat([header, body], ignore_index=True)
    elif source.file.suffix.lower() in (".xlsx", ".xlsm"):
        grid = _read_workbook(source)
    else:
        text = _read_text(source)
        separator = _separator(text[:20_000])
        grid = _split(text, separator, source)
    grid = grid.astype("str").fillna("").apply(_tidy)
    grid = grid[(grid != "").any(axis=1)]
    if grid.empty:
        raise InputError(f"{source.file} is empty. Fill it in, or remove it from the study.")
    return grid, separator


def _tidy(column: pd.Series) -> pd.Series:
    return (
        column.str.replace(_INVISIBLE, "", regex=True)
        .str.replace(_ODD_SPACES, " ", regex=True)
        .str.strip()
    )


def _read_workbook(source: Source) -> pd.DataFrame:
    path = source.file
    check_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(path, sum(part.file_size for part in archive.infolist()))
        sheets = pd.read_excel(
            path, None, header=None, dtype=str, na_filter=False, engine="openpyxl"
        )
    except (zipfile.BadZipFile, KeyError, OSError):
        raise InputError(f"{path} is not an xlsx workbook. Save it again as .xlsx.") from None
    filled = [name for name, sheet in sheets.items() if not sheet.empty] or list(sheets)[:1]
    name = source.sheet or (filled[0] if len(filled) == 1 else "")
    if name not in sheets:
        raise InputError(f"{path}: set `sheet` to the one to read. {suggest(name, filled)}")
    return sheets[name].set_axis(sheets[name].index + 1)


def _read_text(source: Source) -> str:
    path = source.file
    check_file(path)
    remedy = "Save it as UTF-8 text or as xlsx, or set its `encoding`."
    try:
        text: str = webencodings.decode(path.read_bytes(), source.encoding, errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not {source.encoding}. {remedy}") from None
    except LookupError:
        raise InputError(f"{path}: {source.encoding!r} is not an encoding. {remedy}") from None
    if "\0" in text:
        raise InputError(f"{path} is not {source.encoding} text. {remedy}")
    return text


def _separator(sample: str) -> str:
    """Tabs if there are any; else whichever sign cuts most lines into equally many fields.

    Tags hold semicolons and numbers may hold commas, so merely counting signs would mislead.
    """
    lines = [line for line in sample.splitlines() if line.strip(" \t,;|")][:50]
    if 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"

    def evenness(separator: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=separator)) for line in lines]
        # A quote inside a field means that the line was cut in the wrong places.
        widths = Counter(len(row) for row in rows if len(row) > 1 and '"' not in "".join(row))
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        return count, min(width, 3)

    return max("\t,|;", key=evenness)


def _split(text: str, separator: str, source: Source) -> pd.DataFrame:
    lines = io.StringIO(text, newline=None)
    numbers, rows = [], []
    for number, row in (
        _tab_rows(lines) if separator == "\t" else _csv_rows(lines, separator, source)
    ):
        if len(row) > MAX_COLUMNS:
            raise InputError(
                f"{source.file}, line {number}: over {MAX_COLUMNS} columns, which is the limit. "
                "Give each item or response a row of its own."
            )
        numbers.append(number)
        rows.append(row)
    return pd.DataFrame(dict(enumerate(zip_longest(*rows, fillvalue=""))), numbers, dtype="str")


def _tab_rows(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """A lone quote is a segment in some transcriptions, so only whole fields are unquoted."""
    for number, line in enumerate(lines, 1):
        row = line.rstrip("\n").split("\t")
        if '"' in line:
            row = [
                cell[1:-1].replace('""', '"')
                if len(cell) > 1 and cell[0] == cell[-1] == '"'
                else cell
                for cell in map(str.strip, row)
            ]
        yield number, row


def _csv_rows(
    lines: Iterable[str], separator: str, source: Source
) -> Iterator[tuple[int, list[str]]]:
    trimmed = (line.rstrip(" \n") + "\n" for line in lines)
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source.file}, line {start}: {error}. Close the quote or shorten the field, or "
            "separate the columns by tabs."
        ) from None
