"""The models × languages tables that a run prints."""

import pandas as pd

from wugflow.evaluation.panels import PANEL, Panel, total_panels
from wugflow.evaluation.tables import EARNED
from wugflow.evaluation.wording import languages_left_out, model_caveats

_TITLES = {
    EARNED: "AIC (lower is better)",
    "pearson": "Pearson's r",
    "r_within": "r_within (higher is better)",
}
_REVERSED = "* Its scores run against the responses, so this is the AIC with its slope held at 0."


def text_tables(models: pd.DataFrame, replicates: pd.DataFrame) -> str:
    """For each measure, the statistics that its verdict rests on."""
    totals = {tuple(p.key.values())[1:]: p for p in total_panels(models, replicates)}
    blocks = []
    for key, own in models.groupby(PANEL[1:], sort=False):
        dataset, measure, _ = key
        for statistic in _statistics(own):
            title = f"{_TITLES[statistic]} for {measure} in {dataset}"
            blocks.append("\n".join([title, *_lines(own, statistic, totals.get(key))]))
    return "\n\n".join(blocks)


def _statistics(models: pd.DataFrame) -> list[str]:
    if models["kind"].iloc[0] != "rating":
        return ["r_within"]
    has_aic = models[EARNED].notna().groupby(models["language"]).any()
    shown = {
        EARNED: has_aic.any(),
        "pearson": not has_aic.all(),
        "r_within": models["classes"].max() > 1,
    }
    return [statistic for statistic in shown if shown[statistic]]


def _lines(models: pd.DataFrame, statistic: str, total: Panel | None) -> list[str]:
    def wide(values: pd.Series) -> pd.DataFrame:
        cells = models.assign(cell=values).pivot(index="model", columns="language", values="cell")
        return cells.loc[models["model"].unique(), models["language"].unique()]

    is_aic, notes = statistic == EARNED, []
    table = wide(models[statistic])
    intercept = models.groupby("language")["aic_intercept"].first()
    if total and (standing := total.standings[statistic]).languages:
        table["sum" if is_aic else "mean"] = pd.Series(standing.values, dtype=float)
        intercept["sum"] = intercept[standing.languages].sum()
        notes = [f"Note: {clause}." for clause in languages_left_out(total, [standing])]
        for name in standing.absent | standing.zeroed:
            notes += [f"Note: {clause}." for clause in model_caveats(total, standing, name)]
    if is_aic:
        table.loc["intercept only"] = 0.0
        table += intercept[table.columns]
    text = table.map(f"{{:.{1 if is_aic else 3}f}}".format).where(table.notna(), "-")
    if is_aic and models["aic_reversed"].any():
        is_reversed = wide(models["aic_reversed"]).reindex_like(text).eq(True)
        text, notes = (text + "*").where(is_reversed, text + " "), [_REVERSED, *notes]
    return [text.rename_axis(index=None, columns=None).to_string(), *notes]
