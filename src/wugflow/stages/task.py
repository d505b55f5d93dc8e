"""What a stage is given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wugflow.layout import LanguageFolder


@dataclass(frozen=True)
class Task:
    settings: dict[str, Any]
    record: dict[str, Any]
    """The settings, hashes and versions, for the result to carry."""
    results: Path
    scratch: Path
    """Laid out like the results. A stage writes only here."""
    language: str
    model: str

    @property
    def folder(self) -> LanguageFolder:
        return LanguageFolder(self.results, self.language)

    @property
    def out(self) -> LanguageFolder:
        return LanguageFolder(self.scratch, self.language)
