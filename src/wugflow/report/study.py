"""A study's tables, verdicts and caveats, from what the run left for each language."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from wugflow.evaluation.standings import standings
from wugflow.evaluation.summary import (
    ALL,
    EVALUATION_COLUMNS,
    PANEL,
    differences,
    totals,
    with_all,
    with_notes,
)
from wugflow.evaluation.tables import join_notes, table
from wugflow.evaluation.verdict import Outcome, Verdict, verdicts
from wugflow.evaluation.wording import agreeing, listed
from wugflow.layout import figure_of
from wugflow.report.results import LanguageResults
from wugflow.settings.inputs import TEST
from wugflow.storage import read_parquet

_MEASURES = {"rating": "ratings", "choice": "choices", "production": "productions"}
_MOST_NAMED = 6
_NO_VERDICT = (Outcome.TOO_FEW, Outcome.NO_STATISTIC)


class Result(NamedTuple):
    """The models on one measure of one language, or on its total over languages."""

    key: tuple[str, str, str]
    """Its language, dataset and measure."""
    title: str
    verdict: Verdict
    note: str
    informed: list[str]

    def rows(self, table: pd.DataFrame) -> pd.DataFrame:
        own = (table[PANEL[:-1]] == list(self.key)).all(axis=1)
        return table[own & (table["kind"] == self.verdict.kind) if "kind" in table else own]

    def items(self, language: LanguageResults) -> pd.DataFrame:
        """Each model's prediction of each item that it was judged on, beside the response."""
        predicted = self.rows(language.predictions).dropna(subset="residual")
        return predicted.merge(self.rows(language.responses))

    def rankings(self) -> dict[Path, str]:
        """The figure of each statistic that the verdict ranks by."""
        return {
            figure_of(*self.key, "ranking", *[finding.statistic] * bool(number)): finding.statistic
            for number, finding in enumerate(self.verdict.findings)
            if finding.ranking
        }


class StudyResults:
    def __init__(
        self,
        languages: list[LanguageResults],
        titles: dict[str, str],
        published: Mapping[str, list[str]],
    ) -> None:
        self.languages, self.titles = languages, titles
        self.notes = {language.name: language.note for language in languages}
        self.informed = {language.name: language.informed(published) for language in languages}
        self.models, self.replicates = self._stacked("models"), self._stacked("replicates")
        self.tables = self._tables()

        # Sentences call a language by its title.
        titled = [self.titled(t) for t in (self.models, self.replicates, self.tables["additions"])]
        self.totals = totals(titled[0], titled[1])
        self.results = [self._result(verdict) for verdict in verdicts(*titled)]
        by_title = {self.titles[name]: own for name, own in self.informed.items()}
        self.standings = standings(titled[0], titled[1], by_title)
        by_name = standings(self.models, self.replicates, self.informed).table
        notes = with_all(self.notes)
        caveats = (notes.get(name, notes[ALL]) for name in by_name["experiment"])
        self.tables["standings"] = by_name.assign(
            note=list(map(join_notes, zip(by_name["note"], caveats, strict=True)))
        )

    def titled(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(language=table["language"].replace(self.titles))

    def _stacked(self, name: str) -> pd.DataFrame:
        """Every language's table, which has its columns even if there were no responses."""
        empty = pd.DataFrame(columns=PANEL[:-1], dtype="str").join(table(name, []))
        parts = [read_parquet(language.folder.evaluated(name)) for language in self.languages]
        return pd.concat([empty, *(part for part in parts if len(part))], ignore_index=True)

    def _tables(self) -> dict[str, pd.DataFrame]:
        """Each has a `note` with its languages' caveats."""
        accuracy = pd.DataFrame(
            {"language": language.name, "model": model, **record["real_words"]}
            for language in self.languages
            for model, record in language.scores.items()
        )
        accuracy = accuracy.astype({"accuracy": float, "accuracy_n": "Int64"}).dropna()
        evaluation = self.models.merge(accuracy, how="left", on=["language", "model"])
        tables = {
            "evaluation": evaluation[EVALUATION_COLUMNS],
            "differences": differences(self.models, self.replicates),
            "accuracy": accuracy,
            "datasets": pd.DataFrame(
                {"language": language.name, **language.description["statistics"]}
                for language in self.languages
            ),
        }
        tables |= {n: self._stacked(n) for n in ("classes", "regressions", "additions", "tuning")}
        return {name: with_notes(part, self.notes) for name, part in tables.items()}

    def _result(self, verdict: Verdict) -> Result:
        name = {title: name for name, title in self.titles.items()}.get(verdict.language, ALL)
        same = self.models[
            (self.models[PANEL[1:]] == [verdict.dataset, verdict.measure, verdict.kind]).all(axis=1)
        ]
        names = same["language"].unique() if name == ALL else [name]
        place = verdict.language
        if name == ALL:
            every = len(names) == len(self.languages)
            place = "All languages" if every else "Languages together"
        title = f"{place}: {measure_title(verdict.dataset, verdict.measure)}"
        note = join_notes(dict.fromkeys(self.notes[own] for own in names))
        informed = [m for own in names for m in self.informed[own] if verdict.dataset != TEST]
        key = (name, verdict.dataset, verdict.measure)
        return Result(key, title, verdict, note, list(dict.fromkeys(informed)))

    @property
    def leads_with_standings(self) -> bool:
        """Whether the experiments differ in design, so that no one total holds them all."""
        first = self.models.drop_duplicates("language")
        return bool(self.standings.verdict) and len(first.drop_duplicates(PANEL[1:])) > 1

    def answers(self) -> list[tuple[str, str]]:
        """The verdicts on the whole study, each with its title."""
        if self.leads_with_standings and self.standings.verdict:
            return [("All experiments", self.standings.verdict.text)]
        totalled = {
            result.key[1:]
            for result in self.results
            if result.key[0] == ALL and result.verdict.findings[0].outcome not in _NO_VERDICT
        }
        whole = [r for r in self.results if r.key[0] == ALL or r.key[1:] not in totalled]
        return [(r.title, r.verdict.text) for r in sorted(whole, key=lambda r: r.key[0] != ALL)]

    def informed_by(self) -> dict[tuple[str, ...], list[str]]:
        """The models that each set of experiments informed, by those experiments' titles."""
        found: dict[tuple[str, ...], list[str]] = {}
        for model in dict.fromkeys(m for models in self.informed.values() for m in models):
            titles = (self.titles[name] for name, own in self.informed.items() if model in own)
            found.setdefault(tuple(titles), []).append(model)
        return found

    def noted(self) -> list[str]:
        """Which data are simulated or unofficial."""
        titles: dict[str, list[str]] = {}
        for name, title in self.titles.items():
            titles.setdefault(self.notes[name], []).append(title)
        return [f"{_places(own)}: {note}." for note, own in titles.items() if note]

    def caveats(self) -> list[str]:
        """What a reader must know beside any verdict."""
        found = self.noted()
        found += [
            f"{agreeing(models, 'was', 'were')} designed with the responses of {_places(titles)} "
            "in view, so expect a worse fit to new experiments."
            for titles, models in self.informed_by().items()
        ]
        if tuned := list(self.tables["tuning"]["model"].unique()):
            found.append(
                f"{listed(tuned)} had settings chosen on these responses. Each lemma is predicted "
                "with the settings that other lemmas chose."
            )
        return found


def measure_title(dataset: str, measure: str) -> str:
    return _MEASURES.get(measure, measure) + " of the test set" * (dataset == TEST)


def _places(titles: Sequence[str]) -> str:
    return listed(titles) if len(titles) <= _MOST_NAMED else f"{len(titles)} of these experiments"
