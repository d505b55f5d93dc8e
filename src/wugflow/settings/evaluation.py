"""Settings of the statistics."""

from pydantic import Field

from wugflow.settings.base import Settings
from wugflow.settings.inputs import Name


class EvaluationSettings(Settings):
    resamples: int = Field(ge=100, le=20_000)
    class_table: Name | None
    mixed_models: bool = True
