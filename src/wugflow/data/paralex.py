"""Paralex packages, read as pairs of a citation form and an inflected form."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wugflow.data.audit import Audit
from wugflow.data.headers import Layout
from wugflow.data.known_forms import nearest_forms
from wugflow.data.reading import audit_table, read_table
from wugflow.data.table import Table
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import LexiconSource, Source

Package = dict[str, list[Path]]
_DEFECTIVE, _MISSING = "#DEF#", "#MISSING#"
_NO_FORM = [_DEFECTIVE, _MISSING, ""]
_OWN = {"lexeme": "lexeme", "tag": "cell"}


def read_paralex(
    package: Package, source: LexiconSource, properties: Sequence[str], audit: Audit
) -> Table:
    """Two roles are mere marks: `cited`, as its lemmas are citation forms, and `segmented` if
    its forms are the standard's `phon_form`."""
    columns = {role: name for role, name in source.columns.items() if role not in properties}
    stated = source.model_copy(update={"columns": _OWN | columns})
    table = read_table(stated, Layout(list(_OWN), ["form", "count"]), package["forms"])
    sounded = "phon_form" in table and not table["phon_form"].isin(_NO_FORM).all()
    if not source.columns.get("form"):
        form = table.headed("phon_form" if sounded else "orth_form")
        table = replace(table, roles=table.roles | {"form": form})
    column = table.header[table.roles["form"]]
    audit.read("rows in the Paralex package", len(table) + table.filtered, f"column {column}")
    lexemes = _side_table(package, "lexemes", "lexeme_id", source)
    for name in properties:
        header = str(source.columns.get(name) or name)
        own = header in table or header not in lexemes
        values = table[header] if own else _looked_up(table, lexemes[header])
        table = table.with_role(name, values)
    read = ("form_id", "analysis_tag", "defectiveness_tag", "orth_form", *properties)
    used = {table.headed(name) for name in read if name.lower() in map(str.lower, table.header)}
    audit_table(replace(table, used=table.used | used), audit)

    table = _with_counts(_attested(table, lexemes, audit), package, lexemes, source, audit)
    _refuse_rival_analyses(table, lexemes)
    cell = _citation_cell(table, package, lexemes, source, audit)
    forms = pd.DataFrame({role: table[role] for role in ("lexeme", "tag", "form")})
    lemmas = nearest_forms(forms, forms[forms["tag"] == cell], "form")
    audit.flag(
        "forms left out for want of a citation form", forms["form"][lemmas.isna()], f"no {cell}"
    )
    rivals = forms.duplicated(["lexeme", "tag"], keep=False) & lemmas.notna()
    audit.flag("overabundant forms", forms["form"][rivals], "each has the nearest citation form")
    table = table.with_role("lemma", lemmas).where(lemmas.notna())
    table = replace(table, roles=table.roles | {"cited": table.roles["lemma"]})
    if "orth_form" in table and column != "orth_form":
        table = table.with_role("spelled_form", table["orth_form"].replace(_NO_FORM, ""))
    return table.with_role("segmented", "yes") if column.endswith("phon_form") else table


def _side_table(package: Package, name: str, key: str, source: Source) -> pd.DataFrame:
    """Another table of the package, by its ids; empty if there is none."""
    if name not in package:
        return pd.DataFrame()
    plain = Source(file=package[name][0], encoding=source.encoding)
    table = read_table(plain, Layout([key]), package[name])
    columns = {header: table.grid[i] for i, header in enumerate(table.header)}
    # Early versions of the standard headed a frequency `value`.
    if amount := next(
        (h for h in ("frequency", "value")[: 1 + (name == "frequencies")] if h in columns), None
    ):
        columns["frequency"] = table.amounts(amount)
    elif name == "frequencies":
        raise InputError(f"{table.name} has no column `frequency`. Head its numbers so.")
    return pd.DataFrame(columns).set_axis(table[key])


def _looked_up(table: Table, values: pd.Series, role: str = "lexeme") -> pd.Series:
    return table[role].map(values[~values.index.duplicated()])


def _tagged(table: Table, lexemes: pd.DataFrame, column: str) -> pd.Series:
    """A tag of each form, or else of its lexeme."""
    tags = table[column] if column in table else pd.Series("", table.grid.index, dtype="str")
    if column in lexemes:
        return tags.mask(tags == "", _looked_up(table, lexemes[column]).fillna(""))
    return tags


def _attested(table: Table, lexemes: pd.DataFrame, audit: Audit) -> Table:
    names = table.filled("lexeme") + " " + table.filled("tag")
    # A lexeme's own tag says only that some of its cells are defective.
    defective = (table["form"] == _DEFECTIVE) | (
        _tagged(table, lexemes[[]], "defectiveness_tag") != ""
    )
    missing = table["form"].isin([_MISSING, ""]) & ~defective
    audit.flag("defective cells left out", names[defective])
    audit.flag("forms left out for want of a transcription", names[missing])
    if (defective | missing).all():
        raise InputError(f"{table.name} has no forms in that column. Choose one under `columns`.")
    return table.where(~defective & ~missing)


def _refuse_rival_analyses(table: Table, lexemes: pd.DataFrame) -> None:
    """Two transcriptions of one form are not two variants."""
    tags = _tagged(table, lexemes, "analysis_tag")
    kinds = tags[tags != ""].groupby([table["lexeme"], table["tag"]]).transform("nunique")
    if (kinds > 1).any():
        shared = [set(tag.split("|")) for tag in tags[kinds.index[kinds > 1]].unique()]
        if not set.intersection(*shared):
            names = sorted(tags[kinds.index[kinds > 1]].unique())
            table.fail(
                int((kinds > 1).idxmax()),
                f"this form has several analyses ({', '.join(names)}). Choose one, as in "
                f"`drop: {{analysis_tag: [{', '.join(names[1:])}]}}`.",
            )


def _with_counts(
    table: Table, package: Package, lexemes: pd.DataFrame, source: Source, audit: Audit
) -> Table:
    """From the forms' own column, or else from the finest level that another table has."""
    if "count" in source.columns or ("count" in table.roles and (table["count"] != "").any()):
        return table
    listed = _side_table(package, "frequencies", "freq_id", source).replace("", None)
    if "frequency" in lexemes:
        own = pd.DataFrame({"lexeme": lexemes.index, "frequency": lexemes["frequency"].to_numpy()})
        listed = listed if "frequency" in listed else own
    listed = listed.reindex(columns=["form", "lexeme", "cell", "frequency"])
    forms = pd.DataFrame({"form": "", "lexeme": table["lexeme"], "cell": table["tag"]})
    if "form_id" in table:
        forms["form"] = table["form_id"]
    for keys in (["form"], ["lexeme", "cell"], ["lexeme"]):
        rows = listed.dropna(subset=[*keys, "frequency"])
        if len(rows):
            totals = rows.groupby(keys)["frequency"].sum()
            counts = forms.join(totals, on=keys)["frequency"]
            if keys != ["form"]:
                counts /= forms.groupby(["lexeme", "cell"])["cell"].transform("size")
            audit.read("frequencies", len(rows), f"by {' and '.join(keys)}, summed over sources")
            return table.with_amounts("count", counts)
    return table.without("count")


def _citation_cell(
    table: Table, package: Package, lexemes: pd.DataFrame, source: LexiconSource, audit: Audit
) -> str:
    """The cell that most lexemes have. Of several, the one that most often names them."""
    coverage = table["lexeme"].groupby(table["tag"]).nunique()
    if cell := source.citation_cell:
        if cell not in coverage:
            raise InputError(f"{source.file} has no cell {cell!r}. {suggest(cell, coverage.index)}")
        audit.read("lexemes with a citation form", coverage[cell], f"cell {cell}")
        return cell
    labels = _looked_up(table, lexemes["label"]) if "label" in lexemes else table["lexeme"]
    spelt = table["orth_form"] if "orth_form" in table else table["form"].str.replace(" ", "")
    naming = (
        (spelt.str.lower() == labels.fillna("").astype("str").str.lower())
        .groupby(table["tag"])
        .sum()
    )
    listed = {c: i for i, c in enumerate(_side_table(package, "cells", "cell_id", source).index)}
    cell = min(coverage.index, key=lambda c: (-coverage[c], -naming[c], listed.get(c, 0), c))
    chosen = f"cell {cell}, which most lexemes have; set `citation_cell`"
    audit.read("lexemes with a citation form", coverage[cell], chosen)
    return str(cell)
