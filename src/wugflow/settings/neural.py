"""Settings of the LSTM models M1, M2 and M3."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from wugflow.settings.base import Settings


class NetworkSettings(Settings):
    embedding: PositiveInt
    units: PositiveInt
    dropout: float = Field(ge=0, lt=1)
    label_smoothing: float = Field(ge=0, lt=1)
    learning_rate: PositiveFloat
    batch_size: PositiveInt
    min_batches: PositiveInt
    epochs: PositiveInt
    checkpoints: (
        Literal["later", "last", "best"] | Annotated[list[PositiveInt], Field(min_length=1)]
    )
    seeds: PositiveInt
    threads: PositiveInt

    @model_validator(mode="after")
    def _checkpoints_are_reached(self) -> Self:
        if isinstance(self.checkpoints, list) and max(self.checkpoints) > self.epochs:
            raise ValueError("a checkpoint lies beyond the last epoch; raise `epochs`")
        return self


class EncoderDecoderSettings(NetworkSettings):
    cells: Literal["all", "tested"]
