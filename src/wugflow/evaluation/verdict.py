"""Which model is best, and how sure that is: as facts, and in words that say only those."""

from dataclasses import dataclass
from enum import StrEnum

import pandas as pd

from wugflow.evaluation.intervals import LEVEL, MIN_LEMMAS
from wugflow.evaluation.panels import PANEL, Panel, Standing, panels
from wugflow.evaluation.tables import EARNED
from wugflow.evaluation.wording import NAMES, agreeing, languages_left_out, listed, model_caveats

_UNDEFINED = {
    EARNED: "the regression with {} could not be fitted",
    "pearson": "{} makes the same prediction for every form",
    "r_within": "{} predicts no differences within classes",
}


class Outcome(StrEnum):
    NO_STATISTIC = "no statistic"
    TOO_FEW = "too few lemmas"
    NO_GAIN = "no model gains"
    ALONE = "only one model"
    CLOSE = "close"
    CLEAR = "clear"


@dataclass(frozen=True)
class Finding:
    """The answer to one question, by one statistic."""

    statistic: str
    outcome: Outcome
    ranking: tuple[str, ...]
    """The models that have the statistic, best first."""
    leader: str | None = None
    ahead_of: tuple[str, ...] = ()
    level_with: tuple[str, ...] = ()
    """The models whose difference from the leader has an interval that includes 0."""
    beats_nothing: bool = False
    """Whether the leader's own interval excludes 0."""


@dataclass(frozen=True)
class Verdict:
    language: str
    dataset: str
    measure: str
    kind: str
    findings: tuple[Finding, ...]
    """For ratings, overall and then within classes. Otherwise only within classes."""
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def verdicts(
    models: pd.DataFrame, replicates: pd.DataFrame, additions: pd.DataFrame | None = None
) -> list[Verdict]:
    """For each language and measure, and then each total, from the stacked tables."""
    tests = {} if additions is None else dict(list(additions.groupby(PANEL[:-1])))
    found = []
    for panel in panels(models, replicates):
        standings = [panel.standings[statistic] for statistic in _statistics(panel)]
        findings = tuple(map(_finding, standings))
        sentences = []
        for standing, finding in zip(standings, findings, strict=True):
            sentences += [_answer(panel, standing, finding), *_caveats(panel, standing)]
        sentences += [f"T{clause[1:]}." for clause in languages_left_out(panel, standings)]
        if (own := tests.get(tuple(panel.key.values())[:-1])) is not None:
            sentences += _additions(own)
        unique = tuple(dict.fromkeys(sentences))
        found.append(Verdict(**panel.key, findings=findings, sentences=unique))
    return found


def _statistics(panel: Panel) -> list[str]:
    if panel.key["kind"] != "rating":
        return ["r_within"]
    overall = EARNED if panel.standings[EARNED].languages else "pearson"
    # With one class, r_within is Pearson's r, and cannot tell the two questions apart.
    return [overall, "r_within"] if panel.models["classes"].max() > 1 else [overall]


def _finding(standing: Standing) -> Finding:
    statistic, ranking = standing.statistic, tuple(standing.ranking())
    if not ranking:
        return Finding(statistic, Outcome.NO_STATISTIC, ranking)
    if not standing.has_intervals:
        return Finding(statistic, Outcome.TOO_FEW, ranking)
    leader, *others = ranking
    if standing.merit(standing.values[leader]) <= 0:
        return Finding(statistic, Outcome.NO_GAIN, ranking)
    ahead = tuple(
        name for name in others if min(map(standing.merit, standing.difference(leader, name))) > 0
    )
    level = tuple(name for name in others if name not in ahead)
    outcome = Outcome.CLOSE if level else Outcome.CLEAR if ahead else Outcome.ALONE
    beats_nothing = bool(min(map(standing.merit, standing.of(leader))) > 0)
    return Finding(statistic, outcome, ranking, leader, ahead, level, beats_nothing)


def _answer(panel: Panel, standing: Standing, finding: Finding) -> str:
    is_aic, name = finding.statistic == EARNED, NAMES[finding.statistic]
    if panel.is_total:
        name = f"{'summed' if is_aic else 'mean'} {name}"
    question = "Within classes" if finding.statistic == "r_within" else "Overall"
    ranked = " that can be ranked" if standing.absent else ""
    if finding.outcome == Outcome.NO_STATISTIC:
        return f"No verdict by {name}: no model has one."
    if finding.outcome == Outcome.TOO_FEW:
        return f"No verdict: {_too_few(panel)}, and a 95% interval needs {MIN_LEMMAS}."
    if not (leader := finding.leader):
        gain = f"earns a lower {name} than no model" if is_aic else f"has a positive {name}"
        return f"{question}, none of the models{ranked} {gain}."

    value, low, high = (f"{v:.{1 if is_aic else 2}f}" for v in standing.of(leader))
    figure = f"({name.replace('AIC', 'ΔAIC')} {value}, 95% interval {low} to {high})"
    tied = [other for other in finding.level_with if not standing.difference(leader, other).value]
    close = [other for other in finding.level_with if other not in tied]
    among = f" of the models{ranked}" if ranked else ""
    if finding.outcome == Outcome.ALONE:
        text = f"{leader} is the only model{ranked} {figure}"
    elif tied:
        text = f"{leader} ties with {listed(tied)} for the best fit{among} {figure}"
    else:
        text = f"{leader} fits best{among} {figure}"
    if close:
        text += f", but these lemmas do not tell it apart from {listed(close, 'or')}"
    elif finding.outcome == Outcome.CLEAR:
        others = "each of the rest" if ranked else "every other model"
        text += f", and its lead over {others} holds at the 95% level"
    doubt = " Its own interval includes 0, so it may be no better than no model."
    return f"{question}, {text}." + ("" if finding.beats_nothing else doubt)


def _too_few(panel: Panel) -> str:
    lemmas = panel.models.groupby("language", sort=False)["lemmas"].first()
    if not panel.is_total:
        return "there is 1 lemma" if lemmas.iloc[0] == 1 else f"there are {lemmas.iloc[0]} lemmas"
    return agreeing(list(lemmas.index[lemmas < MIN_LEMMAS]), "has", "have") + " too few lemmas"


def _caveats(panel: Panel, standing: Standing) -> list[str]:
    """Who is not ranked, or earns nothing."""
    if panel.is_total:
        names = panel.models["model"].unique()
        return [f"{clause}." for name in names for clause in model_caveats(panel, standing, name)]
    found, name = [], NAMES[standing.statistic]
    if absent := list(standing.absent):
        why = _UNDEFINED[standing.statistic].format("it" if len(absent) == 1 else "each")
        found.append(f"{agreeing(absent, 'has', 'have')} no {name}: {why}.")
    rows = panel.models
    is_aic = standing.statistic == EARNED
    against = rows["aic_reversed"] if is_aic else rows[standing.statistic] < 0
    if names := list(rows.loc[against, "model"]):
        if is_aic:
            earns = "earns" if len(names) == 1 else "earn"
            text = f"{agreeing(names, 'runs', 'run')} against the responses, and {earns} no AIC."
        else:
            text = f"{agreeing(names, 'has', 'have')} a negative {name}."
        found.append(text)
    return found


def _additions(tests: pd.DataFrame) -> list[str]:
    leader, tests = tests["leader"].iloc[0], tests.dropna(subset="p")
    if tests.empty:
        return []
    clauses = []
    of_leader, to_leader = (tests[tests[column] == leader] for column in ("model", "given"))
    if len(of_leader):
        gains, rest = (list(of_leader.loc[of_leader["adds"] == v, "given"]) for v in (True, False))
        parts = [f"adds to {listed(gains)}"] if gains else []
        parts += [f"is not shown to add to {listed(rest, 'or')}"] if rest else []
        clauses.append(f"{leader} {', but '.join(parts)}")
    gains, rest = (list(to_leader.loc[to_leader["adds"] == v, "model"]) for v in (True, False))
    if gains:
        clauses.append(f"{agreeing(gains, 'adds', 'add')} to {leader}")
    if rest:
        clauses.append(f"{agreeing(rest, 'is', 'are')} not shown to add to {leader}")
    family = tests["family"].iloc[0]
    return [f"In the {family} regression, at p < {LEVEL:g}, {'; '.join(clauses)}."]
