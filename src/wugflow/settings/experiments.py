"""Published experiments. Each is a folder with a `study.yaml` and perhaps a `prepare.py`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field, PositiveInt

from wugflow.errors import InputError
from wugflow.settings.base import WORKFLOW, Settings
from wugflow.settings.inputs import Inputs, Name, Preparation, Source
from wugflow.settings.validation import SettingError, read_yaml, refuse_repeated_keys, validate
from wugflow.settings.written import as_written

RelativePath = Annotated[str, Field(pattern=r"^\w[\w.+-]*(/\w[\w .+-]*)*$")]


class Pinned(NamedTuple):
    url: str
    blob: str
    """What `git hash-object` gives for the file."""


class Repository(Settings):
    repository: RelativePath
    commit: str = Field(pattern="^[0-9a-f]{40}$")
    files: dict[RelativePath, str]


class Experiment(Settings):
    title: str
    citation: str
    licence: str
    version: PositiveInt
    informed: list[Name] = []
    assumptions: list[str] = []
    sources: list[Repository]
    inputs: dict[str, Any]


class Collection:
    def __init__(self, folder: Path, mirror: str) -> None:
        bundled = WORKFLOW / "studies" / folder.name
        # A folder of results may well have the same name.
        is_theirs = any(folder.expanduser().glob("*/study.yaml"))
        is_ours = not is_theirs and len(folder.parts) == 1 and bundled.is_dir()
        self.folder = bundled if is_ours else folder.expanduser()
        self.mirror = mirror.rstrip("/")
        self.experiments = {
            f.parent.name: _read(f) for f in sorted(self.folder.glob("*/study.yaml"))
        }
        if not self.experiments:
            raise SettingError(("experiments",), f"no folder in {folder} has a study.yaml.")

    def pinned(self, name: str) -> dict[str, Pinned]:
        """An experiment's files, by their paths in the data folder."""
        return {
            f"{source.repository}/{path}": Pinned(
                f"{self.mirror}/{source.repository}/{source.commit}/{path}", blob
            )
            for source in self.experiments[name].sources
            for path, blob in source.files.items()
        }

    def settings(self, name: str) -> dict[str, Any]:
        """As they would stand under `inputs`."""
        experiment = self.experiments[name]
        about = experiment.model_dump(include={"citation", "licence", "version", "assumptions"})
        return experiment.inputs | {
            "title": experiment.title,
            "informed": experiment.informed,
            "about": about,
        }

    def located(self, name: str, inputs: Inputs, data: Path) -> Inputs:
        """A file is named by the last part of its path. Any other name is a prepared table's."""
        files = {Path(path).name: data / path for path in self.pinned(name)}
        code = self.folder / name / "prepare.py"

        def place(source: Source) -> Mapping[str, Any]:
            if str(source.file) in files:
                return {"file": files[str(source.file)]}
            own = data / source.file
            return (
                {"frame": str(source.file)} if code.exists() and not own.exists() else {"file": own}
            )

        located = inputs.with_sources(place)
        if code.exists():
            return located.model_copy(update={"prepare": Preparation(code=code, files=files)})
        return located


def informed_by_file() -> dict[str, list[str]]:
    """The models that each of the collection's files informed, by its hash.

    A report can then warn of that in any study that uses the file.
    """
    files = sorted(WORKFLOW.glob("studies/collection/*/study.yaml"))
    return {
        blob: experiment["informed"]
        for experiment in map(read_yaml, files)
        for source in experiment["sources"]
        for blob in source["files"].values()
        if experiment.get("informed")
    }


def _read(file: Path) -> Experiment:
    content = read_yaml(file)
    refuse_repeated_keys(file)
    try:
        experiment = validate(Experiment, as_written(content, [file]))
        validate(Inputs, {"holdout": 0} | experiment.inputs, ("inputs",))
    except SettingError as error:
        raise InputError(f"{file}: {error}") from None
    names = [Path(path).name for source in experiment.sources for path in source.files]
    for name in {name for name in names if names.count(name) > 1}:
        raise InputError(f"{file}: two sources are named {name}. Give each an experiment.")
    return experiment
