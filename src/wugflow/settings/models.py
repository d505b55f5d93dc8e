"""The models that come with wugflow.

Each inherits its declaration from here, so that planning a run need not import torch or pandas.
"""

import re
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field, PositiveInt, field_validator

from wugflow.settings.analogical import GCMSettings, MaxEntSettings, MGLSettings, SpeakerSettings
from wugflow.settings.base import Settings
from wugflow.settings.declaration import Declaration, Needs
from wugflow.settings.inputs import Values, Weighting
from wugflow.settings.neural import EncoderDecoderSettings, NetworkSettings


class _Network(Declaration):
    learns_from: ClassVar[tuple[str, ...]] = ("train", "heldout", "faps")
    seeded = True
    needs = Needs(queue=True, memory_mb=600, environment="torch")

    @classmethod
    def parts(cls, settings: dict[str, Any]) -> list[str]:
        tested, best = settings.get("cells") == "tested", settings["checkpoints"] == "best"
        return [*super().parts(settings), *["tested"] * tested, *["holdout"] * best]


class DeclaredM1(_Network):
    Settings = EncoderDecoderSettings
    description = "an LSTM encoder-decoder from lemma, tag, BAP and FAP to the form"
    inflects = False


class DeclaredM2(_Network):
    Settings = EncoderDecoderSettings
    description = "an LSTM encoder-decoder from lemma and tag to the second half of the FAP"


class DeclaredM3(_Network):
    Settings = NetworkSettings
    description = "an LSTM that judges whether a form belongs in the tested cell"
    learns_from = ("train", "heldout", "tested")
    inflects = False


class DeclaredM4(Declaration):
    description = "the type frequency of the BAP in the cell"
    learns_from = ("train",)


class DeclaredMGL(Declaration):
    Settings = MGLSettings
    description = (
        "the Minimal Generalization Learner, which scores a form by its most reliable rule"
    )


class DeclaredGCM(Declaration):
    Settings = GCMSettings
    description = (
        "the Generalized Context Model, which scores a form by similar words that change alike"
    )


class DeclaredMaxEnt(Declaration):
    Settings = MaxEntSettings
    description = (
        "a maximum entropy grammar, which gives a form's probability under constraints that it "
        "induced from the lexicon"
    )


class DeclaredSpeaker(Declaration):
    Settings = SpeakerSettings
    description = "wugflow's model of speakers' judgements"


class LMSettings(Settings):
    name: str
    revision: str
    carrier: str | None
    batch_size: PositiveInt
    threads: PositiveInt

    @field_validator("carrier")
    @classmethod
    def _has_both(cls, carrier: str | None) -> str | None:
        if carrier is not None and not re.fullmatch(
            r"[^{}]*{[lL]emma}[^{}]*{[fF]orm}[^{}]*", carrier
        ):
            raise ValueError("write a sentence with {lemma} in it, and then {form}")
        return carrier


class DeclaredLM(Declaration):
    Settings = LMSettings
    description = (
        "a pretrained language model, which gave the log probability of the carrier sentence from "
        "the form's spelling on"
    )
    learns_from = ()
    logarithms = True
    inflects = False
    needs = Needs(queue=True, memory_mb=4000, packages=("transformers",), environment="lm")

    @classmethod
    def files(cls, settings: dict[str, Any]) -> list[Path]:
        return sorted(file for file in Path(settings["name"]).resolve().glob("*") if file.is_file())


MODELS: dict[str, tuple[str, type[Declaration]]] = {
    "m1": ("wugflow.models.m1:M1", DeclaredM1),
    "m2": ("wugflow.models.m2:M2", DeclaredM2),
    "m3": ("wugflow.models.m3:M3", DeclaredM3),
    "m4": ("wugflow.models.m4:M4", DeclaredM4),
    "mgl": ("wugflow.models.mgl:MGL", DeclaredMGL),
    "gcm": ("wugflow.models.gcm:GCM", DeclaredGCM),
    "maxent": ("wugflow.models.maxent:MaxEnt", DeclaredMaxEnt),
    "speaker": ("wugflow.models.speaker:Speaker", DeclaredSpeaker),
    "lm": ("wugflow.models.lm:LM", DeclaredLM),
}
"""Each name stands for a class, as a study would name it."""
DEFAULT_MODELS = [name for name, (_, declared) in MODELS.items() if not declared.needs.packages]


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
    """A name in `MODELS`, or a class of the user's. That is a record, and is never imported."""
    settings: dict[str, Any]
    seed: int
    view: View = View()
