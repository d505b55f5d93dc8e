"""Grids of settings. Each point is trained as a model of its own, such as `mgl.1`."""

import json
from itertools import product
from math import prod
from typing import Annotated, Any

from pydantic import Field

from wugflow.settings.validation import SettingError

MAX_POINTS = 200
TUNED = ".tuned"
"""No name of the user's has a dot, so this marks a tuned model wherever it shows."""
Grid = Annotated[dict[str, Annotated[list[Any], Field(min_length=1)]], Field(min_length=1)]


def points(model: str, grid: dict[str, list[Any]]) -> dict[str, dict[str, Any]]:
    """
    >>> points("gcm", {"indel": [0.6], "sensitivity": [0.2, 0.4]})
    {'gcm.1': {'indel': 0.6, 'sensitivity': 0.2}, 'gcm.2': {'indel': 0.6, 'sensitivity': 0.4}}
    """
    if (size := prod(map(len, grid.values()))) > MAX_POINTS:
        problem = f"the grid has {size:,} points, and the limit is {MAX_POINTS}. List fewer values."
        raise SettingError(("tune", model), problem)
    return {
        f"{model}.{number}": dict(zip(grid, values, strict=True))
        for number, values in enumerate(product(*grid.values()), 1)
    }


def base_of(name: str) -> str:
    """The model of which this is a point, or the tuned version, or else itself."""
    return name.partition(".")[0]


def stated(settings: dict[str, Any]) -> str:
    """
    >>> stated({"impugnment": None, "repair": "none", "k": 5})
    'impugnment = null, repair = none, k = 5'
    """
    return ", ".join(
        f"{name} = {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in settings.items()
    )
