"""The one way in for every table: files, header, roles, recoding, filters, rivals."""

from pathlib import Path

from wugflow.data.audit import Audit
from wugflow.data.files import files_of, is_pattern, name_within
from wugflow.data.grid import read_grid
from wugflow.data.headers import Layout, named_columns, require, with_header, with_roles
from wugflow.data.reshaping import filtered, recoded, stacked, unfolded
from wugflow.data.table import Table, map_distinct
from wugflow.errors import InputError
from wugflow.settings.inputs import Source


def read_table(
    source: Source, layout: Layout, files: list[Path] | None = None, check: bool = True
) -> Table:
    """`files` stand in for the source's own. Without `check`, required roles may be missing."""
    several = source.frame is None and is_pattern(source.file)
    files = files or (files_of(source.file) if several else [source.file])
    name = str(files[0] if len(files) == 1 else source.file)
    table = stacked([_read_file(file, source, layout) for file in files], name)
    if table.grid.empty:
        raise InputError(
            f"{name} has a header and no rows. Fill it in, or remove it from the study."
        )
    table = with_roles(table, source, layout)
    if several and "participant" in table.roles and (table["participant"] == "").all():
        table = table.without("participant")
    if "participant" in layout.roles and "participant" not in table.roles.keys() | source.columns:
        table = _with_participants(table, source, several)
    if check:
        require(table, layout.required, layout)
    table = unfolded(filtered(recoded(table, source), source), named_columns(source, layout))
    for role in table.roles:
        table.refuse_errors(role)
    return table


def _read_file(path: Path, source: Source, layout: Layout) -> Table:
    grid, separator = read_grid(path, source)
    header = [""] * grid.shape[1]
    grid = grid.assign(file=str(path), line=grid.index).reset_index(drop=True)
    return with_header(Table(str(path), grid, header), source, layout, separator)


def _with_participants(table: Table, source: Source, several: bool) -> Table:
    """Where no column names them, each of several files is one person's, as is a wide row."""
    if not (several or source.wide):
        return table
    who = map_distinct(
        table.grid["file"], lambda f: name_within(source.file, Path(f)).rpartition(".")[0] or f
    )
    if source.wide:
        who = (who + " " if several else "") + "line " + table.grid["line"].astype("str")
    return table.with_role("participant", who)


def audit_table(table: Table, audit: Audit, kept: str = "") -> None:
    name = Path(table.name).name
    audit.flag("title lines skipped", table.titles, name)
    if table.filtered:
        audit.read("rows filtered out", table.filtered, name)
    audit.flag("columns not kept", table.dropped, name, every=True)
    audit.flag("columns not used", table.unused(), f"{name}{kept}", every=True)
