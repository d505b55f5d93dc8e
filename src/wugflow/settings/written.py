"""Settings that name values of a table are text, whatever YAML would make of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

_TEXT = {"keep", "drop", "recode", "classes", "same_segments", "same_tags", "tag", "sheet"}


class _TextLoader(yaml.SafeLoader):
    """Leaves `010`, `2.10`, `no` and `null` as they were typed."""


for _kind in ("int", "float", "bool", "null", "timestamp"):
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


def as_written(config: Mapping[str, Any], files: Sequence[Path]) -> dict[str, Any]:
    """`files` are the study files that `config` was merged from."""
    for file in reversed(files):
        content = file.read_bytes()
        config = _restored(config, yaml.safe_load(content), yaml.load(content, _TextLoader))
    return dict(_with_nulls(config))


def _restored(value: Any, parsed: Any, written: Any, is_text: bool = False) -> Any:
    """`value`, with each text setting that this file gave it as the file has it."""
    if not (isinstance(value, Mapping) and isinstance(parsed, Mapping)):
        return written if is_text and value == parsed else value
    if is_text and value == parsed:
        return written
    found = dict(value)
    for key, item in value.items():
        if key in parsed and key in written:
            text = is_text or (key in _TEXT and item is not None)
            found[key] = _restored(item, parsed[key], written[key], text)
    return found


def _with_nulls(value: Any) -> Any:
    """Snakemake's --config delivers `null` as text."""
    if not isinstance(value, Mapping):
        return None if isinstance(value, str) and value == "null" else value
    return {
        key: item if key in _TEXT and isinstance(item, Mapping) else _with_nulls(item)
        for key, item in value.items()
    }
