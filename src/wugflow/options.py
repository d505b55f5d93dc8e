"""What the commands share: options, and how results are shown. It imports nothing heavy."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Option

from wugflow.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

N = TypeVar("N", int, float)

Results = Annotated[Path, Option(help="The results folder of a run.")]
Language = Annotated[str | None, Option(help="Needed if the results have several.")]
Tag = Annotated[str | None, Option(help="The cell; needed if the lexicon has several.")]
Models = Annotated[str | None, Option("--models", "--model", help="Names, separated by commas.")]
Table = Annotated[Path | None, Option("--output", "-o", help="A .tsv, .csv or .parquet file.")]
Text = Annotated[Path | None, Option("--output", "-o", help="A file, in place of the terminal.")]
Columns = Annotated[
    list[str] | None,
    Option("--column", help="ROLE=HEADER, as in lemma=verb. Repeat a role for rivals."),
]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook.")]
Encoding = Annotated[str, Option(help="Of a text file.")]
Code = Annotated[list[str] | None, Option(help="A model of your own, as in my_models.py:KNN.")]
Known = Annotated[list[str] | None, Option(help="PROPERTY=VALUE, or TAG=FORM for `predict_from`.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
PerList = Annotated[int | None, Option(min=1, help="The most lemmas that one person sees.")]
AllForms = Annotated[bool, Option("--all-forms", help="People rate every rival, not just one.")]


def numbers(text: str | None, kind: type[N], option: str) -> list[N]:
    try:
        return [kind(part) for part in text.split(",")] if text else []
    except ValueError:
        whole = "whole " * (kind is int)
        raise InputError(f"{option} takes {whole}numbers between commas, not {text!r}.") from None


def _pair(setting: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise InputError(f"Write {setting!r} as NAME=VALUE.")
    return name, value


def pairs(settings: list[str] | None) -> dict[str, Any]:
    return dict(map(_pair, settings or []))


def lists(settings: list[str] | None) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, value in map(_pair, settings or []):
        found.setdefault(name, []).append(value)
    return found


def guard(
    output: Path | None, *inputs: Path | None, results: Path | None = None, studied: bool = False
) -> None:
    """Refuse an output that is one of the command's inputs or, if `studied`, of its results."""
    if output and output.exists():
        from wugflow.data.files import files_of
        from wugflow.reruns.guard import opened_files, refuse_inputs, was_read

        files = [file for path in inputs if path for file in files_of(path)]
        files += [output] if results and studied and was_read(output, results) else []
        refuse_inputs([output], files + (opened_files(results) if results else []), "Change -o.")


def show(table: "pd.DataFrame", output: Path | None) -> None:
    from wugflow.export import write_table

    if output:
        write_table(table, output)
    else:
        print(table.to_string(index=False, float_format="{:.5g}".format, na_rep="-"))


def write_rows(rows: "pd.DataFrame", output: Path | None, header: bool = False) -> None:
    from wugflow.atomic import write_text
    from wugflow.export import task_format

    text = ("\t".join(rows) + "\n") * header + task_format(rows)
    if output:
        write_text(text, output)
    else:
        print(text, end="")
