"""Where each result lies."""

from pathlib import Path

from wugflow.settings.inputs import WUG_SETS

RECEIPTS = ".wugflow"
PREPARED = Path(RECEIPTS, "prepared.done")
"""Only the workflow writes it."""
SET_ASIDE = "set_aside"
DESCRIPTION = "model.json"
REPORT, SUMMARY, RUN_RECORD = Path("report.html"), Path("summary.txt"), Path("run.json")
DETAILS = "--- In detail ---"
"""A run prints its summary as far as this line."""
EVALUATED = (
    "models",
    "classes",
    "regressions",
    "additions",
    "items",
    "replicates",
    "tuning",
    "responses",
    "trials",
)
"""The tables that evaluation stores for each language."""


def log_of(step: str) -> Path:
    return Path("logs", f"{step}.log")


def figure_of(*names: str) -> Path:
    return Path("figures", ".".join([*names, "svg"]))


def tsv_of(table: str) -> Path:
    return Path(f"{table}.tsv")


def latex_of(table: str) -> Path:
    return Path("latex", f"{table}.tex")


class LanguageFolder:
    def __init__(self, results: Path, language: str) -> None:
        self.name = language
        self.root = root = results / language
        self.patterns = root / "patterns.parquet"
        self.patterns_record = root / "patterns.json"
        self.candidates = root / "fap_candidates.parquet"
        self.audit = root / "audit.tsv"

        self.data = data = root / "data"
        self.description = data / "language.json"
        self.conventions = data / "conventions.json"
        self.digests = data / "digests.json"
        self.lexemes = data / "lexemes.parquet"
        self.forms = data / "forms.parquet"
        self.items = data / "items.parquet"
        self.responses = data / "responses.parquet"
        self.trials = data / "trials.parquet"

        self.evaluation_record = root / "evaluation" / "evaluation.json"
        self.figures_record = root / "evaluation" / "figures.json"

    def prepared(self, table: str) -> Path:
        return self.root / "prepared" / Path(table).name

    def model(self, name: str) -> Path:
        return self.root / "models" / name

    def holdout_model(self, name: str) -> Path:
        """The same model without the held-out lexemes, which serves only to measure accuracy."""
        return self.root / "accuracy" / name

    def submission(self, model: str, dataset: str) -> Path:
        return self.root / "scores" / f"{model}.{WUG_SETS[dataset]}.tsv"

    def scores(self, model: str) -> Path:
        return self.root / "scores" / f"{model}.parquet"

    def scores_record(self, model: str) -> Path:
        return self.root / "scores" / f"{model}.json"

    def evaluated(self, table: str) -> Path:
        return self.evaluation_record.with_name(f"{table}.parquet")
