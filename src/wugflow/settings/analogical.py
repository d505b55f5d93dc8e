"""Settings of the models that generalise from real words: MGL, GCM, MaxEnt and speaker."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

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
    whole_prefixes: bool


class GCMSettings(AnalogicalSettings):
    sensitivity: Positive
    indel: Positive


class MaxEntSettings(AnalogicalSettings):
    variance: Positive
    power: Positive
    far_edge: Annotated[float, Field(gt=0, le=1)]
    family_bases: PositiveInt | None
    rivals: PositiveInt
    vocabulary: PositiveInt | None


class SpeakerSettings(MaxEntSettings):
    constraints: Weight
    analogy: Weight
    shape: Weight
    phonotactics: Weight
    sensitivity: Positive
    shape_sensitivity: Positive
    indel: Positive
    vowels: Weight
    sharpness: Positive
    rarity: Share

    retired: ClassVar[dict[str, str]] = {
        "rules": "speaker now has weighted constraints in place of rules. Set `constraints`",
        "smoothing": "speaker now has weighted constraints in place of rules. Set their `variance`",
        "competition": "rival forms now always compete, through speaker's constraints. Remove it",
        "tolerance": "speaker's analogy now counts only words with the same change. Remove it",
    }
