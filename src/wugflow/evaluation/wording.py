"""Words that the notes, the verdicts and the methods share."""

from collections.abc import Iterable

from wugflow.evaluation.panels import Panel, Standing
from wugflow.evaluation.tables import EARNED

NAMES = {EARNED: "AIC", "pearson": "Pearson's r", "r_within": "r_within"}


def listed(names: Iterable[str], last: str = "and") -> str:
    """
    >>> listed("abc"), listed("a")
    ('a, b and c', 'a')
    """
    *rest, final = names
    return f"{', '.join(rest)} {last} {final}" if rest else final


def agreeing(names: list[str], one: str, several: str) -> str:
    """
    >>> agreeing(["a", "b"], "has", "have")
    'a and b have'
    """
    return f"{listed(names)} {one if len(names) == 1 else several}"


def languages_left_out(panel: Panel, standings: Iterable[Standing]) -> list[str]:
    """What a total leaves out for every model, as clauses."""
    reasons: dict[str, list[str]] = {}
    for language, reason in panel.left_out.items():
        reasons.setdefault(reason, []).append(language)
    found = [f"the total leaves out {listed(names)} ({why})" for why, names in reasons.items()]
    return found + [
        f"the total {NAMES[s.statistic]} leaves out {listed(s.lacking)}, where no model has one"
        for s in standings
        if s.lacking and s.languages
    ]


def model_caveats(panel: Panel, standing: Standing, model: str) -> list[str]:
    """How a total treats a model that is absent, undefined or reversed somewhere, as clauses."""
    name = NAMES[standing.statistic]
    if model in standing.absent:
        return [f"{model} has no {name} in {listed(standing.absent[model])}, and so no total"]
    if model in standing.zeroed:
        where = listed(standing.zeroed[model])
        return [f"{model} has no {name} in {where}, which counts as 0"]
    rows = panel.models[panel.models["model"] == model]
    backwards = rows.loc[rows["aic_reversed"], "language"]
    if standing.statistic == EARNED and len(backwards) and standing.languages:
        return [
            f"{model} runs against the responses in {listed(backwards)}, and earns no AIC there"
        ]
    return []
