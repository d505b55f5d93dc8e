"""The steps of a study, and the jobs that run them."""

from collections.abc import Iterable
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from wugflow.data.files import check_file
from wugflow.layout import (
    DESCRIPTION,
    EVALUATED,
    REPORT,
    RUN_RECORD,
    SUMMARY,
    LanguageFolder,
    figure_of,
    latex_of,
    tsv_of,
)
from wugflow.reruns.step import Step
from wugflow.settings.experiments import informed_by_file
from wugflow.settings.inputs import DEV, TEST, WUG_SETS, Inputs
from wugflow.settings.kinds import Kind
from wugflow.settings.models import ModelSpec
from wugflow.settings.patterns import PatternSettings
from wugflow.settings.study import DATA_TABLES, SUMMARY_TABLES, Study
from wugflow.settings.tuning import TUNED

_RANKINGS = ["ranking", "ranking.r_within"]


def preparing(
    language: str,
    inputs: Inputs,
    patterns: PatternSettings,
    specs: Iterable[ModelSpec],
    official: dict[str, str],
) -> list[Step]:
    """From a language's files to what its models learn from."""
    folder = LanguageFolder(Path(), language)
    prepared = [folder.prepared(s.frame) for s in inputs.sources() if isinstance(s.frame, str)]
    words = [folder.lexemes, folder.forms, folder.items, folder.conventions]
    views = {spec.view.key: spec.view.model_dump() for spec in specs}

    def step(stage: str, settings: dict[str, Any], reads: list[Path], writes: list[Path]) -> Step:
        return Step(stage, f"{language}/{stage}", settings, language, reads=reads, writes=writes)

    return [
        step(
            "read",
            {"settings": inputs.model_dump(), "official": official},
            [],
            [*words, folder.description, folder.responses, folder.trials, *prepared],
        ),
        step(
            "patterns",
            {"settings": patterns.model_dump()},
            words,
            [folder.patterns, folder.patterns_record, folder.candidates],
        ),
        step(
            "digests",
            {"views": dict(sorted(views.items()))},
            [folder.patterns, folder.conventions],
            [folder.digests],
        ),
    ]


def training(language: str, model: str, spec: ModelSpec, kind: Kind, holdout: bool = False) -> Step:
    """With `holdout`, the model learns without the held-out lexemes."""
    folder = LanguageFolder(Path(), language)
    parts = dict.fromkeys([*kind.declared.parts(spec.settings), *["holdout"] * holdout])
    return Step(
        "train",
        f"{language}/train.{model}" + ".accuracy" * holdout,
        {"model": spec.model_dump(), "without_holdout": holdout},
        language,
        model,
        reads=kind.declared.files(spec.settings),
        parts=list(parts),
        view=spec.view.key,
        code=kind.reference,
        writes=[folder.holdout_model(model) if holdout else folder.model(model)],
    )


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.settings = study.settings
        self.titles, self.published = study.titles(), informed_by_file()
        self.jobs: dict[str, list[Step]] = {}
        """The steps that each process runs in turn. A job is named after one of them."""
        for language in study.inputs:
            self._add(self._preparing(language))
            for model in study.trained_for(language):
                self._add(self._modelling(language, model))
            self._add(
                [evaluating := self._evaluating(language), self._drawing(evaluating)], evaluating
            )
        self._add([self._reporting()])
        self.steps = [step for steps in self.jobs.values() for step in steps]

    def _add(self, steps: list[Step], main: Step | None = None) -> None:
        self.jobs[(main or steps[-1]).name] = steps

    @cached_property
    def files(self) -> dict[str, list[Path]]:
        """The user's files that each job reads."""
        found = {
            job: [file for step in steps for file in step.user_files()]
            for job, steps in self.jobs.items()
        }
        awaited = {self.study.data / path for path in self.study.to_download()}
        for file in (file for files in found.values() for file in files):
            if file.exists() or file not in awaited:
                check_file(file)
        return found

    def megabytes(self, language: str) -> float:
        """Of text to learn from, for estimating memory and time."""
        return sum(
            path.stat().st_size / 1e6 * (5 if path.suffix in (".xlsx", ".ods") else 1)
            if path.exists()
            else 5
            for path in self.files[f"{language}/digests"]
        )

    def _preparing(self, language: str) -> list[Step]:
        specs = self.study.specs(language)
        inputs = self.study.inputs[language]
        return preparing(
            language, inputs, self.settings.patterns, specs, self.study.official(language)
        )

    def _modelling(self, language: str, model: str) -> list[Step]:
        folder, inputs = LanguageFolder(Path(), language), self.study.inputs[language]
        spec, accuracy = self.study.model(language, model), self.settings.accuracy
        if model not in self.study.models:
            accuracy = accuracy.model_copy(update={"items": 0})
        kind = self.study.kinds[model]
        drawn = inputs.holdout > 0 and not inputs.heldout
        twice = drawn and accuracy.items > 0 and kind.declared.inflects
        trainings = [
            training(language, model, spec, kind, holdout) for holdout in [False, True][: 1 + twice]
        ]
        models = [step.writes[0] / DESCRIPTION for step in trainings]
        submissions = [folder.submission(model, dataset) for dataset in WUG_SETS]
        scoring = Step(
            "score",
            f"{language}/score.{model}",
            {"accuracy": accuracy.model_dump(), "without_holdout": twice},
            language,
            model,
            reads=[*models, folder.patterns, folder.candidates, folder.conventions],
            code=kind.reference,
            writes=[*submissions, folder.scores(model), folder.scores_record(model)],
        )
        steps = [*trainings, scoring]
        if kind.declared.needs.queue and self.settings.device != "auto":
            for step in steps:
                step.settings["device"] = self.settings.device
        return steps

    def _evaluating(self, language: str) -> Step:
        folder, models = LanguageFolder(Path(), language), self.study.models_of(language)
        systems = {
            name: {dataset: source.model_dump() for dataset, source in found.items()}
            for name, found in self.study.systems(language).items()
        }
        data = [folder.description, folder.conventions, folder.items, folder.responses]
        trained = self.study.trained_for(language)
        scores = [*map(folder.scores, trained), *map(folder.scores_record, trained)]
        return Step(
            "evaluate",
            f"{language}/evaluate",
            {
                "models": models,
                "systems": systems,
                "grids": (grids := self.study.grids_of(language)),
                "seed": self.settings.seed if grids else 0,
                "logarithms": {name: self.settings.systems[name].logarithms for name in systems},
                "settings": self.settings.evaluation.model_dump(exclude={"class_table"}),
            },
            language,
            reads=[*data, folder.trials, folder.patterns, *scores],
            writes=[folder.audit, folder.evaluation_record, *map(folder.evaluated, EVALUATED)],
        )

    def _drawing(self, evaluating: Step) -> Step:
        language = evaluating.language
        folder, models = LanguageFolder(Path(), language), self.study.models_of(language)
        shown = [*models, *self.study.systems(language), *(m + TUNED for m in self.study.grids)]
        files = [figure_of(language, model, "training") for model in models]
        files += self._figures(language, [language], [*shown, *_RANKINGS])
        return Step(
            "figures",
            f"{language}/figures",
            {"title": self.titles[language], "published": self.published},
            language,
            reads=[folder.evaluation_record],
            writes=[folder.figures_record, *_with_pdfs(files)],
        )

    def _reporting(self) -> Step:
        class_table = self.settings.evaluation.class_table
        tables = [*SUMMARY_TABLES, *filter(None, [class_table])]
        reads = []
        for folder in (LanguageFolder(Path(), language) for language in self.study.inputs):
            reads += [folder.patterns_record, *self.jobs[f"{folder.name}/evaluate"][0].writes]
            reads += [
                folder.figures_record,
                *map(folder.scores_record, self.study.models_of(folder.name)),
            ]
        figures = [figure_of("standings"), *self._figures("all", self.study.inputs, _RANKINGS)]
        files = [
            *map(tsv_of, [*tables, *DATA_TABLES]),
            *map(latex_of, tables),
            *_with_pdfs(figures),
        ]
        settings = {"titles": self.titles, "class_table": class_table, "published": self.published}
        return Step(
            "report", "report", settings, reads=reads, writes=[REPORT, SUMMARY, RUN_RECORD, *files]
        )

    def _figures(self, owner: str, languages: Iterable[str], names: list[str]) -> list[Path]:
        measures = {
            (DEV, name): 0 for own in languages for name in self.study.inputs[own].responses
        }
        return [
            figure_of(owner, *m, name) for m, name in product([*measures, (TEST, "rating")], names)
        ]


def _with_pdfs(figures: list[Path]) -> list[Path]:
    return [file for svg in figures for file in (svg, svg.with_suffix(".pdf"))]
