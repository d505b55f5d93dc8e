"""The filled cells of each sheet of an xlsx, xls or ods workbook.

Readers that return a rectangle would blank the error cells, and run out of memory on one stray
cell in a far corner.
"""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from wugflow.data.files import check_size, read_bytes
from wugflow.errors import InputError

Sheet = Iterator[tuple[int, list[str]]]
"""Rows with their numbers."""
SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_LAST_ROW, _LAST_COLUMN = 2**20, 2**14


def read_workbook(path: Path) -> dict[str, list[tuple[int, list[str]]]]:
    content = read_bytes(path)
    reader = {".xls": _xls, ".ods": _ods}.get(path.suffix.lower(), _xlsx)
    try:
        if reader is not _xls:
            check_size(
                path, sum(p.file_size for p in zipfile.ZipFile(io.BytesIO(content)).filelist)
            )
        return {name: list(_filled(rows)) for name, rows in reader(content)}
    except InputError:
        raise
    except Exception:  # Each library has errors of its own for a file that is not its kind.
        raise InputError(
            f"{path} is not a workbook of the kind that its name says. Save it again as .xlsx, or "
            "rename it if it is text."
        ) from None


def _filled(rows: Sheet) -> Sheet:
    for number, row in rows:
        while row and not row[-1].strip():
            row.pop()
        if row:
            yield number, row


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _xlsx(content: bytes) -> Iterator[tuple[str, Sheet]]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        yield sheet.title, enumerate((list(map(_text, row)) for row in sheet.values), 1)


def _xls(content: bytes) -> Iterator[tuple[str, Sheet]]:
    import xlrd

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        return _text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)

    book = xlrd.open_workbook(file_contents=content, ragged_rows=True, logfile=io.StringIO())
    for sheet in book.sheets():
        yield sheet.name, enumerate((list(map(text, row)) for row in sheet.get_rows()), 1)


def _ods(content: bytes) -> Iterator[tuple[str, Sheet]]:
    document = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("content.xml"))
    for table in document.iter(f"{_TABLE}table"):
        yield table.get(f"{_TABLE}name", ""), _ods_rows(table)


def _ods_rows(table: ElementTree.Element) -> Sheet:
    number = 1
    for row in table.iter(f"{_TABLE}table-row"):
        cells: list[str] = []
        column = 0
        for cell in row:
            shown = "\n".join(map(_ods_text, cell.findall(f"{_TEXT}p")))
            repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if shown.strip() and column + repeats <= _LAST_COLUMN:
                cells += [""] * (column - len(cells)) + [
                    cell.get(f"{_OFFICE}value", shown)
                ] * repeats
            column += repeats
        end = number + int(row.get(f"{_TABLE}number-rows-repeated", 1))
        yield from (
            ((n, cells) for n in range(number, min(end, _LAST_ROW + 1)) if cells) if cells else ()
        )
        number = end


def _ods_text(element: ElementTree.Element) -> str:
    own = " " if element.tag == f"{_TEXT}s" else element.text or ""
    return own + "".join(_ods_text(child) + (child.tail or "") for child in element)
