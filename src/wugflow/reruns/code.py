"""A hash of the code that a step runs."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from wugflow.settings.base import PACKAGE


@cache
def code_hash(*modules: str, root: Path = PACKAGE.parent) -> str:
    """A hash of modules, of all that they import from under `root`, and of their templates."""
    files: dict[str, Path] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in files and _counts(module, modules) and (file := _file(module, root)):
            files[module] = file
            waiting += [*_imports(module, file), module.rpartition(".")[0]]
    digest = hashlib.sha256()
    for _, file in sorted(files.items()):
        for part in (file, *sorted(file.parent.glob("templates/*.*"))):
            digest.update(part.read_bytes())
    return digest.hexdigest()


def _counts(module: str, starts: tuple[str, ...]) -> bool:
    """Settings count by their values, and wugflow's front door imports everything."""
    if module == "wugflow" or module.startswith("wugflow.settings"):
        return False
    return module.partition(".")[0] in {start.partition(".")[0] for start in starts}


def _file(module: str, root: Path) -> Path | None:
    path = root.joinpath(*module.split("."))
    return next((f for f in (path / "__init__.py", path.with_suffix(".py")) if f.is_file()), None)


@cache
def _imports(module: str, file: Path) -> list[str]:
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    found = []
    for node in _statements(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            found += [parent, *(f"{parent}.{alias.name}" for alias in node.names)]
    return found


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)
