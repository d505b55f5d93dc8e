"""Making, saving and opening models of any kind. A stored model is data, never code."""

from importlib import import_module
from pathlib import Path
from typing import Any

from wugflow.errors import InputError
from wugflow.layout import DESCRIPTION
from wugflow.learning.model import Model
from wugflow.settings.models import MODELS, ModelSpec
from wugflow.storage import atomic, read_json, write_json


def new_model(spec: ModelSpec) -> Model[Any]:
    kind = MODELS[spec.kind]
    model: Model[Any] = getattr(import_module(f"wugflow.models.{kind.module}"), kind.name)(
        kind.settings(**spec.settings)
    )
    return model


def save_model(model: Model[Any], spec: ModelSpec, record: dict[str, Any], folder: Path) -> None:
    with atomic(folder) as scratch:
        scratch.mkdir()
        model.save(scratch)
        contents = sorted(path.name for path in scratch.iterdir())
        write_json(
            {**record, "model": spec.model_dump(), "contents": contents}, scratch / DESCRIPTION
        )


def read_spec(folder: Path) -> ModelSpec:
    spec = ModelSpec(**read_json(folder / DESCRIPTION)["model"])
    if spec.kind not in MODELS:
        raise InputError(
            f"{folder} holds an unknown kind of model, {spec.kind!r}. Upgrade wugflow."
        )
    return spec


def load_model(folder: Path) -> Model[Any]:
    model = new_model(read_spec(folder))
    model.load(folder)
    return model
