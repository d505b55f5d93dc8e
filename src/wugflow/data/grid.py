"""A text file, workbook or DataFrame as a grid of strings, indexed by line number."""

import codecs
import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import webencodings

from wugflow.collector import collector_paused
from wugflow.data import workbooks
from wugflow.data.files import read_bytes
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import Source

MAX_COLUMNS = 5000
MAX_CELLS = 100_000_000
_ODD_SPACES = "[\u00a0\u2000-\u200a\u202f\u3000]"
_INVISIBLE = "[\u200b\u200e\u200f\u202a-\u202e\ufeff\u00ad]"
# As PCIbex writes them. A word may begin with # too, but then a tab follows on its line.
_COMMENT = re.compile(r"^#( [^\t\n]*)?$", re.MULTILINE)
_MGL_SECTION = re.compile(r"^Input forms:\s*$(.*?)(?=^[A-Z][a-z]+ [a-z]+:\s*$|\Z)", re.M | re.S)

Rows = Iterable[tuple[int, list[str]]]


def read_grid(path: Path, source: Source) -> tuple[pd.DataFrame, str]:
    """The rows that are not blank, without stray spaces, and the separator (a tab if none)."""
    separator = "\t"
    if source.frame is not None:
        grid = _of_frame(source.frame)
    elif path.suffix.lower() in workbooks.SUFFIXES:
        grid = _of_rows(_sheet(path, source.sheet), path)
    elif (text := _read_text(path, source.encoding)).startswith("[{") or path.suffix == ".json":
        grid = _of_frame(_records(text, path))
    else:
        grid, separator = _of_text(text, path)
    grid = grid.astype("str").fillna("").apply(_tidy)
    grid = grid[(grid != "").any(axis=1)]
    if grid.empty:
        raise InputError(f"{path} is empty. Fill it in, or remove it from the study.")
    return grid, separator


def _tidy(column: pd.Series) -> pd.Series:
    return (
        column.str.replace(_INVISIBLE, "", regex=True)
        .str.replace(_ODD_SPACES, " ", regex=True)
        .str.strip()
    )


def _of_frame(frame: pd.DataFrame) -> pd.DataFrame:
    body = frame.astype("str").set_axis(range(frame.shape[1]), axis=1)
    return pd.concat([pd.DataFrame([list(map(str, frame.columns))]), body], ignore_index=True)


@collector_paused()
def _of_rows(numbered: Rows, path: Path) -> pd.DataFrame:
    numbers, rows, width = [], [], 0
    for number, row in numbered:
        numbers.append(number)
        rows.append(row)
        width = max(width, len(row))
        _check_size(width, len(rows), number, path)
    return _of_lists(pa.array(rows, pa.large_list(pa.large_string())), np.array(numbers))


def _of_tabs(text: str, path: Path) -> pd.DataFrame:
    """A lone quote is a segment in some transcriptions, so only whole fields are unquoted."""
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    rows = pc.split_pattern(lines, "\t")
    widths = rows.value_lengths().to_numpy()
    _check_size(int(widths.max()), len(rows), widths.argmax() + 1, path)
    grid = _of_lists(rows, np.arange(1, len(rows) + 1))
    return grid.apply(_unquoted) if '"' in text else grid


def _unquoted(column: pd.Series) -> pd.Series:
    column = column.str.strip()
    is_quoted = column.str.fullmatch('".*"', na=False)
    return column.mask(is_quoted, column.str.slice(1, -1).str.replace('""', '"'))


def _check_size(width: int, rows: int, line: int, path: Path) -> None:
    if width > MAX_COLUMNS or width * rows > MAX_CELLS:
        raise InputError(
            f"{path}, line {line}: over {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells, "
            "which is the limit. Delete stray cells, or give each response a row of its own."
        )


def _of_lists(rows: pa.Array, numbers: np.ndarray) -> pd.DataFrame:
    starts, widths = rows.offsets.to_numpy()[:-1], rows.value_lengths().to_numpy()
    columns = (
        rows.values.take(pa.array(starts + i, mask=widths <= i))
        for i in range(widths.max(initial=0))
    )
    return pd.DataFrame({i: pd.array(c, "str") for i, c in enumerate(columns)}, numbers)


def _sheet(path: Path, name: str | None) -> Rows:
    sheets = workbooks.read_workbook(path)
    filled = [name for name, rows in sheets.items() if rows] or list(sheets)[:1]
    name = name or (filled[0] if len(filled) == 1 else "")
    if name not in sheets:
        raise InputError(f"{path}: set `sheet` to the one to read. {suggest(name, filled)}")
    return sheets[name]


def _records(text: str, path: Path) -> pd.DataFrame:
    """A list of trials, as jsPsych saves it, or one on each line, as JATOS does."""
    try:
        return pd.DataFrame(
            {
                key: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False)
                for key, v in record.items()
            }
            for record in json.loads(re.sub(r"}]\s*\[{", "},{", text))
        )
    except (ValueError, AttributeError, TypeError):
        raise InputError(
            f"{path} is neither a JSON list of rows nor the descriptor of a Paralex package. "
            "Save it as CSV."
        ) from None


def _read_text(path: Path, label: str) -> str:
    remedy = "Save it as UTF-8 text or as xlsx, or set its `encoding`."
    try:
        # A byte order mark has the last word.
        text: str = webencodings.decode(read_bytes(path), _encoding(label), errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not {label}. {remedy}") from None
    except LookupError:
        raise InputError(f"{path}: {label!r} is not an encoding. {remedy}") from None
    if "\0" in text:
        raise InputError(f"{path} is not {label} text. {remedy}")
    return text


def _encoding(label: str) -> webencodings.Encoding:
    """By a browser's name for it, or by Python's."""
    if known := webencodings.lookup(label):
        return known
    "".encode(label)  # This refuses what is no encoding of text, such as `hex`.
    return webencodings.Encoding(label, codecs.lookup(label))


def _of_text(text: str, path: Path) -> tuple[pd.DataFrame, str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "Input forms:" in text and (section := _MGL_SECTION.search(text)):
        # The Java MGL's file. Its columns are fixed, so its heading gives way to their header.
        above = "\n" * text.count("\n", 0, section.start())
        grid = _of_tabs(above + "lemma\tform\tcount\n" + section[1].lstrip("\n"), path)
        return grid.iloc[:, :3], "\t"
    if _COMMENT.match(text):
        text = _COMMENT.sub("", text)
    if (separator := _separator(text[:100_000])) == "\t":
        return _of_tabs(text, path), separator
    return _of_rows(_csv_rows(io.StringIO(text), separator, path), path), separator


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


def _csv_rows(lines: Iterable[str], separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    trimmed = (line.rstrip(" \n") + "\n" for line in lines)
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            inner = (line for cell in row for line in cell.split("\n")[1:])
            if reader.line_num > start and any(
                s.count(separator) >= len(row) - 1 > 1 for s in inner
            ):
                raise csv.Error("a quote opens here and takes in the rows below")
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {start}: {error}. Close the quote or shorten the field, or "
            "separate the columns by tabs."
        ) from None
