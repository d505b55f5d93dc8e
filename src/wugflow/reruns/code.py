"""A hash of the code that a step runs."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path

from wugflow.settings.base import PACKAGE

_ours: dict[Path, bytes] = {}


def code_hash(stage: str, model: str = "") -> str:
    """Of a stage's module, a model's module or file, and all that they import.

    That takes in wugflow and its templates, the files beside a user's file, and the rest of a
    user's package. Other packages count by the versions that results record.
    """
    if not model or model.startswith("wugflow."):
        return _our_hash(stage, model)
    if model.endswith(".py"):
        return _hash([stage, Path(model).stem], {"": Path(model).parent})
    top = model.partition(".")[0]
    spec = find_spec(top)
    assert spec
    place = next(iter(spec.submodule_search_locations or [str(spec.origin)]))
    return _hash([stage, model], {top: Path(place).parent})


def read_our_code() -> None:
    """Before a long process imports it, so that a later edit is never taken for what ran."""
    _ours.update((file, file.read_bytes()) for file in PACKAGE.rglob("*.py"))


def _content(file: Path) -> bytes:
    return _ours[file] if file in _ours else file.read_bytes()


@cache
def _our_hash(*modules: str) -> str:
    return _hash(list(modules), {})


def _hash(waiting: list[str], roots: dict[str, Path]) -> str:
    """`roots` has the folder of each package to follow; under "", that of any other."""
    roots = roots | {"wugflow": PACKAGE.parent}
    files: dict[str, Path] = {}
    while waiting:
        module = waiting.pop()
        root = roots.get(module.partition(".")[0], roots.get(""))
        # Settings count by their values, and wugflow's front door imports everything.
        counts = module not in ("", "wugflow") and not module.startswith("wugflow.settings")
        if root and counts and module not in files and (file := _file(module, root)):
            files[module] = file
            package = module if file.name == "__init__.py" else module.rpartition(".")[0]
            waiting += [*_imports(_content(file), package), module.rpartition(".")[0]]
    digest = hashlib.sha256()
    for module, file in sorted(files.items()):
        templates = file.parent.glob("templates/*.*") if module.startswith("wugflow.") else ()
        for part in (file, *sorted(templates)):
            digest.update(_content(part))
    return digest.hexdigest()


def _file(module: str, root: Path) -> Path | None:
    path = root.joinpath(*module.split("."))
    return next((f for f in (path / "__init__.py", path.with_suffix(".py")) if f.is_file()), None)


@cache
def _imports(code: bytes, package: str) -> list[str]:
    found = []
    for node in _statements(ast.parse(code)):
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            found += [parent, *(f"{parent}.{alias.name}" for alias in node.names)]
    return found


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)
