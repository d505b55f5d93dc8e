"""Tables across languages and across pairs of models."""

from itertools import combinations

import pandas as pd

from wugflow.evaluation.comparison import REVERSED, STATISTICS, interval, join_notes

ALL = "all"
PANEL = ["language", "dataset", "measure"]
"""What one comparison of models is made within."""


def is_reversed(models: pd.DataFrame) -> pd.Series:
    """The AIC rewards a slope of either sign, so such a model's gain must not pass for a fit."""
    return models["note"].astype("str").str.contains(REVERSED)


def totals(models: pd.DataFrame, resamples: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Summed AIC and mean correlation, for each model that has a result in every language."""
    across = ["dataset", "measure"]
    languages = models.groupby(across)["language"].transform("nunique")
    complete = models.groupby([*across, "model"])["language"].transform("nunique") == languages
    chosen = models[complete & (languages > 1)]
    draws = resamples.merge(chosen[[*PANEL, "model"]])

    def total(table: pd.DataFrame, keys: list[str], sums: list[str]) -> pd.DataFrame:
        groups = table.groupby([*across, "model", *keys], sort=False)
        found = groups[sums].sum(skipna=False).assign(pearson=groups["pearson"].mean(skipna=False))
        return found.reset_index().assign(language=ALL)

    draws = total(draws, ["resample"], ["delta_aic"])
    summed = total(chosen, [], ["n", "aic", "delta_aic", "aic_intercept"])
    backwards = is_reversed(chosen).groupby([chosen[key] for key in (*across, "model")], sort=False)
    summed["note"] = [f"in some language, {REVERSED}" if found else "" for found in backwards.any()]
    by_model = draws.groupby([*across, "model"], sort=False)
    for statistic in STATISTICS:
        ends = [interval(values) for _, values in by_model[statistic]]
        summed[f"{statistic}_low"] = [low for low, _ in ends]
        summed[f"{statistic}_high"] = [high for _, high in ends]
    return summed, draws


def differences(models: pd.DataFrame, resamples: pd.DataFrame) -> pd.DataFrame:
    """Each pair of models: the first minus the second, with a 95% interval."""
    rows = []
    panels = models.set_index("model").groupby(PANEL, sort=False)
    for panel, draws in resamples.groupby(PANEL, sort=False):
        found = panels.get_group(panel)
        backwards = is_reversed(found)
        wide = draws.pivot(index="resample", columns="model", values=list(STATISTICS))
        for first, second in combinations(found.index, 2):
            row = [*panel, first, second]
            for statistic in STATISTICS:
                row.append(found.at[first, statistic] - found.at[second, statistic])
                row += interval(wide[statistic, first] - wide[statistic, second])
            rows.append(
                [*row, join_notes(f"{m}: {REVERSED}" for m in (first, second) if backwards[m])]
            )
    ends = [f"{s}_{end}" for s in ("aic", "pearson") for end in ("difference", "low", "high")]
    return pd.DataFrame(rows, columns=[*PANEL, "model", "versus", *ends, "note"])


def class_table(classes: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r by measure and class, as in the paper's Table 3."""
    if classes.empty:
        return classes[["model"]]
    index = [key for key in ("language", "dataset") if classes[key].nunique() > 1] + ["model"]
    named = classes.assign(column=classes["measure"] + "_" + classes["class"])
    table = named.pivot(index=index, columns="column", values="pearson")
    order = named.drop_duplicates(index).set_index(index).index
    return table.loc[order, named["column"].unique()].reset_index().rename_axis(columns=None)


def aic_tables(models: pd.DataFrame) -> str:
    """The models × languages table for the terminal, for each measure."""
    blocks = []
    for (dataset, measure), found in models.groupby(["dataset", "measure"], sort=False):
        has_aic = found["aic"].notna().any()
        table = found.pivot(
            index="model", columns="language", values="aic" if has_aic else "pearson"
        )
        table = table.loc[found["model"].unique(), found["language"].unique()]
        if has_aic:
            table.loc["intercept only"] = found.groupby("language")["aic_intercept"].first()
        backwards = found.loc[is_reversed(found), "model"]
        table = table.rename(index={name: f"{name} (reversed)" for name in backwards})
        title = "AIC (lower is better)" if has_aic else "Pearson's r"
        digits = 1 if has_aic else 3
        text = table.rename_axis(index=None, columns=None).rename(
            columns={ALL: "sum" if has_aic else "mean"}
        )
        blocks.append(
            f"{title} for {measure} in {dataset}\n"
            + text.to_string(float_format=f"%.{digits}f".__mod__, na_rep="-")
        )
    return "\n\n".join(blocks)


def with_all(notes: dict[str, str]) -> dict[str, str]:
    return notes | {ALL: join_notes(dict.fromkeys(notes.values()))}


def with_notes(table: pd.DataFrame, notes: dict[str, str]) -> pd.DataFrame:
    """Put each language's caveat beside every figure that rests on it."""
    own = table["note"].fillna("") if "note" in table else [""] * len(table)
    caveats = with_all(notes)
    return table.assign(
        note=[join_notes([a, caveats[b]]) for a, b in zip(own, table["language"], strict=True)]
    )
