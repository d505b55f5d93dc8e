"""Which figures a result has, by their files."""

from pathlib import Path

import pandas as pd

from wugflow.evaluation.panels import ALL
from wugflow.layout import figure_of
from wugflow.report.figures import charts
from wugflow.report.figures.drawing import Figure
from wugflow.report.results import LanguageResults
from wugflow.report.study import Result, StudyResults
from wugflow.report.tables import INFORMED, figures_of, sentence


def of_language(study: StudyResults, language: LanguageResults) -> dict[Path, Figure]:
    found: dict[Path, Figure] = {}
    for result in study.results:
        found |= _rankings(study, result)
        for name, items in result.items(language).groupby("model", sort=False):
            title, caption = f"{result.title} against {name}", sentence(result.note)
            found[figure_of(*result.key, name)] = charts.scatter(
                items, result.verdict.kind, title, caption
            )
    for name in language.models:
        if (path := language.folder.model(name) / "training.tsv").exists():
            title = f"{study.titles[language.name]}: training of {name}"
            found[figure_of(language.name, name, "training")] = charts.training_curve(
                pd.read_table(path), title
            )
    return found


def of_totals(study: StudyResults) -> dict[Path, Figure]:
    found = {figure_of("standings"): _standings(study)} if study.standings.verdict else {}
    for result in study.results:
        if result.key[0] == ALL:
            found |= _rankings(study, result)
    return found


def _rankings(study: StudyResults, result: Result) -> dict[Path, Figure]:
    models = figures_of(study, result)
    informed = models["model"].isin(result.informed)
    models = models.assign(model=models["model"].mask(informed, models["model"] + INFORMED))
    which = "some of these" if result.key[0] == ALL else "these"
    caption = f"{INFORMED} Designed with {which} responses in view. " * bool(informed.any())
    return {
        path: charts.ranking(models, statistic, result.title, caption + sentence(result.note))
        for path, statistic in result.rankings().items()
    }


def _standings(study: StudyResults) -> Figure:
    table, sets = study.standings.table, study.standings.sets
    names = {name: f"Mean of {len(own)}{name.removeprefix(ALL)}" for name, own in sets.items()}
    order = dict.fromkeys([*table.loc[table["experiment"] == ALL, "model"], *table["model"]])
    rounded = table["r_within"].round(2)
    table = table.assign(
        experiment=table["experiment"].replace(names),
        best=rounded == rounded.groupby(table["experiment"]).transform("max"),
        mark=table["informed"].gt(0).map({True: INFORMED, False: ""}),
    )
    caption = ["Higher is better, and the best in each row is in bold."]
    if table["informed"].any():
        caption.append(f"{INFORMED} Designed with some or all of the row's responses in view.")
    if table["r_within"].isna().any():
        caption.append("A dash: the model has no such figure.")
    title = "How well each model knows which words take which change: r within classes"
    return charts.standings(table, list(order), title, " ".join([*caption, *study.noted()]))
