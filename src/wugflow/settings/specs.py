"""A model's settings, from the layers in which a study gives them."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from wugflow.settings.inputs import Inputs
from wugflow.settings.kinds import Kind
from wugflow.settings.models import ModelSpec, View
from wugflow.settings.validation import Place, SettingError, validate

Layers = Sequence[tuple[Place, Mapping[str, Any]]]


def model_spec(kind: Kind, config: Mapping[str, Any], inputs: Inputs, layers: Layers) -> ModelSpec:
    """A model with the study's settings, then its language's, then those of each layer."""
    declared = kind.declared
    values = dict(config[kind.built_in]) if kind.built_in else {}
    values = {key: values[key] for key in values if key in declared.Settings.model_fields}
    if inputs.carrier and "carrier" in declared.Settings.model_fields:
        values["carrier"] = inputs.carrier
    view = View(
        weighting=inputs.weighting or config["weighting"],
        min_count=config["min_count"] if inputs.min_count is None else inputs.min_count,
        properties=inputs.properties,
    )
    for place, layer in layers:
        seen = {key: value for key, value in layer.items() if key in View.model_fields}
        values |= {key: value for key, value in layer.items() if key not in seen}
        settings = validate(declared.Settings, values, place)
        view = validate(View, view.model_dump() | seen, place)
    properties = sorted(set(view.properties) & set(inputs.properties))
    return ModelSpec(
        kind=kind.name,
        settings=settings.model_dump(mode="json"),
        seed=config["seed"] if declared.seeded else 0,
        view=view.model_copy(update={"properties": properties}),
    )


def refuse_unknown_properties(layer: Mapping[str, Any], known: Sequence[str], place: Place) -> None:
    named = validate(View, {"properties": layer.get("properties", [])}, place).properties
    for name in named:
        if name not in known:
            raise SettingError(
                (*place, "properties"), f"list {name!r} under the language's `properties` too."
            )


def refuse_missing_packages(kind: Kind, place: Place) -> None:
    for package in kind.declared.needs.packages:
        if not find_spec(package):
            raise SettingError(place, f"{kind.name} needs {package}. Run: pip install {package}")
