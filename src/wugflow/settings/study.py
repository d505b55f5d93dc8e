"""A study: the user's settings laid over the defaults, checked, with every file found."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, NonNegativeInt, create_model

from wugflow.columns import RESPONSE_COLUMNS
from wugflow.errors import InputError, suggest
from wugflow.settings.base import WORKFLOW, Settings, defaults
from wugflow.settings.evaluation import EvaluationSettings
from wugflow.settings.experiments import Collection, Pinned
from wugflow.settings.folder import folder_inputs, languages_in
from wugflow.settings.inputs import WUG_SETS, Inputs, Name, Source, Weighting
from wugflow.settings.kinds import Kind, kind_of
from wugflow.settings.models import DEFAULT_MODELS, MODELS, ModelSpec
from wugflow.settings.patterns import PatternSettings
from wugflow.settings.specs import model_spec, refuse_missing_packages, refuse_unknown_properties
from wugflow.settings.tuning import Grid, base_of, points
from wugflow.settings.validation import (
    Place,
    SettingError,
    read_yaml,
    refuse_repeated_keys,
    validate,
)
from wugflow.settings.written import as_written

EXAMPLE = WORKFLOW / "studies" / "example"
_FILES = {"lexicon", "heldout", "wugs", "responses", "test", "features"}
_RESERVED = {"all", "logs", "figures", "latex", "downloads", "set_aside"}
SUMMARY_TABLES: tuple[str, ...] = ("evaluation", "classes", "differences", "accuracy", "datasets")
SUMMARY_TABLES += ("regressions", "additions", "standings", "tuning")
DATA_TABLES = ("items", "trials")
"""For other programs, so they have no LaTeX version."""


def as_list(value: Any) -> Any:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


Names = Annotated[list[Name], BeforeValidator(as_list), Field(min_length=1)]


class AccuracySettings(Settings):
    items: NonNegativeInt
    cells: Literal["all", "tested"] | list[str]


class Download(Settings):
    url: str = Field(pattern="^https?://")
    files: dict[Annotated[str, Field(pattern=r"^\w[\w.-]*$")], str]


class System(Settings):
    dev: Source | None = None
    tst: Source | None = None
    languages: Names | None = None
    logarithms: bool | None = None
    """null: if any score is negative."""


class _General(Settings):
    data: Path | None
    results: Path | None
    languages: Names | None
    models: Names | None
    seed: NonNegativeInt
    holdout: float = Field(ge=0, lt=1)
    weighting: Weighting
    min_count: float = Field(ge=0)
    gpu: bool
    device: Literal["auto", "cpu", "cuda"]
    verbose: bool
    preset: str | None
    presets: dict[str, dict[str, Any]]
    patterns: PatternSettings
    accuracy: AccuracySettings
    evaluation: EvaluationSettings
    variants: dict[Name, dict[str, Any]]
    tune: dict[Name, Grid]
    systems: dict[Name, System]
    download: Download | None
    experiments: Path | None
    mirror: str = Field(pattern="^https?://")
    inputs: dict[Name, dict[str, Any]]


_blocks: dict[str, Any] = {name: (declared.Settings, ...) for name, (_, declared) in MODELS.items()}
_FOR_MODELS = {*MODELS, "seed", "weighting", "min_count"}
_Config = create_model("Config", __base__=_General, **_blocks)


def overlay(base: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings merge and all else replaces, as with Snakemake's --configfile."""
    merged = dict(base)
    for key, value in top.items():
        both = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = overlay(base[key], value) if both else value
    return merged


class Study:
    def __init__(self, config: Mapping[str, Any], files: Sequence[Path] = ()) -> None:
        """`files` are where the settings came from; they place faults, and models' files."""
        self._folders = [*(file.parent for file in reversed(files)), Path()]
        for file in files:
            refuse_repeated_keys(file)
        try:
            self._resolve(as_written(config, files))
        except SettingError as error:
            own = [WORKFLOW / "config.yaml"] if error.place[0] not in config else []
            raise error.located([*own, *files]) from None

    def _resolve(self, config: dict[str, Any]) -> None:
        layered = overlay(defaults(), config)
        if (preset := layered["preset"]) is not None:
            if str(preset) not in layered["presets"]:
                raise SettingError(("preset",), suggest(str(preset), layered["presets"]))
            layered = overlay(overlay(defaults(), layered["presets"][preset]), config)
        self.settings = settings = validate(_Config, layered)
        names_files = any(inputs.keys() & _FILES for inputs in settings.inputs.values())
        self.collection = settings.experiments and Collection(settings.experiments, settings.mirror)
        published = settings.download or self.collection
        self.downloads = bool(published) and settings.data is None
        data = settings.data or (Path() if names_files or published else EXAMPLE)
        self.results = (settings.results or Path("results") / data.resolve().name).expanduser()
        if "{" in str(self.results):
            raise SettingError(("results",), "Snakemake cannot use a path with braces. Change it.")
        self.data = self.results / "downloads" if self.downloads else data.expanduser()
        self.inputs = self._find_inputs()
        self.models = list(dict.fromkeys(settings.models or [*DEFAULT_MODELS, *settings.variants]))
        self.grids = {name: points(name, grid) for name, grid in settings.tune.items()}
        self.trained = [*self.models, *(point for grid in self.grids.values() for point in grid)]
        """The models, and the points of their grids."""
        self._check_names()
        named = [
            *self.trained,
            *self.grids,
            *(name for inputs in self.inputs.values() for name in inputs.settings),
        ]
        self.kinds = {name: self._kind(name) for name in dict.fromkeys(named)}
        self._specs = {
            (language, name): self._spec(language, name)
            for language, inputs in self.inputs.items()
            for name in (*self.trained, *inputs.settings)
        }
        for name in self.trained:
            refuse_missing_packages(self.kinds[name], ("models",))
            if not any(name in self.trained_for(language) for language in self.inputs):
                raise SettingError(("models",), f"{name} needs a language that has a `carrier`.")

    def _kind(self, name: str) -> Kind:
        name = base_of(name)
        try:
            model = self.settings.variants.get(name, {"model": name})["model"]
            return kind_of(model, [*self._folders, self.data])
        except InputError as error:
            raise SettingError(("variants", name, "model"), str(error)) from None

    def _find_inputs(self) -> dict[str, Inputs]:
        settings = self.settings
        if not self.downloads and not self.data.is_dir():
            raise SettingError(("data",), f"{self.data.resolve()} is not a folder. Correct it.")
        present = [path.name for path in self.data.glob("*")]
        names = set(settings.download.files if settings.download else present)
        named = [language for language, inputs in settings.inputs.items() if "lexicon" in inputs]
        experiments = self.collection.experiments if self.collection else {}
        found = list(dict.fromkeys([*experiments, *named, *languages_in(names)]))
        if not found:
            raise InputError(
                f"{self.data.resolve()} has no file named like `eng.train`. Rename the lexicon so, "
                "or name it under `inputs` in a study file."
            )
        for system, listed in settings.systems.items():
            for language in set(listed.languages or ()) - set(found):
                raise SettingError(("systems", system, "languages"), suggest(language, found))
        for key, languages in (
            ("languages", settings.languages or []),
            ("inputs", settings.inputs),
        ):
            for language in languages:
                if language not in found:
                    lacking = (
                        "no such experiment"
                        if experiments
                        else f"{self.data / language}.train does not exist"
                    )
                    problem = f"{lacking}. {suggest(language, found)}"
                    raise SettingError((key, language), problem)
        inputs = {}
        for language in settings.languages or found:
            if language in _RESERVED:
                raise InputError(
                    f"{language!r} has another use in the results. Rename the language."
                )
            inputs[language] = self._inputs(language, names)
        return inputs

    def _inputs(self, language: str, names: set[str]) -> Inputs:
        own, collection = self.settings.inputs.get(language, {}), self.collection
        published = collection and language in collection.experiments
        if collection and published:
            values = overlay(collection.settings(language), own)
        else:
            values = folder_inputs(language, self.data, names, own)
        checked = validate(
            Inputs, {"holdout": self.settings.holdout} | values, ("inputs", language)
        )
        if collection and published:
            return collection.located(language, checked, self.data)
        return checked.under(self.data)

    def titles(self) -> dict[str, str]:
        """What readers see for each language. No two are the same."""
        given = {name: inputs.title or name for name, inputs in self.inputs.items()}
        taken = [*given.values(), "all"]
        return {name: f"{t} ({name})" if taken.count(t) > 1 else t for name, t in given.items()}

    def pinned(self, language: str) -> dict[str, Pinned]:
        """The published files that a language may use, by their paths in the data folder."""
        if self.collection and language in self.collection.experiments:
            return self.collection.pinned(language)
        download = self.settings.download
        files = download.files.items() if download else ()
        return {name: Pinned(f"{download.url}/{name}", blob) for name, blob in files if download}

    def official(self, language: str) -> dict[str, str]:
        return {Path(path).name: pinned.blob for path, pinned in self.pinned(language).items()}

    def to_download(self) -> dict[str, Pinned]:
        languages = self.inputs if self.downloads else ()
        return {path: pin for language in languages for path, pin in self.pinned(language).items()}

    def _check_names(self) -> None:
        settings = self.settings
        known = [*MODELS, *settings.variants]
        for name, variant in settings.variants.items():
            if name in MODELS:
                raise SettingError(("variants", name), "a model has this name. Choose another.")
            if not isinstance(variant.get("model"), str):
                raise SettingError(("variants", name), "name the model to vary under `model`.")
            declared = [
                p for inputs in settings.inputs.values() for p in inputs.get("properties", [])
            ]
            declared += [p for inputs in self.inputs.values() for p in inputs.properties]
            refuse_unknown_properties(variant, declared, ("variants", name))
        if settings.evaluation.class_table in (*SUMMARY_TABLES, *DATA_TABLES):
            raise SettingError(("evaluation", "class_table"), "a table has this name. Change it.")
        for name in settings.systems.keys() & set(known):
            raise SettingError(("systems", name), "a model has this name. Choose another.")
        for key in ("variants", "systems"):
            for name in getattr(settings, key).keys() & {*RESPONSE_COLUMNS, "ranking"}:
                raise SettingError(
                    (key, name), "the results have another use for this name. Change it."
                )
        places: list[tuple[Place, str]] = [(("models",), name) for name in self.models]
        places += [(("tune", name), name) for name in settings.tune]
        for language, inputs in self.inputs.items():
            for name, layer in inputs.settings.items():
                places.append((("inputs", language, "settings", name), name))
                refuse_unknown_properties(layer, inputs.properties, places[-1][0])
        for place, name in places:
            if name not in known:
                raise SettingError(place, f"there is no model {name!r}. {suggest(name, known)}")

    def _spec(self, language: str, point: str) -> ModelSpec:
        name = base_of(point)
        variant = dict(self.settings.variants.get(name, {"model": name}))
        del variant["model"]
        inputs = self.inputs[language]
        layers: list[tuple[Place, dict[str, Any]]] = [
            (("variants", name), variant),
            (("inputs", language, "settings", name), inputs.settings.get(name, {})),
            (("tune", name), self.grids.get(name, {}).get(point, {})),
        ]
        return model_spec(
            self.kinds[name], self.settings.model_dump(include=_FOR_MODELS), inputs, layers
        )

    def model(self, language: str, model: str) -> ModelSpec:
        return self._specs[language, model]

    def trained_for(self, language: str) -> list[str]:
        """A model that reads a carrier sentence runs only where there is one."""
        return [m for m in self.trained if self.model(language, m).settings.get("carrier", True)]

    def models_of(self, language: str) -> list[str]:
        return [name for name in self.trained_for(language) if name in self.models]

    def grids_of(self, language: str) -> dict[str, dict[str, dict[str, Any]]]:
        trained = set(self.trained_for(language))
        return {name: grid for name, grid in self.grids.items() if grid.keys() <= trained}

    def specs(self, language: str) -> list[ModelSpec]:
        return [self.model(language, model) for model in self.trained_for(language)]

    def systems(self, language: str) -> dict[str, dict[str, Source]]:
        """Other people's score files for a language, by system and dataset."""
        return {
            name: {
                dataset: source.under(self.data, language)
                for dataset, short in WUG_SETS.items()
                if (source := getattr(system, short))
            }
            for name, system in self.settings.systems.items()
            if language in (system.languages or [language])
        }


def load_study(file: Path | str | None, data: Path | str | None) -> Study:
    """A study as `--configfile FILE --config data=DATA` would give it."""
    config = read_yaml(Path(file)) if file else {}
    return Study(config | ({"data": data} if data else {}), [Path(file)] if file else [])
