"""Training, saving and opening models of any kind. A stored model is data, never code."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from wugflow.data.files import blob_id
from wugflow.errors import InputError
from wugflow.layout import DESCRIPTION
from wugflow.learning.migration import upgraded, upgraded_spec
from wugflow.learning.model import Lexicon, Model
from wugflow.settings.kinds import Kind, model_class, source_of
from wugflow.settings.models import MODELS, ModelSpec
from wugflow.storage import read_json, read_parquet, write_json, write_parquet

ModelClass = type[Model[Any]]


def new_model(spec: ModelSpec, own: ModelClass | None = None) -> Model[Any]:
    """`own` is its class, if that is the user's."""
    found: ModelClass = own or model_class(MODELS[spec.kind][0])
    return found(found.Settings(**spec.settings))


def saves(model: Model[Any]) -> bool:
    return type(model).save is not Model.save


def train_model(
    model: Model[Any], spec: ModelSpec, lexicon: Lexicon, record: dict[str, Any], folder: Path
) -> None:
    """Fit and save it. Of one that does not save, the lexicon is kept instead."""
    if saves(model):
        model.fit(lexicon, spec.seed)
    save_model(model, spec, record, folder, lexicon)


def save_model(
    model: Model[Any],
    spec: ModelSpec,
    record: dict[str, Any],
    folder: Path,
    lexicon: Lexicon | None = None,
) -> None:
    folder.mkdir(parents=True)
    if saves(model) or lexicon is None:
        model.save(folder)
    else:
        _save_lexicon(lexicon, folder)
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    contents = {path.relative_to(folder).as_posix(): blob_id(path) for path in files}
    facts = {"model": spec.model_dump(), "description": model.description, "seeded": model.seeded}
    facts |= {"source": source_of(type(model))}
    write_json({**record, **facts, "contents": contents}, folder / DESCRIPTION)


def read_spec(folder: Path) -> ModelSpec:
    return ModelSpec(**read_json(folder / DESCRIPTION)["model"])


def class_of(folder: Path, given: Sequence[Kind]) -> ModelClass | None:
    """The one of the user's classes that a stored model was trained with."""
    record = read_json(folder / DESCRIPTION)
    kind, source = record["model"]["kind"], record.get("source")
    fitting = [
        own
        for own in given
        if own.declared.__name__ == kind.rpartition(":")[2]
        and (not source or source_of(own.declared) in (source, None))
    ]
    fitting = [own for own in fitting if own.name == kind] or fitting
    if len({(own.declared.__module__, own.declared.__qualname__) for own in fitting}) > 1:
        raise InputError(f"Several of the classes could be that of {folder}. Name only its own.")
    return cast(ModelClass, fitting[0].declared) if fitting else None


def load_model(
    folder: Path, sources: Mapping[str, str] | None = None, own: ModelClass | None = None
) -> Model[Any]:
    """`sources` is for a model of format 1; see `upgraded`."""
    spec = read_spec(folder)
    if spec.kind not in MODELS and not own:
        raise InputError(
            f"{folder} holds a model of the class {spec.kind}. Results never make wugflow run "
            "code, so name that class with `--code`, or `code=` in Python. If its file has changed "
            "since, run the study again."
        )
    contents = read_json(folder / DESCRIPTION)["contents"]
    for name in contents:
        file = folder / name
        # Format 1 listed the files without their hashes.
        if not file.is_file() or (isinstance(contents, dict) and blob_id(file) != contents[name]):
            raise InputError(f"{file} is missing or has changed. Run the study again.")
    model = new_model(upgraded_spec(folder, spec), own)
    with upgraded(folder, sources or {}) as readable:
        if saves(model):
            model.load(readable)
        else:
            model.fit(_load_lexicon(readable), spec.seed)
    return model


def _save_lexicon(lexicon: Lexicon, folder: Path) -> None:
    parts = lexicon.parts()
    for name in ("train", "heldout"):
        if (table := parts.pop(name)) is not None:
            write_parquet(table, folder / f"{name}.parquet")
    write_json(parts, folder / "lexicon.json")


def _load_lexicon(folder: Path) -> Lexicon:
    parts = read_json(folder / "lexicon.json")
    parts |= {
        path.stem: read_parquet(path)
        for path in map(folder.joinpath, ("train.parquet", "heldout.parquet"))
        if path.exists()
    }
    return Lexicon(**parts)
