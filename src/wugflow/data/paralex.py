"""Paralex packages, read as pairs of a citation form and an inflected form."""

from collections import defaultdict

import pandas as pd
from rapidfuzz.distance import Indel

from wugflow.data.audit import Audit
from wugflow.data.files import paralex_forms
from wugflow.data.tables import Table, read_table
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import LexiconSource, Source

_NO_FORM = ["#DEF#", "#MISSING#", ""]


def read_paralex(source: LexiconSource, audit: Audit) -> list[Table]:
    tables = [
        read_table(Source(file=path, encoding=source.encoding), ["lexeme", "cell"])
        for path in paralex_forms(source.file)
    ]
    column = source.columns.get("form") or (
        "phon_form" if "phon_form" in tables[0] else "orth_form"
    )
    forms = pd.concat(
        [
            pd.DataFrame(
                {"lexeme": t.filled("lexeme"), "tag": t.filled("cell"), "form": t[column]}
            )[t.selected(source)]
            for t in tables
        ],
        keys=range(len(tables)),
    )
    audit.read("rows in the Paralex package", sum(len(t.grid) for t in tables), f"column {column}")
    defective = forms["form"].isin(_NO_FORM)
    audit.flag("defective cells left out", (forms["lexeme"] + " " + forms["tag"])[defective])
    forms = forms[~defective]

    coverage = forms.groupby("tag", sort=False)["lexeme"].nunique()
    cell = source.citation_cell or coverage.idxmax()
    if cell not in coverage:
        raise InputError(f"{source.file} has no cell {cell!r}. {suggest(cell, coverage.index)}")
    chosen = "" if source.citation_cell else ", which most lexemes have; set `citation_cell`"
    audit.read("lexemes with a citation form", coverage[cell], f"cell {cell}{chosen}")
    citations = defaultdict(list)
    for lexeme, form in forms.loc[forms["tag"] == cell, ["lexeme", "form"]].to_numpy().tolist():
        citations[lexeme].append(form)
    cited = forms["lexeme"].isin(list(citations))
    audit.flag(
        "forms left out for want of a citation form", forms.loc[~cited, "form"], f"no {cell}"
    )
    forms = forms[cited]
    rivals = forms.duplicated(["lexeme", "tag"], keep=False)
    audit.flag(
        "overabundant forms", forms.loc[rivals, "form"], "each has the nearest citation form"
    )
    forms["lemma"] = [
        min(citations[lexeme], key=lambda lemma: Indel.distance(lemma, form))
        for lexeme, form in forms[["lexeme", "form"]].to_numpy().tolist()
    ]
    roles = {"lemma": 0, "form": 1, "tag": 2}
    grids = forms[list(roles)].set_axis(range(3), axis=1).groupby(level=0)
    return [Table(tables[i].name, grid.droplevel(0), roles, [], []) for i, grid in grids]
