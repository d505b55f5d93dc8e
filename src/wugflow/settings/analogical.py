"""Settings of the models that generalise from real words: MGL, GCM and speaker."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from wugflow.settings.base import Settings

Level = Annotated[float, Field(ge=0.5, lt=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, le=1)]


class PrefixSettings(Settings):
    """For the first half of a circumfix."""

    prefix_share: Share
    prefix_context: NonNegativeInt
    prefix_decay: Share
    new_particle: Share


class AnalogicalSettings(PrefixSettings):
    syncretism: Level | None


class MGLSettings(AnalogicalSettings):
    confidence: Level
    smoothing: Weight | None
    repair: Literal["none", "assimilation", "epenthesis"]
    impugnment: Level | None
    circumfixes: Literal["learn", "strip"]


class GCMSettings(AnalogicalSettings):
    sensitivity: Positive
    indel: Positive


class SpeakerSettings(AnalogicalSettings):
    analogy: Weight
    rules: Weight
    shape: Weight
    sensitivity: Positive
    indel: Positive
    sharpness: Positive
    tolerance: Positive
    rarity: Annotated[float, Field(ge=0, le=1)]
    smoothing: Weight
    competition: Annotated[float, Field(ge=0, le=1)]
