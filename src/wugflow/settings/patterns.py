"""Settings of the pattern stage."""

from pydantic import Field

from wugflow.settings.base import Settings


class PatternSettings(Settings):
    coverage: float = Field(ge=0, lt=1)
    variables: int = Field(ge=1, le=4)
