"""What a model's class says about itself. A run is planned from this alone."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from wugflow.settings import base

PARTS = ("train", "heldout", "faps", "tested", "features")


@dataclass(frozen=True)
class Needs:
    """What a model needs to run."""

    queue: bool = False
    """Whether it is slow enough for a cluster's queue, where `gpu: true` then gets it a GPU."""
    memory_mb: int = 0
    """Beyond what the tables take."""
    packages: tuple[str, ...] = ()
    """Names to import. A missing one stops the run before any job."""
    environment: str = "core"
    """For `--sdm conda`: one of wugflow's `envs`, or the path of a conda file."""


class Declaration:
    Settings: ClassVar[type[base.Settings]] = base.Settings
    description: ClassVar[str] = ""
    """For the methods text, after "Model x was"."""
    learns_from: ClassVar[tuple[str, ...]] = ("train", "features")
    """The `PARTS` of a `Lexicon` that it is handed. It can read no others."""
    logarithms: ClassVar[bool] = False
    """Whether its scores are logarithms. If not, they are 0 or more."""
    inflects: ClassVar[bool] = True
    """Whether it can choose among forms that are given only as segments."""
    seeded: ClassVar[bool] = False
    """Whether it draws random numbers. Only then is it handed the study's `seed`."""
    needs: ClassVar[Needs] = Needs()

    @classmethod
    def files(cls, settings: dict[str, Any]) -> list[Path]:
        """Any other files that it reads, as absolute paths. It runs again when one changes."""
        return []

    @classmethod
    def parts(cls, settings: dict[str, Any]) -> list[str]:
        """`learns_from`, and the parts that come with it or that these settings call for."""
        return [*cls.learns_from, *["annotations"] * ("train" in cls.learns_from)]
