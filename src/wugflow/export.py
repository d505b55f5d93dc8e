"""Tables as text, for spreadsheets and for other programs."""

from pathlib import Path

import pandas as pd

from wugflow.atomic import write_text
from wugflow.errors import InputError
from wugflow.storage import write_parquet


def tsv(frame: pd.DataFrame, separator: str = "\t") -> str:
    """Text that a spreadsheet would run as a formula, as every pattern, gets a leading `'`.

    >>> tsv(pd.DataFrame({"fap2": ["+ d"], "aic": [-1.5]})).splitlines()
    ['fap2\\taic', "'+ d\\t-1.5"]
    """
    texts = [name for name in frame if pd.api.types.is_string_dtype(frame[name].dropna())]
    safe = frame.assign(**{name: _as_text(frame[name].astype("str")) for name in texts})
    header = _as_text(pd.Series(frame.columns, dtype="str")).tolist()
    return str(
        safe.to_csv(
            sep=separator, index=False, header=header, float_format="%.8g", lineterminator="\n"
        )
    )


def _as_text(column: pd.Series) -> pd.Series:
    """A negative number is no formula, and R must read it as a number."""
    is_number = column.str.fullmatch(r"[-+][0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?")
    return column.mask(column.str.match(r"\s*[-+=@]") & ~is_number, "'" + column)


def task_format(table: pd.DataFrame) -> str:
    """Rows with no header, for programs: the words stay exactly as they were written."""
    rows = zip(*(column.tolist() for _, column in table.items()), strict=True)
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def check_table_name(path: Path) -> None:
    if path.suffix.lower() not in (".parquet", ".tsv", ".csv"):
        raise InputError(f"{path}: end the name with .parquet, .tsv or .csv.")


def write_table(frame: pd.DataFrame, path: Path) -> None:
    check_table_name(path)
    if path.suffix.lower() == ".parquet":
        write_parquet(frame, path)
    else:
        write_text(tsv(frame, "," if path.suffix.lower() == ".csv" else "\t"), path)
