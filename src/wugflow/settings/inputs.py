"""How a study names a language's files and says what is in them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PositiveInt,
    StringConstraints,
    field_validator,
    model_validator,
)

from wugflow.settings.base import Settings

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w-]*$")]
"""Names become parts of paths and of column headers."""


def _listed(value: Any) -> list[Any]:
    values = value if isinstance(value, list) else [value]
    if any(isinstance(item, bool) for item in values):
        raise ValueError('put words such as "yes", "no" and "true" in quotes')
    return values


Values = Annotated[list[str], BeforeValidator(_listed)]
Weighting = Literal["types", "log_tokens", "tokens"]

TRAIN, HELDOUT, DEV, TEST = DATASETS = ("train", "dev", "judgements.dev", "judgements.tst")
WUG_SETS = {DEV: "dev", TEST: "tst"}
"""Datasets (c) and (d), and their names in score files."""
ROLES = {
    "lemma",
    "form",
    "tag",
    "lexeme",
    "spelling",
    "spelled_form",
    "count",
    "share",
    "n",
    "item",
}
ROLES |= {"rating", "response", "chosen", "participant", "class", "score", "segment"}
"""What a column can be for. The readers make two more, `pair` and `rival`."""
TASK_SCALE = (0.0, 7.0)


class Source(Settings):
    """A table in a file. A bare file name stands for `{file: NAME}`."""

    file: Path
    """It may have `*` in it, for several files with the same columns."""
    columns: dict[str, str | Annotated[list[str], Field(min_length=1)] | None] = {}
    """Role -> header or number. A list is for rivals on one row, and null for no such column."""
    header: bool | None = None
    sheet: str | None = None
    encoding: str = "utf-8"
    wide: str | None = None
    """What the header of an item's column looks like, as in `{lemma} - {form}`."""
    recode: dict[str, dict[str, str]] = {}
    keep: dict[str, Values] = {}
    drop: dict[str, Values] = {}
    at_least: dict[str, float] = {}
    frame: Any = None
    """A DataFrame that a Python caller gives in place of the file."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        if hasattr(value, "columns") and hasattr(value, "to_numpy"):
            return {"file": "DataFrame", "frame": value}
        if isinstance(value, dict) and hasattr(value.get("file"), "to_numpy"):
            return {**value, "file": "DataFrame", "frame": value["file"]}
        return {"file": value} if isinstance(value, str | Path) else value

    def mentioned(self) -> list[str]:
        """The columns that its settings name."""
        roles = ([c] if isinstance(c, str) else c or [] for c in self.columns.values())
        named = [*self.recode, *self.keep, *self.drop, *self.at_least]
        return [*named, *(column for columns in roles for column in columns)]

    def under(self, folder: Path, language: str = "{language}") -> Self:
        file = Path(str(self.file).replace("{language}", language)).expanduser()
        return self.model_copy(update={"file": folder / file})


class LexiconSource(Source):
    citation_cell: str | None = None


class Measure(Source):
    """A file of responses to wugs."""

    kind: Literal["rating", "production", "choice"] = "rating"
    scale: tuple[float, float] | Literal["unbounded", "task"] | None = None
    """`task` is 0 to 7, taken on trust because of the file's name."""
    aggregate: Literal["mean", "median"] | None = None
    classes: dict[str, str] = {}
    first_in_class: bool = False
    min_people: PositiveInt = 2
    covariates: Values = []
    interactions: Values = []

    def mentioned(self) -> list[str]:
        return [*super().mentioned(), *self.covariates, *self.interactions]

    @field_validator("scale")
    @classmethod
    def _ordered(cls, scale: Any) -> Any:
        if isinstance(scale, tuple) and scale[0] >= scale[1]:
            raise ValueError("write the scale as [lowest, highest]")
        return scale


class Preparation(Settings):
    """A file whose function `prepare` makes tables of what the readers cannot read."""

    code: Path
    files: dict[str, Path]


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
    capitals: bool | None = None
    particles: bool | None = None
    properties: Values = []
    default_classes: Literal["change", "frequency"] = "change"
    same_segments: dict[str, str] = {}
    same_tags: dict[str, str] = {}
    predict_from: Annotated[Values, Field(min_length=1)] = ["lemma"]
    simulated: bool = False
    title: str | None = None
    carrier: str | None = None
    informed: Values = []
    """The models whose design or defaults were chosen with these responses in view."""
    about: dict[str, Any] = {}
    """Of a published experiment: its citation, licence, version and our assumptions."""
    prepare: Preparation | None = None
    weighting: Weighting | None = Field(default=None, exclude=True)
    min_count: float | None = Field(default=None, ge=0, exclude=True)
    settings: dict[str, dict[str, Any]] = Field(default={}, exclude=True)
    """These three are for the language's models; `Study.model` applies them."""

    @field_validator("properties")
    @classmethod
    def _no_role(cls, names: list[str]) -> list[str]:
        for name in (name for name in names if name.lower() in {*ROLES, "pair", "rival"}):
            raise ValueError(
                f"`{name}` has another use. Call the property `word_{name}`, and give its files "
                f"`columns: {{word_{name}: {name}}}`"
            )
        return names

    @field_validator("same_segments")
    @classmethod
    def _no_null(cls, same: dict[str, str]) -> dict[str, str]:
        if "null" in same.values():
            raise ValueError('to leave a segment out, write ""')
        return same

    def under(self, folder: Path) -> Self:
        """The same inputs, with file names taken as relative to `folder`."""
        return self.with_sources(lambda source: {"file": source.under(folder).file})

    def with_sources(self, changes: Callable[[Source], Mapping[str, Any]]) -> Self:
        def changed(source: Source) -> Source:
            return source.model_copy(update=changes(source))

        own = {name: changed(value) for name, value in self if isinstance(value, Source)}
        responses = {name: changed(measure) for name, measure in self.responses.items()}
        return self.model_copy(update={**own, "responses": responses})

    def files(self) -> list[Path]:
        named = [source.file for source in self.sources() if source.frame is None]
        return [*named, *(self.prepare.files.values() if self.prepare else ())]

    def sources(self) -> list[Source]:
        named = [self.lexicon, self.heldout, self.wugs, self.test, self.features]
        return [source for source in (*named, *self.responses.values()) if source]

    def wug_sets(self) -> list[str]:
        present = {DEV: self.wugs or self.responses, TEST: self.test}
        return [dataset for dataset in WUG_SETS if present[dataset]]
