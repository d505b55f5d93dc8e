"""Alternation patterns, models and fair comparisons for wug tests."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wugflow.api import check, evaluate, explain, find_patterns, inflect, score, train
    from wugflow.contract import check_model
    from wugflow.learning.model import Model
    from wugflow.planning.power import power
    from wugflow.settings.base import Settings
    from wugflow.settings.declaration import Needs
    from wugflow.stimuli.design import design
    from wugflow.stimuli.nonce import nonce

__version__ = "0.2.0"
__all__ = ["Model", "Needs", "Settings", "check", "check_model", "design", "evaluate", "explain"]
__all__ += ["find_patterns", "inflect", "nonce", "power", "score", "train"]
_HOMES = {"Model": "learning.model", "Needs": "settings.declaration", "Settings": "settings.base"}
_HOMES |= {"check_model": "contract", "power": "planning.power"}
_HOMES |= {"design": "stimuli.design", "nonce": "stimuli.nonce"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `wugflow --help` and the Snakefile do not wait for pandas.
    if name in __all__:
        return getattr(import_module(f"wugflow.{_HOMES.get(name, 'api')}"), name)
    raise AttributeError(f"module 'wugflow' has no attribute {name!r}")
