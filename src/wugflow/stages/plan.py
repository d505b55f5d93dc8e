"""What each job is asked to do. A job runs again when its request changes, so a request holds
every setting, file hash and code hash that the job's result depends on, and nothing else."""

from pathlib import Path
from typing import Any

from wugflow.data.files import blob_id, files_of
from wugflow.provenance import code_hash
from wugflow.settings.inputs import Inputs, Source
from wugflow.settings.models import MODELS, Kind, ModelSpec
from wugflow.settings.patterns import PatternSettings
from wugflow.settings.study import Study

Request = dict[str, Any]


def read_request(inputs: Inputs, files: list[list[str]], official: dict[str, str]) -> Request:
    return {
        "inputs": inputs.model_dump(mode="json"),
        "files": files,
        "unofficial": [name for name, found in files if official.get(name, found) != found],
        "code": code_hash("stages.read"),
    }


def patterns_request(settings: PatternSettings) -> Request:
    return {"settings": settings.model_dump(), "code": code_hash("stages.patterns")}


def train_request(spec: ModelSpec) -> Request:
    module = f"models.{MODELS[spec.kind].module}"
    return {"model": spec.model_dump(), "code": code_hash("stages.train", module)}


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.settings = study.settings
        self.official = study.settings.download.files if study.settings.download else {}
        # A file that is yet to be downloaded has the hash that it must have.
        awaited = self.official if study.download else {}
        self.hashes = {
            path: blob_id(path) if path.exists() or path.name not in awaited else awaited[path.name]
            for language in study.inputs
            for path in self.files(language) + self.system_files(language)
        }

    def files(self, language: str) -> list[Path]:
        return self._files(self.study.inputs[language].sources())

    def system_files(self, language: str) -> list[Path]:
        return self._files([s for d in self.study.systems(language).values() for s in d.values()])

    def _files(self, sources: list[Source]) -> list[Path]:
        return list(dict.fromkeys(path for source in sources for path in files_of(source.file)))

    def _hashed(self, paths: list[Path]) -> list[list[str]]:
        return [[path.name, self.hashes[path]] for path in paths]

    def megabytes(self, language: str) -> float:
        """Of text to learn from, for estimating memory and time."""
        return sum(
            path.stat().st_size / 1e6 * (5 if path.suffix == ".xlsx" else 1) if path.exists() else 5
            for path in self.files(language)
        )

    def kind(self, language: str, model: str) -> Kind:
        return MODELS[self.study.model(language, model).kind]

    def read(self, language: str) -> Request:
        files = self._hashed(self.files(language))
        return read_request(self.study.inputs[language], files, self.official)

    def patterns(self, language: str) -> Request:
        return patterns_request(self.settings.patterns)

    def train(self, language: str, model: str) -> Request:
        return train_request(self.study.model(language, model))

    def score(self, language: str, model: str) -> Request:
        return {"accuracy": self.settings.accuracy.model_dump(), "code": code_hash("stages.score")}

    def evaluate(self, language: str) -> Request:
        return {
            "models": self.study.models,
            "systems": {
                name: {dataset: source.model_dump(mode="json") for dataset, source in found.items()}
                for name, found in self.study.systems(language).items()
            },
            "files": self._hashed(self.system_files(language)),
            "resamples": self.settings.evaluation.resamples,
            "code": code_hash("stages.evaluate"),
        }

    def report(self) -> Request:
        return {
            "languages": list(self.study.inputs),
            "class_table": self.settings.evaluation.class_table,
            "code": code_hash("stages.report"),
        }
