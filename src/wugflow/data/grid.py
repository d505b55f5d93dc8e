"""A text file, workbook or DataFrame as a grid of strings, indexed by line number."""

import codecs
import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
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
        rows, separator = _text_rows(text, path)
        grid = _of_rows(rows, path)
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
        if len(row) > width:
            width = len(row)
        if width > MAX_COLUMNS or width * len(rows) > MAX_CELLS:
            raise InputError(
                f"{path}, line {number}: over {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells, "
                "which is the limit. Delete stray cells, or give each response a row of its own."
            )
    for row in rows:
        row += [""] * (width - len(row))
    cells = pa.array(chain.from_iterable(rows), pa.large_string(), size=width * len(rows))
    del rows
    columns = (cells.take(np.arange(start, len(cells), width)) for start in range(width))
    return pd.DataFrame({i: pd.array(c, "str") for i, c in enumerate(columns)}, np.array(numbers))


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


def _text_rows(text: str, path: Path) -> tuple[Rows, str]:
    text = io.StringIO(text, newline=None).read()
    if "Input forms:" in text and (section := _MGL_SECTION.search(text)):
        # The Java MGL's file. Its columns are fixed, so its heading gives way to their header.
        above = "\n" * text.count("\n", 0, section.start())
        rows = _tab_rows(io.StringIO(above + "lemma\tform\tcount\n" + section[1].lstrip("\n")))
        return ((number, row[:3]) for number, row in rows), "\t"
    if _COMMENT.match(text):
        text = _COMMENT.sub("", text)
    separator = _separator(text[:100_000])
    lines = io.StringIO(text)
    return _tab_rows(lines) if separator == "\t" else _csv_rows(lines, separator, path), separator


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
