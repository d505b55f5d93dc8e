"""What a stage is given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wugflow.layout import LanguageFolder
from wugflow.settings.kinds import model_class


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
    code: str | type
    """The model's class, or its name."""

    @property
    def model_class(self) -> Any:
        return self.code if isinstance(self.code, type) else model_class(self.code)

    @property
    def folder(self) -> LanguageFolder:
        return LanguageFolder(self.results, self.language)

    @property
    def out(self) -> LanguageFolder:
        return LanguageFolder(self.scratch, self.language)
