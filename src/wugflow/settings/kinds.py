"""The class that a study or an argument names: `mgl`, `file.py:Class` or `package:Class`."""

import sys
from collections.abc import Sequence
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from wugflow.errors import InputError, suggest
from wugflow.settings.base import Settings
from wugflow.settings.declaration import PARTS, Declaration
from wugflow.settings.models import MODELS

_FROM_FILE = "_wugflow_"


class Kind(NamedTuple):
    name: str
    """Without folders, for the records."""
    reference: str
    """What `model_class` takes."""
    declared: type[Declaration]

    @property
    def built_in(self) -> str | None:
        """The model of wugflow's that it is or extends, whose defaults it starts from."""
        return next((n for n, (_, d) in MODELS.items() if issubclass(self.declared, d)), None)


def kind_of(model: str | type, folders: Sequence[Path] = (Path(),)) -> Kind:
    """A file is looked for in `folders`. A class of the user's is imported."""
    if isinstance(model, type):
        return Kind(model.__name__, "", _checked(model, model.__name__))
    for name, (reference, declared) in MODELS.items():
        if model in (name, reference):
            return Kind(name, reference, declared)
    module, colon, name = model.rpartition(":")
    if not colon:
        raise InputError(
            f"there is no model {model!r}. {suggest(model, MODELS)} One of your own is named as "
            "in my_models.py:KNN."
        )
    if module.endswith(".py"):
        places = [folder / Path(module).expanduser() for folder in folders]
        if not (file := next((place for place in places if place.is_file()), None)):
            raise InputError(f"{places[0]} does not exist. Correct the name of the model's file.")
        reference = f"{file.resolve()}:{name}"
        return Kind(f"{file.name}:{name}", reference, model_class(reference))
    return Kind(model, model, model_class(model))


def model_class(reference: str) -> Any:
    place, _, name = reference.rpartition(":")
    if place.endswith(".py"):
        module = _run(Path(place))
    elif place and find_spec(place.partition(".")[0]) and find_spec(place):
        module = import_module(place)
    else:
        raise InputError(f"no module {place!r} is installed. Install it, or name a .py file.")
    classes = [key for key, value in vars(module).items() if isinstance(value, type)]
    if name not in classes:
        raise InputError(f"{place} has no class {name!r}. {suggest(name, classes)}")
    return _checked(getattr(module, name), name)


def _run(file: Path) -> ModuleType:
    """From its text, since a cached compilation can miss an edit made within a second."""
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    text = file.read_bytes()
    name = _FROM_FILE + sha256(text).hexdigest()[:16]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    exec(compile(text, file, "exec"), vars(module))
    return module


def source_of(own: type) -> str | None:
    """A hash of the text that defined a class, if that was named as `file.py:Class`."""
    module = own.__module__
    return module.removeprefix(_FROM_FILE) if module.startswith(_FROM_FILE) else None


def _checked(found: type, name: str) -> type[Declaration]:
    if not issubclass(found, Declaration):
        raise InputError(f"{name} is no model. Declare it as `class {name}(wugflow.Model)`.")
    if lacking := sorted(getattr(found, "__abstractmethods__", ())):
        raise InputError(f"{name} has no {' or '.join(lacking)}. Add that method.")
    if not issubclass(found.Settings, Settings):
        raise InputError(f"Declare {name}'s settings as `class Settings(wugflow.Settings)`.")
    for setting in {"model", "weighting", "min_count", "properties"} & set(
        found.Settings.model_fields
    ):
        raise InputError(f"{name} has a setting `{setting}`, as every model has. Rename it.")
    for part in set(found.learns_from) - set(PARTS):
        raise InputError(f"{name} learns from {part!r}, which is no part. {suggest(part, PARTS)}")
    return found
