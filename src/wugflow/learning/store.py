"""Making, saving and opening models of any kind. A stored model is data, never code."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from wugflow.data.files import blob_id
from wugflow.errors import InputError
from wugflow.layout import DESCRIPTION
from wugflow.learning.migration import upgraded
from wugflow.learning.model import Model
from wugflow.settings.models import MODELS, ModelSpec
from wugflow.storage import read_json, write_json


def new_model(spec: ModelSpec) -> Model[Any]:
    kind = MODELS[spec.kind]
    model: Model[Any] = getattr(import_module(f"wugflow.models.{kind.module}"), kind.name)(
        kind.settings(**spec.settings)
    )
    return model


def save_model(model: Model[Any], spec: ModelSpec, record: dict[str, Any], folder: Path) -> None:
    folder.mkdir(parents=True)
    model.save(folder)
    contents = {path.name: blob_id(path) for path in sorted(folder.iterdir())}
    write_json({**record, "model": spec.model_dump(), "contents": contents}, folder / DESCRIPTION)


def read_spec(folder: Path) -> ModelSpec:
    spec = ModelSpec(**read_json(folder / DESCRIPTION)["model"])
    if spec.kind not in MODELS:
        raise InputError(
            f"{folder} holds an unknown kind of model, {spec.kind!r}. Upgrade wugflow."
        )
    return spec


def load_model(folder: Path, sources: Mapping[str, str] | None = None) -> Model[Any]:
    """`sources` is for a model of format 1; see `upgraded`."""
    model = new_model(read_spec(folder))
    contents = read_json(folder / DESCRIPTION)["contents"]
    for name in contents:
        file = folder / name
        # Format 1 listed the files without their hashes.
        if not file.is_file() or (isinstance(contents, dict) and blob_id(file) != contents[name]):
            raise InputError(f"{file} is missing or has changed. Run the study again.")
    with upgraded(folder, sources or {}) as readable:
        model.load(readable)
    return model
