"""How often an experiment of each size would tell two models apart."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from wugflow.api import Place, TableLike
from wugflow.errors import InputError, suggest
from wugflow.evaluation.comparison import compare
from wugflow.evaluation.intervals import MIN_LEMMAS
from wugflow.evaluation.tables import EARNED
from wugflow.evaluation.verdict import Outcome, verdicts
from wugflow.planning.assumptions import assume
from wugflow.planning.items import designed_items, normal_items
from wugflow.planning.pilot import read_pilot
from wugflow.planning.simulation import Experiment
from wugflow.planning.truth import PREDICTIONS, Kind
from wugflow.settings.base import defaults
from wugflow.settings.evaluation import EvaluationSettings
from wugflow.settings.inputs import Source
from wugflow.settings.study import as_list
from wugflow.settings.validation import validate
from wugflow.stimuli.lists import check_layout
from wugflow.stimuli.nonce import several

LEMMAS, PARTICIPANTS = (20, 40, 80), (10, 20, 40)
MAX_SIZE, MAX_EXPERIMENTS, MAX_ANSWERS = 2000, 100_000, 2_000_000_000
# A verdict rests on r_within and on the task's AIC, and neither needs the mixed models.
_SETTINGS = EvaluationSettings(**defaults()["evaluation"] | {"mixed_models": False})
_BATCH = 50


def power(
    *,
    results: Place | None = None,
    language: str | None = None,
    measure: str | None = None,
    models: Sequence[str] = (),
    design: TableLike | None = None,
    lemmas: int | Sequence[int] = (),
    participants: int | Sequence[int] = (),
    kind: str | None = None,
    effect: Sequence[float] = (),
    variances: Mapping[str, float] | None = None,
    correlation: float | None = None,
    steps: int | None = None,
    per_list: int | None = None,
    all_forms: bool = False,
    logarithms: Sequence[str] = (),
    simulations: int = 200,
    seed: int = 0,
    figure: Place | None = None,
) -> pd.DataFrame:
    """A row for each number of `lemmas` and `participants`, and each statistic of the verdict.

    Effects and variances are those of the responses in `results`, or else as stated. The items are
    those of a `design`, or else like those in `results`, or else have predictions with a stated
    `correlation`. `attrs["assumptions"]` says in words what was simulated. A `figure` is saved
    under that name as both SVG and PDF.
    """
    if figure and Path(figure).suffix not in (".svg", ".pdf"):
        raise InputError(f"{figure}: end the name with .svg or .pdf. Both are written.")
    if figure and not Path(figure).exists():
        for other in filter(Path.exists, map(Path(figure).with_suffix, (".svg", ".pdf"))):
            raise InputError(f"{other} exists, and the figure would replace it. Name another.")
    names = list(dict.fromkeys(as_list(models) or ()))
    pilot = read_pilot(Path(results), language, measure, names) if results else None
    if pilot and kind not in (None, pilot.measurement.kind):
        raise InputError(f"{pilot.name} is of kind {pilot.measurement.kind}. Leave out `kind`.")
    if not (kind := pilot.measurement.kind if pilot else kind):
        raise InputError("Name the results of a pilot, or state the `kind` of response.")
    check_layout(kind, per_list, all_forms)
    kind = cast(Kind, kind)
    names = pilot.models if pilot else names or (PREDICTIONS if design is None else [])
    if len(names) != 2:
        raise InputError("Name the two models to tell apart.")
    for name in set(logarithms := as_list(logarithms) or ()) - set(names):
        raise InputError(f"No model is named {name!r}. {suggest(name, names)}")
    if (correlation is None) == (design is None and not pilot):
        raise InputError(
            "State the `correlation` of the two models' predictions if, and only if, there is "
            "neither a pilot nor a design."
        )
    if design is not None:
        items = designed_items(validate(Source, design), names, kind, logarithms)
    else:
        items = pilot.items if pilot else normal_items(correlation or 0, kind)
    effect = several(effect)
    truth, appeal, sentences = assume(pilot, items, names, kind, effect, variances or {}, steps)
    experiment = Experiment(truth, items, appeal, design is not None, per_list, all_forms)

    sizes = _sizes(experiment, several(lemmas), several(participants), simulations)
    table = pd.DataFrame(
        {"model": names[0], "versus": names[1]} | row
        for size in sizes
        for row in _rates(experiment, *size, simulations, seed)
    )
    table["participants"] = table["participants"].astype("Int64").mask(table["participants"] == 0)
    table = table.sort_values("statistic", kind="stable", ignore_index=True)
    table.attrs["assumptions"] = " ".join([*sentences, *_procedure(experiment, sizes)])
    if figure:
        from wugflow.planning.figure import power_curves  # Matplotlib takes long to import.

        power_curves(table).save(Path(figure))
    return table


def _sizes(
    experiment: Experiment, lemmas: list[int], participants: list[int], simulations: int
) -> list[tuple[int, int]]:
    """No participants stand for as many as the pilot had."""
    items = experiment.items
    if not experiment.truth.by_participant and (
        participants or experiment.per_list or experiment.all_forms
    ):
        raise InputError(
            "The pilot has only the items' means, so it cannot say what other participants would "
            "do. Give only the numbers of lemmas, or state the effects and variances instead."
        )
    if not lemmas:
        own = items["lemma"].nunique()
        halved = [own // 2] * (own // 2 >= MIN_LEMMAS)
        lemmas = [*halved, own, 2 * own] if experiment.designed else list(LEMMAS)
    participants = participants or list(PARTICIPANTS)
    if not all(MIN_LEMMAS <= n <= MAX_SIZE for n in lemmas):
        raise InputError(
            f"Ask for {MIN_LEMMAS} to {MAX_SIZE:,} lemmas. With fewer, a run gives no verdict."
        )
    if not all(1 <= n <= MAX_SIZE for n in participants):
        raise InputError(f"Ask for 1 to {MAX_SIZE:,} participants.")
    if experiment.per_list and min(participants) * experiment.per_list < max(lemmas):
        raise InputError(
            f"{min(participants)} participants with {experiment.per_list} lemmas each would leave "
            f"some of {max(lemmas)} lemmas unseen. Ask for more participants, or fewer lemmas."
        )
    people = sorted(set(participants)) if experiment.truth.by_participant else [0]
    sizes = list(product(sorted(set(lemmas)), people))
    forms = len(items) / items["lemma"].nunique()
    answers = sum(min(n, experiment.per_list or n) * forms * p for n, p in sizes) * simulations
    if not 1 <= len(sizes) * simulations <= MAX_EXPERIMENTS or answers > MAX_ANSWERS:
        raise InputError(
            f"That is {len(sizes) * simulations:,} experiments with {answers:,.0f} forms shown. "
            f"Ask for 1 to {MAX_EXPERIMENTS:,}, with at most {MAX_ANSWERS:,}."
        )
    return sizes


def _rates(
    experiment: Experiment, lemmas: int, participants: int, simulations: int, seed: int
) -> Iterator[dict[str, Any]]:
    # A size's figures do not depend on which other sizes were asked for.
    random = np.random.default_rng([seed, lemmas, participants])
    winners: dict[str, Counter[str | None]] = defaultdict(Counter)
    for done in range(0, simulations, _BATCH):
        runs = [
            compare(*experiment.simulate(lemmas, participants, random), _SETTINGS)
            for _ in range(min(_BATCH, simulations - done))
        ]
        tables = _stacked([run.models for run in runs]), _stacked([run.replicates for run in runs])
        for verdict in verdicts(*tables):
            for finding in verdict.findings:
                clear = finding.outcome == Outcome.CLEAR
                winners[finding.statistic][finding.leader if clear else None] += 1
    if EARNED in winners:
        # Where no AIC can be fitted, a run answers the same question by Pearson's r.
        winners[EARNED] += winners.pop("pearson", Counter())
    for statistic, counts in winners.items():
        first, second = (counts[column] for column in PREDICTIONS)
        ends = binomtest(first + second, simulations).proportion_ci(method="wilson")
        yield {
            "statistic": statistic,
            "lemmas": lemmas,
            "participants": participants,
            "power": (first + second) / simulations,
            "power_low": ends.low,
            "power_high": ends.high,
            "model_wins": first / simulations,
            "versus_wins": second / simulations,
            "simulations": simulations,
        }


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Each experiment is a measure of its own, so that none is totalled with another."""
    stack = pd.concat(tables, keys=range(len(tables)), names=["measure", None])
    return stack.reset_index(0).reset_index(drop=True).assign(language="", dataset="")


def _procedure(experiment: Experiment, sizes: list[tuple[int, int]]) -> Iterator[str]:
    truth, own = experiment.truth, experiment.items["lemma"].nunique()
    if experiment.designed and sizes[-1][0] > own:
        yield f"Beyond the design's {own} lemmas, further ones have the same predictions."
    if not truth.by_participant:
        yield "Each item has as many responses as in the pilot."
        return
    lemmas = f"up to {experiment.per_list} lemmas" if experiment.per_list else "every lemma"
    forms = "all forms" if experiment.all_forms else "one form"
    task = f"rates {forms} of" if truth.kind == "rating" else "answers for"
    yield f"Each participant {task} {lemmas}."
