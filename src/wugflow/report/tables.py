"""Tables as a paper prints them, for both the page and LaTeX."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from wugflow.evaluation.mixed.fit import FITTED
from wugflow.evaluation.panels import ALL
from wugflow.evaluation.regression import PREDICTION
from wugflow.evaluation.tables import EARNED
from wugflow.evaluation.wording import listed
from wugflow.report.study import Result, StudyResults, measure_title

HIGHEST, LOWEST = 1, -1
_MOST_COLUMNS = 5
_WRITTEN = ("p", "slope", "slope_se")
INFORMED = "†"


class Cell(NamedTuple):
    text: str
    interval: str = ""
    best: bool = False


class Printed(NamedTuple):
    title: str
    heads: list[str]
    numeric: list[bool]
    rows: list[list[Cell]]
    notes: list[str]


class Column(NamedTuple):
    head: str
    name: str
    digits: int | None = None
    """After the point. None is for text, or for numbers that are written already."""
    best: int = 0
    ends: str = ""
    """What the names of its interval's columns start with."""


def printed(title: str, frame: pd.DataFrame, columns: Sequence[Column], *notes: str) -> Printed:
    """Without the columns that are empty."""
    shown = [c for c in columns if frame[c.name].dropna().ne("").any()]
    cells = [_cells(frame, column) for column in shown]
    legend = ["Brackets hold 95% intervals."] * any(c.interval for own in cells for c in own)
    legend += ["The best is in bold."] * any(c.best for own in cells for c in own)
    return Printed(
        title,
        [column.head for column in shown],
        [column.digits is not None or column.name in _WRITTEN for column in shown],
        [list(row) for row in zip(*cells, strict=True)],
        [*legend, *filter(None, notes)],
    )


def _cells(frame: pd.DataFrame, column: Column) -> list[Cell]:
    values = frame[column.name]
    if column.digits is None:
        return [Cell(text) for text in values.fillna("")]

    def written(numbers: pd.Series) -> list[str]:
        texts = ("" if pd.isna(n) else f"{n:z,.{column.digits}f}" for n in numbers)
        return [text.replace("-", "−") for text in texts]

    texts, intervals = written(values), [""] * len(values)
    if column.ends:
        ends = zip(*(written(frame[column.ends + end]) for end in ("_low", "_high")), strict=True)
        intervals = [f"[{low}, {high}]" if low else "" for low, high in ends]
    # What rounds to the same figure is as good.
    rounded = (values.astype(float) * column.best).round(column.digits)
    best = (rounded == rounded.max()) & (bool(column.best) and values.count() > 1)
    return list(map(Cell, [text or "–" for text in texts], intervals, best))


def sentence(note: str) -> str:
    return f"{note[:1].upper()}{note[1:]}." if note else ""


def _row_notes(frame: pd.DataFrame) -> list[str]:
    """Each note once, with the models that it is about unless it is about all."""
    clauses = frame.set_index("model")["note"].str.split("; ").explode()
    about = clauses[clauses != ""].reset_index().groupby("note", sort=False)["model"].agg(list)
    return [
        f"Note: {clause}."
        if len(models) == len(frame) or clause.startswith(f"{models[0]} ")
        else f"{listed(models)}: {clause}."
        for clause, models in about.items()
    ]


def _marked(frame: pd.DataFrame, result: Result) -> tuple[pd.DataFrame, str]:
    informed = frame["model"].isin(result.informed)
    note = f"{INFORMED} Designed with these responses, or some of them, in view."
    note = note if result.key[0] == ALL else note.replace(", or some of them,", "")
    marked = frame.assign(model=frame["model"].mask(informed, frame["model"] + INFORMED))
    return marked, note * bool(informed.any())


def figures_of(study: StudyResults, result: Result) -> pd.DataFrame:
    return result.rows(study.totals if result.key[0] == ALL else study.models)


def fit(study: StudyResults, result: Result) -> Printed:
    rows = figures_of(study, result)
    statistic = result.verdict.findings[0].statistic
    rows = rows.sort_values(statistic, ascending=statistic == EARNED, kind="stable")
    notes = _row_notes(rows)
    if rows["aic_reversed"].any():
        notes.append("A model that runs against the responses has its slope held at 0.")
    rows, informed = _marked(rows.assign(aic=rows["aic_intercept"] + rows[EARNED]), result)
    summed, mean = ("Summed ", "Mean ") if result.key[0] == ALL else ("", "")
    columns = [
        Column("Model", "model"),
        Column(f"{summed}AIC", "aic", 1, LOWEST),
        Column("ΔAIC", EARNED, 1, LOWEST, EARNED),
        Column(f"{mean}Pearson's r", "pearson", 2, HIGHEST, "pearson"),
        Column(f"{mean}r within classes", "r_within", 2, HIGHEST, "r_within"),
    ]
    ceilings = [
        f"{rows[name].max():.2f} for {what}"
        for name, what in (("ceiling", "Pearson's r"), ("ceiling_within", "r within classes"))
        if rows[name].notna().any()
    ]
    size = f"{rows['n'].max():,} forms of {rows['lemmas'].max():,} lemmas."
    ceiling = f"The noise ceiling is {listed(ceilings)}." if ceilings else ""
    return printed(
        result.title, rows, columns, size, ceiling, informed, *notes, sentence(result.note)
    )


def ranks(study: StudyResults, result: Result) -> Printed:
    columns = [
        Column("Model", "model"),
        Column("Spearman's ρ", "spearman", 2, HIGHEST),
        Column("ρ among a lemma's forms", "lemma_spearman", 2, HIGHEST),
        Column("SD of the AIC over seeds", "aic_seed_sd", 1),
    ]
    return printed(f"{result.title}. Rank correlations", result.rows(study.models), columns)


def differences(study: StudyResults, result: Result) -> Printed:
    rows = result.rows(study.tables["differences"])
    columns = [Column("Model", "model"), Column("Minus", "versus")]
    columns += [
        Column(head, f"{name}_difference", digits, ends=name)
        for head, name, digits in (
            ("AIC", "aic", 1),
            ("Pearson's r", "pearson", 2),
            ("r within classes", "r_within", 2),
        )
    ]
    clauses = rows["note"].str.split("; ").explode()
    notes = [f"Note: {clause}." for clause in clauses.unique() if clause]
    return printed(f"{result.title}. Differences between models", rows, columns, *notes)


def classes(study: StudyResults, result: Result) -> Iterator[Printed]:
    rows = result.rows(study.tables["classes"])
    heads = rows["class"] + " (" + rows["n"].astype("str") + ")"
    title = f"{result.title}. Pearson's r in each class (number of forms)"
    return by_model(title, rows.assign(head=heads), "pearson", sentence(result.note))


def by_model(title: str, rows: pd.DataFrame, values: str, *notes: str) -> Iterator[Printed]:
    """A column for each `head`, in as many tables as fit a page."""
    rows = rows[rows.groupby("head")[values].transform("count") > 0]
    wide = rows.pivot(index="model", columns="head", values=values)
    wide = wide.loc[rows["model"].unique(), rows["head"].unique()]
    heads, numbered = list(wide), wide.set_axis(map(str, range(wide.shape[1])), axis=1)
    for start in range(0, len(heads), _MOST_COLUMNS):
        own = list(enumerate(heads))[start : start + _MOST_COLUMNS]
        columns = [Column("Model", "model"), *(Column(h, str(i), 2, HIGHEST) for i, h in own)]
        yield printed(title, numbered.reset_index(), columns, *notes)


def _p_values(rows: pd.DataFrame) -> pd.Series:
    return rows["p"].map(lambda p: "" if pd.isna(p) else "< 0.001" if p < 0.001 else f"{p:.3f}")


def _failures(rows: pd.DataFrame) -> pd.Series:
    return rows["status"].mask(rows["status"] == FITTED, "")


def regressions(study: StudyResults, result: Result) -> Iterator[Printed]:
    for family, rows in result.rows(study.tables["regressions"]).groupby("family", sort=False):
        columns = [
            Column("Model", "model"),
            Column("Log likelihood", "loglik", 1),
            Column("AIC", "aic", 1),
            Column("Slope", "slope"),
            Column("SE", "slope_se"),
            Column("p", "p"),
            Column("No fit", "status"),
        ]
        formula = max(rows["formula"].fillna(""), key=len)
        # Scores come in any unit, and so do their slopes.
        slopes = rows[["slope", "slope_se"]].map("{:.3g}".format, na_action="ignore").astype("str")
        rows = rows.assign(
            p=_p_values(rows), status=_failures(rows), **slopes.replace("^-", "−", regex=True)
        )
        notes = [formula and f"Formula: {formula}."]
        if f"{PREDICTION}:" in formula:
            rows = rows.assign(slope="", slope_se="")
            notes.append(
                "With an interaction there is no one slope; regressions.tsv has the coefficients. "
                "p is for all the prediction's terms together."
            )
        title = f"{result.title}. The {family} regression"
        yield printed(title, rows, columns, *notes, sentence(result.note))


def additions(study: StudyResults, result: Result) -> Printed:
    rows = result.rows(study.tables["additions"])
    columns = [
        Column("Model", "model"),
        Column("Added to", "given"),
        Column("Likelihood ratio", "likelihood_ratio", 1),
        Column("p", "p"),
        Column("Adds", "adds"),
        Column("No test", "status"),
    ]
    adds = rows["adds"].map({True: "yes", False: "not shown"}).where(rows["p"].notna(), "")
    rows = rows.assign(p=_p_values(rows), adds=adds, status=_failures(rows))
    note = "A model adds if p < 0.05 and its slope is positive."
    title = f"{result.title}. Does one model add to another?"
    return printed(title, rows, columns, note, sentence(result.note))


def tuning(study: StudyResults, result: Result) -> Printed:
    columns = [Column("Model", "model"), Column("Fold", "fold", 0), Column("Lemmas", "lemmas", 0)]
    columns.append(Column("Settings that the other lemmas chose", "settings"))
    rows = result.rows(study.tables["tuning"])
    return printed(f"{result.title}. Tuning", rows, columns, sentence(result.note))


def standings(study: StudyResults) -> Iterator[Printed]:
    """Each total, with its experiments named if they are not all."""
    for name, experiments in study.standings.sets.items():
        rows = study.standings.table.query("experiment == @name").dropna(subset="r_within")
        columns = [
            Column("Model", "model"),
            Column("Mean r within classes", "r_within", 2, HIGHEST, "r_within"),
            Column("Difference from the best", "difference", 2, ends="difference"),
            Column("Experiments that informed it", "informed", 0),
        ]
        which = "" if name == ALL else f"They are {listed(experiments)}."
        notes = [which, *_row_notes(rows), *study.caveats()]
        rows = rows.assign(
            informed=rows["informed"].where(rows["informed"].sum() > 0 * rows["informed"])
        )
        rows.loc[rows["model"] == rows["leader"], ["difference_low", "difference_high"]] = None
        yield printed(f"The mean over {len(experiments)} experiments", rows, columns, *notes)


def experiments(study: StudyResults) -> Iterator[Printed]:
    """`r_within` with a row for each experiment, in as many tables as fit a page."""
    rows = study.standings.table
    rows = rows[~rows["experiment"].isin(list(study.standings.sets))]
    best = rows["r_within"].round(2).groupby(rows["experiment"]).transform("max")
    cells = {
        (row.experiment, row.model): Cell(cell.text + INFORMED * row.informed, best=top)
        for row, cell, top in zip(
            rows.itertuples(),
            _cells(rows, Column("", "r_within", 2)),
            rows["r_within"].round(2) == best,
            strict=True,
        )
    }
    notes = ["The best in each row is in bold."]
    notes += [f"{INFORMED} Designed with these responses in view."] * bool(rows["informed"].any())
    notes += study.noted()
    models = list(rows["model"].unique())
    for start in range(0, len(models), _MOST_COLUMNS + 1):
        own = models[start : start + _MOST_COLUMNS + 1]
        body = [
            [Cell(name), *(cells.get((name, model), Cell("–")) for model in own)]
            for name in rows["experiment"].unique()
        ]
        yield Printed(
            "r within classes", ["Experiment", *own], [False, *[True] * len(own)], body, notes
        )


def measures_by_class(study: StudyResults) -> Iterator[Printed]:
    """As in the paper's Table 3."""
    for (language, dataset), rows in study.tables["classes"].groupby(
        ["language", "dataset"], sort=False
    ):
        heads = [
            measure_title(dataset, m) + f": {c}" for m, c in rows[["measure", "class"]].to_numpy()
        ]
        title = f"{study.titles[language]}. Pearson's r in each class"
        yield from by_model(
            title, rows.assign(head=heads), "pearson", sentence(study.notes[language])
        )


def accuracy(study: StudyResults, language: str) -> Printed:
    rows = study.tables["accuracy"].query("language == @language")
    columns = [
        Column("Model", "model"),
        Column("First form right (%)", "accuracy", 1, HIGHEST),
        Column("Words", "accuracy_n", 0),
    ]
    title = f"{study.titles[language]}. Accuracy on held-out real words"
    rows = rows.assign(accuracy=100 * rows["accuracy"])
    return printed(title, rows, columns, sentence(study.notes[language]))


def datasets(study: StudyResults) -> Printed:
    columns = [
        Column("Language", "language"),
        Column("Entries", "entries", 0),
        Column("Segments", "phonemes", 0),
        Column("Tags", "tags", 0),
        Column("Syncretism (%)", "syncretism", 1),
        Column("Note", "note"),
    ]
    return printed("The lexicons", study.titled(study.tables["datasets"]), columns)
