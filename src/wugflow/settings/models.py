"""The registry of models. A new model needs its module, a line here and a block in config.yaml."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from wugflow.settings.analogical import GCMSettings, MGLSettings, SpeakerSettings
from wugflow.settings.base import Settings
from wugflow.settings.inputs import Values, Weighting
from wugflow.settings.neural import EncoderDecoderSettings, NetworkSettings


@dataclass(frozen=True)
class Kind:
    module: str
    """Under `wugflow.models`; imported only when needed, since some import torch."""
    name: str
    settings: type[Settings]
    description: str
    learns_from: tuple[str, ...] = ("train", "features")
    """The parts of a `Lexicon` that it is handed. It can read no others."""
    inflects: bool = True
    """Whether its scores rank a lemma's forms."""
    seeded: bool = False
    """Whether it draws random numbers, so that a new `seed` makes it train again."""

    @property
    def neural(self) -> bool:
        return issubclass(self.settings, NetworkSettings)

    def parts(self, settings: dict[str, Any]) -> list[str]:
        asked = {
            "annotations": True,
            "tested": settings.get("cells") == "tested",
            "holdout": settings.get("checkpoints") == "best",
        }
        return [*self.learns_from, *(part for part, needed in asked.items() if needed)]


_WITH_FAPS = ("train", "heldout", "faps")
MODELS = {
    "m1": Kind(
        "m1",
        "M1",
        EncoderDecoderSettings,
        "an LSTM encoder-decoder from lemma, tag, BAP and FAP to the form",
        _WITH_FAPS,
        seeded=True,
        inflects=False,
    ),
    "m2": Kind(
        "m2",
        "M2",
        EncoderDecoderSettings,
        "an LSTM encoder-decoder from lemma and tag to the second half of the FAP",
        _WITH_FAPS,
        seeded=True,
    ),
    "m3": Kind(
        "m3",
        "M3",
        NetworkSettings,
        "an LSTM that judges whether a form belongs in the tested cell",
        ("train", "heldout", "tested"),
        inflects=False,
        seeded=True,
    ),
    "m4": Kind("m4", "M4", Settings, "the type frequency of the BAP in the cell", ("train",)),
    "mgl": Kind("mgl", "MGL", MGLSettings, "Albright and Hayes's Minimal Generalization Learner"),
    "gcm": Kind("gcm", "GCM", GCMSettings, "the Generalized Context Model"),
    "speaker": Kind(
        "speaker", "Speaker", SpeakerSettings, "wugflow's model of speakers' judgements"
    ),
}


class View(Settings):
    """How a model is shown the lexicon. Models of format 1 saw it as these defaults have it."""

    weighting: Weighting = "types"
    min_count: float = Field(default=0.0, ge=0)
    properties: Values = []

    @property
    def key(self) -> str:
        return f"{self.weighting} from {self.min_count} with {sorted(self.properties)}"


class ModelSpec(Settings):
    """All that defines one trained model, apart from the lexicon."""

    kind: str
    settings: dict[str, Any]
    seed: int
    view: View = View()
