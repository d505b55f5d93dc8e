"""Settings of the statistics."""

from typing import Literal

from pydantic import Field

from wugflow.settings.base import Settings
from wugflow.settings.inputs import Name


class EvaluationSettings(Settings):
    resamples: int = Field(ge=100, le=20_000)
    class_table: Name | None
    mixed_models: bool
    folds: int = Field(ge=2, le=100)
    tune_by: Literal["r_within", "pearson"] | None
