"""How a study names a language's files and says what is in them."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from wugflow.settings.base import Settings

Role = Literal["lemma", "form", "tag", "rating", "response", "participant", "class", "score"]
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w-]*$")]
"""Names become parts of paths and of column headers."""


def _listed(value: Any) -> list[Any]:
    values = value if isinstance(value, list) else [value]
    if any(isinstance(item, bool) for item in values):
        raise ValueError('put words such as "yes", "no" and "true" in quotes')
    return values


Values = Annotated[list[str], BeforeValidator(_listed)]

TRAIN, HELDOUT, DEV, TEST = DATASETS = ("train", "dev", "judgements.dev", "judgements.tst")
WUG_SETS = {DEV: "dev", TEST: "tst"}
"""Datasets (c) and (d), and their names in score files."""
TASK_SCALE = (0.0, 7.0)


class Source(Settings):
    """A table in a file. A bare file name stands for `{file: NAME}`."""

    file: Path
    columns: dict[Role, str] = {}
    sheet: str | None = None
    encoding: str = "utf-8"
    keep: dict[str, Values] = {}
    drop: dict[str, Values] = {}
    at_least: dict[str, float] = {}
    frame: Any = Field(default=None, exclude=True)
    """A DataFrame that a Python caller gives in place of the file."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        if hasattr(value, "columns") and hasattr(value, "to_numpy"):
            return {"file": "DataFrame", "frame": value}
        if isinstance(value, dict) and hasattr(value.get("file"), "to_numpy"):
            return {**value, "file": "DataFrame", "frame": value["file"]}
        return {"file": value} if isinstance(value, str | Path) else value

    def under(self, folder: Path, language: str = "{language}") -> Self:
        file = Path(str(self.file).replace("{language}", language)).expanduser()
        return self.model_copy(update={"file": folder / file})


class LexiconSource(Source):
    citation_cell: str | None = None


class Measure(Source):
    """A file of responses to wugs."""

    kind: Literal["rating", "production", "choice"] = "rating"
    scale: tuple[float, float] | Literal["unbounded"] | None = None
    aggregate: Literal["mean", "median"] | None = None
    classes: dict[str, str] = {}
    first_in_class: bool = False

    @field_validator("scale")
    @classmethod
    def _ordered(cls, scale: Any) -> Any:
        if isinstance(scale, tuple) and scale[0] >= scale[1]:
            raise ValueError("write the scale as [lowest, highest]")
        return scale


class Inputs(Settings):
    """One language's files, and how to read its words and tags."""

    lexicon: LexiconSource
    heldout: LexiconSource | None = None
    wugs: Source | None = None
    responses: dict[Name, Measure] = {}
    test: Measure | None = None
    features: Source | None = None
    holdout: float = Field(ge=0, lt=1)
    tag: str | None = None
    notation: Literal["ipa", "spelling"] | None = None
    segmented: bool | None = None
    same_segments: dict[str, str] = {}
    same_tags: dict[str, str] = {}
    predict_from: Annotated[Values, Field(min_length=1)] = ["lemma"]
    simulated: bool = False
    settings: dict[str, dict[str, Any]] = Field(default={}, exclude=True)
    """Model settings for this language alone; `Study.model` applies them."""

    @model_validator(mode="after")
    def _forms_are_listed(self) -> Self:
        first = next(iter(self.responses.values()), None)
        if (first and first.kind != "rating" and not self.wugs) or (
            self.test and self.test.kind != "rating"
        ):
            raise ValueError(
                "productions and choices do not list the forms to score. Put them under "
                "`responses`, and name a file of lemmas and forms under `wugs`"
            )
        return self

    def under(self, folder: Path) -> Self:
        """The same inputs, with file names taken as relative to `folder`."""
        moved = {name: value.under(folder) for name, value in self if isinstance(value, Source)}
        responses = {name: measure.under(folder) for name, measure in self.responses.items()}
        return self.model_copy(update={**moved, "responses": responses})

    def sources(self) -> list[Source]:
        named = [self.lexicon, self.heldout, self.wugs, self.test, self.features]
        return [source for source in (*named, *self.responses.values()) if source]

    def wug_sets(self) -> list[str]:
        present = {DEV: self.wugs or self.responses, TEST: self.test}
        return [dataset for dataset in WUG_SETS if present[dataset]]
