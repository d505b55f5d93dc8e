"""What a run says at its end: the answer, its table, and what to look at."""

from textwrap import fill

import pandas as pd

from wugflow.evaluation.panels import ALL
from wugflow.evaluation.terminal import text_tables
from wugflow.layout import DETAILS
from wugflow.report.study import StudyResults
from wugflow.report.tables import INFORMED

_WIDTH = 100
_MOST_LANGUAGES = 6
"""Beyond that, the terminal gets the totals alone."""


def summary(study: StudyResults) -> str:
    answers = [f"{title}. {text}" for title, text in study.answers()]
    answers = answers or ["No responses were given, so no models were compared."]
    tables = text_tables(study.models, study.replicates)
    brief = study.leads_with_standings or len(study.languages) > _MOST_LANGUAGES
    each = [f"{result.title}. {result.verdict.text}" for result in study.results]
    blocks = [
        *map(_filled, answers[:_MOST_LANGUAGES]),
        "\n".join(_filled(f"Note: {caveat}") for caveat in study.caveats()),
        _standings(study) if brief and study.standings.verdict else tables,
        _looks(study),
        DETAILS,
        *(_filled(text) for text in each if text not in answers[:_MOST_LANGUAGES]),
        tables if brief and study.standings.verdict else "",
        "\n".join(f"{language.name}: {language.audit.line()}" for language in study.languages),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _filled(text: str, indent: str = "") -> str:
    return fill(
        text, _WIDTH, initial_indent=indent, subsequent_indent=2 * indent, break_on_hyphens=False
    )


def _standings(study: StudyResults) -> str:
    rows = study.tables["standings"]
    totals = rows["experiment"].isin(list(study.standings.sets))
    if rows.loc[~totals, "experiment"].nunique() > 2 * _MOST_LANGUAGES:
        rows = rows[totals]
    marks = rows["informed"].gt(0).map({True: INFORMED, False: " "})
    cells = rows["r_within"].map("{:z.2f}".format).where(rows["r_within"].notna(), "-") + marks
    wide = rows.assign(cell=cells).pivot(index="experiment", columns="model", values="cell")
    order = rows.loc[rows["experiment"] == ALL, "model"]
    wide = wide.reindex(pd.Index(rows["experiment"].unique()), columns=order).fillna("- ")
    legend = f"; {INFORMED} designed with some of these responses in view" * bool(
        rows["informed"].any()
    )
    return f"r_within (higher is better{legend})\n{wide.rename_axis(columns=None).to_string()}"


def _looks(study: StudyResults) -> str:
    found = [
        _filled(f"{language.name}: {looks}", "  ")
        for language in study.languages
        if (looks := language.audit.looks())
    ]
    more = len(found) - _MOST_LANGUAGES
    rest = [f"  and {more} more, in the report"] * (more > 0)
    return "\n".join(["Look at, in LANGUAGE/audit.tsv:", *found[:_MOST_LANGUAGES], *rest]) * bool(
        found
    )
