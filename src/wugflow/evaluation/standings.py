"""The models across experiments of any design, by `r_within`.

An experiment is a language's first measure. Means are only ever over one set of experiments, so a
model that did not run everywhere gets a further total, over those where it did.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import pandas as pd

from wugflow.evaluation.panels import ALL, PANEL, Panel, panels
from wugflow.evaluation.tables import join_notes
from wugflow.evaluation.verdict import Verdict, verdicts
from wugflow.evaluation.wording import languages_left_out, model_caveats

_COLUMNS = {"experiment": "str", "model": "str"}
_COLUMNS |= dict.fromkeys(["r_within", "r_within_low", "r_within_high", "ceiling"], "float64")
_COLUMNS |= {"leader": "str"}
_COLUMNS |= dict.fromkeys(["difference", "difference_low", "difference_high"], "float64")
_COLUMNS |= {"experiments": "Int64", "informed": "Int64", "note": "str"}
_UNLABELLED = {"dataset": "", "measure": "", "kind": ""}


class Standings(NamedTuple):
    table: pd.DataFrame
    verdict: Verdict | None
    """On the mean over all experiments, if there are several."""
    sets: dict[str, list[str]]
    """The experiments of each total."""


def standings(
    models: pd.DataFrame, replicates: pd.DataFrame, informed: Mapping[str, Collection[str]]
) -> Standings:
    """`informed` has, for each language, the models that were made with its responses in view."""
    first = models[PANEL[:-1]].drop_duplicates("language")
    models, replicates = (t.merge(first).assign(**_UNLABELLED) for t in (models, replicates))
    found = [(panel.key["language"], panel) for panel in panels(models, replicates)]
    ran = models.groupby("model", sort=False)["language"].agg(tuple)
    for model, languages in ran.drop_duplicates().items():
        if 1 < len(languages) < len(first):
            own = models[models["language"].isin(languages)]
            found += [(f"{ALL} with {model}", p) for p in panels(own, replicates) if p.is_total]
    sets: dict[str, list[str]] = {}
    for name, panel in found:
        languages = panel.standings["r_within"].languages
        if panel.is_total and languages and languages not in sets.values():
            sets[name] = languages
    kept = [(name, panel) for name, panel in found if name in sets or not panel.is_total]
    rows = [row for name, panel in kept for row in _rows(name, panel, informed)]
    verdict = verdicts(models, replicates)[-1] if ALL in sets else None
    return Standings(pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS), verdict, sets)


def _rows(name: str, panel: Panel, informed: Mapping[str, Collection[str]]) -> list[dict[str, Any]]:
    standing = panel.standings["r_within"]
    ranking = standing.ranking()
    languages = standing.languages if panel.is_total else [name]
    ceilings = panel.models.groupby("language")["ceiling_within"].first()[languages]
    rows = []
    for model in dict.fromkeys([*ranking, *panel.models["model"]]):
        row: dict[str, Any] = {"experiment": name, "model": model, "experiments": len(languages)}
        row |= zip(("r_within", "r_within_low", "r_within_high"), standing.of(model), strict=True)
        row |= {"ceiling": ceilings.mean(skipna=False)}
        row |= {"informed": sum(model in informed[language] for language in languages)}
        if ranking:
            behind = standing.difference(model, ranking[0])
            row |= zip(("difference", "difference_low", "difference_high"), behind, strict=True)
            row |= {"leader": ranking[0]}
        notes = [*model_caveats(panel, standing, model), *languages_left_out(panel, [standing])]
        rows.append(row | {"note": join_notes(notes) if panel.is_total else ""})
    return rows
