"""Fingerprints, and the record of what made it that each result carries."""

import hashlib
import json
import platform
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from wugflow import __version__

_PACKAGES = (
    "linse",
    "numpy",
    "pandas",
    "pyarrow",
    "rapidfuzz",
    "scipy",
    "soundvectors",
    "torch",
    "transformers",
)


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


@cache
def versions() -> dict[str, str]:
    ours = {"wugflow": __version__, "python": platform.python_version()}
    return ours | {package: found for package in _PACKAGES if (found := _version(package))}


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return ""
