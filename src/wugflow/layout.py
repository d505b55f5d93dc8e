"""Where each result lies. The rules and the stages both take their paths from here."""

from pathlib import Path

from wugflow.settings.inputs import WUG_SETS

REQUESTS = ".requests"
DESCRIPTION = "model.json"
SUMMARY_TABLES = ("evaluation", "classes", "differences", "accuracy", "datasets")


def stamp_of(digest: Path) -> Path:
    return digest.with_name(f".{digest.stem}.stamp")


class LanguageFolder:
    def __init__(self, results: Path, language: str) -> None:
        self.name = language
        self.root = root = results / language
        self.patterns = root / "patterns.parquet"
        self.patterns_record = root / "patterns.json"
        self.candidates = root / "fap_candidates.parquet"
        self.audit = root / "audit.tsv"

        data = root / "data"
        self.description = data / "language.json"
        self.entries = data / "entries.parquet"
        self.responses = data / "responses.parquet"
        self.individual = data / "individual.parquet"

        self.evaluation = root / "evaluation"
        self.evaluation_record = self.evaluation / "evaluation.json"

    def digest(self, part: str) -> Path:
        """A small file that changes only when this part of the data does."""
        return self.root / "data" / f"{part}.sha256"

    def stamp(self, part: str) -> Path:
        return stamp_of(self.digest(part))

    def model(self, name: str) -> Path:
        return self.root / "models" / name

    def submission(self, model: str, dataset: str) -> Path:
        return self.root / "scores" / f"{model}.{WUG_SETS[dataset]}.tsv"

    def scores(self, model: str) -> Path:
        return self.root / "scores" / f"{model}.parquet"

    def scores_record(self, model: str) -> Path:
        return self.root / "scores" / f"{model}.json"

    def score_files(self, model: str) -> list[Path]:
        submissions = [self.submission(model, dataset) for dataset in WUG_SETS]
        return [*submissions, self.scores(model), self.scores_record(model)]

    def evaluated(self, table: str) -> Path:
        return self.evaluation / f"{table}.parquet"
