"""Validating settings, with faults reported by file, line and remedy."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from wugflow.errors import InputError, suggest

Place = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)


class SettingError(InputError):
    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(f"setting `{'.'.join(map(str, place))}`: {problem}" if place else problem)
        self.place = place

    def located(self, files: Sequence[Path]) -> InputError:
        """The same error, headed by the line that sets most of its place. Later files win."""
        depth, line, file = max(
            ((*_find(self.place, file), file) for file in reversed(files)),
            key=lambda found: found[0],
            default=(0, 0, None),
        )
        return InputError(f"{file}, line {line}: {self}") if depth else self


def refuse_repeated_keys(file: Path, node: Any = None) -> None:
    """YAML keeps the last of two equal keys, which would silently lose, say, a filter."""
    node = node or yaml.compose(file.read_bytes())
    seen = set()
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if str(key.value) in seen:
            line = key.start_mark.line + 1
            raise InputError(f"{file}, line {line}: `{key.value}` is set twice. Join the two.")
        seen.add(str(key.value))
        refuse_repeated_keys(file, value)


def _find(place: Place, file: Path) -> tuple[int, int]:
    node, depth, line = yaml.compose(file.read_bytes()), 0, 0
    for key in place:
        entries = node.value if isinstance(node, yaml.MappingNode) else []
        for name, value in entries:
            if name.value == key:
                node, depth, line = value, depth + 1, name.start_mark.line + 1
                break
        else:
            # A mapping that lacks the key did not set it, unless the fault is that it is missing.
            break
    return depth, line


def validate(model: type[M], values: Any, place: Place = ()) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as failure:
        errors = failure.errors()
        error = next((e for e in errors if e["type"] == "extra_forbidden"), errors[0])
        path = tuple(part for part in error["loc"] if "[" not in str(part))
        if error["type"] == "extra_forbidden":
            problem = _no_such_setting(_model_at(model, path[:-1]), str(path[-1]))
        elif error["type"] == "missing":
            problem = "this is required. Add it."
        elif error["type"] == "value_error":
            problem = f"{error['ctx']['error']}."
        else:
            problem = f"{error['msg']}, not {error['input']!r}. See config.yaml for its use."
        raise SettingError((*place, *path), problem) from None


def _no_such_setting(model: type[BaseModel], name: str) -> str:
    """A class says under `retired` what to do about the settings that it once had."""
    if remedy := getattr(model, "retired", {}).get(name):
        return f"{remedy}."
    return f"no such setting. {suggest(name, set(model.model_fields) - {'frame'})}"


def _model_at(model: type[BaseModel], path: Place) -> type[BaseModel]:
    for key in path:
        if key in model.model_fields:
            model = _model_in(model.model_fields[str(key)].annotation) or model
    return model


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def read_yaml(file: Path) -> dict[str, Any]:
    try:
        config = yaml.safe_load(file.read_bytes()) or {}
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{file} cannot be read as a study: {error}") from None
    if not isinstance(config, dict):
        raise InputError(f"{file} is not a study file. Write settings as `name: value`.")
    return config
