"""Fingerprints of code and settings, and the record that each result carries."""

import hashlib
import json
import platform
import re
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from wugflow import __version__
from wugflow.settings.base import PACKAGE

_IMPORT = re.compile(r"^\s*from wugflow\.([\w.]+) import", re.MULTILINE)
_PACKAGES = ("numpy", "pandas", "panphon", "pyarrow", "rapidfuzz", "scipy", "torch")


@cache
def code_hash(*modules: str) -> str:
    """A hash of modules, of all that they import from wugflow, and of their templates.

    The settings package is left out: jobs are compared by the values that it gives them.
    """
    sources: dict[str, bytes] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in sources and not module.startswith("settings"):
            path = PACKAGE / f"{module.replace('.', '/')}.py"
            text = path.read_text(encoding="utf-8")
            templates = sorted((path.parent / "templates").glob("*.*"))
            sources[module] = b"".join([text.encode(), *map(Path.read_bytes, templates)])
            waiting += _IMPORT.findall(text)
    return hashlib.sha256(b"".join(sources[module] for module in sorted(sources))).hexdigest()


def fingerprint(request: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(_portable(request)).encode()).hexdigest()[:16]


def record(request: dict[str, Any], **more: Any) -> dict[str, Any]:
    """What made a result. It has no times or folders, so equal runs leave equal records."""
    versions = {"wugflow": __version__, "python": platform.python_version()}
    return {
        **_portable(request),
        **more,
        "versions": versions | {p: _version(p) for p in _PACKAGES},
    }


def is_damaged(folder: Path, record_file: Path) -> bool:
    """Whether a folder lacks one of the `contents` that its record lists."""
    if not record_file.exists():
        return folder.exists()
    contents = json.loads(record_file.read_bytes()).get("contents", [])
    return not all((folder / name).exists() for name in contents)


def _portable(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: Path(item).name if key == "file" and isinstance(item, str) else _portable(item)
            for key, item in value.items()
        }
    return value


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "not installed"
