"""Alternation patterns, models and fair comparisons for wug tests."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wugflow.api import check, design, evaluate, explain, find_patterns, inflect, score, train

__version__ = "0.1.0"
__all__ = ["check", "design", "evaluate", "explain", "find_patterns", "inflect", "score", "train"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `wugflow --help` and the Snakefile do not wait for pandas.
    if name in __all__:
        return getattr(import_module("wugflow.api"), name)
    raise AttributeError(f"module 'wugflow' has no attribute {name!r}")
