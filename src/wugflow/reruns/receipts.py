"""A step's receipt says what it was asked and what it wrote. That alone decides reruns.

It also tells our files from the user's: only one that is just as a receipt has it is ever
replaced. Any other is first moved to `set_aside/`.
"""

import json
import logging
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from wugflow.atomic import write_text
from wugflow.data.files import blob_id
from wugflow.layout import RECEIPTS, SET_ASIDE
from wugflow.reruns.inherited import left_by_format1
from wugflow.reruns.records import fingerprint
from wugflow.reruns.step import Step

log = logging.getLogger(__name__)
ASIDE = "Set aside: "


class Receipt(NamedTuple):
    request: str | None
    wrote: dict[str, str]
    """The hash of each file, by its path in the results."""


def receipt_of(results: Path, name: str) -> Receipt:
    try:
        return Receipt(**json.loads(_path(results, name).read_bytes()))
    except (OSError, ValueError, TypeError):
        return Receipt(None, {})


def is_current(results: Path, step: Step, request: dict[str, Any]) -> bool:
    receipt = receipt_of(results, step.name)
    return receipt.request == fingerprint(request) and all(
        _has(results / path, content) for path, content in receipt.wrote.items()
    )


def forget(results: Path, forced: list[Step], planned: list[Step]) -> None:
    """Make steps run again. Models that have left the study must not stand in for them."""
    names = {step.name for step in forced}
    if any(step.stage == "train" for step in forced):
        names |= set(_trainings(results)) - {step.name for step in planned}
    for name in names:
        _write(results, name, Receipt(None, receipt_of(results, name).wrote))


def commit(results: Path, step: Step, request: dict[str, Any], scratch: Path) -> None:
    """Move what a step wrote under `scratch` into the results. It may be killed at any point."""
    new = {
        file.relative_to(scratch).as_posix(): blob_id(file)
        for file in sorted(scratch.rglob("*"))
        if file.is_file()
    }
    old = receipt_of(results, step.name).wrote or dict.fromkeys(left_by_format1(results, step), "")
    present = [path for path in old | new if _exists(results / path)]
    theirs = [path for path in present if not _has(results / path, old.get(path))]
    # Files that no receipt knows go together, so that an older release's model stays whole.
    if any(not _has(results / path, new.get(path)) for path in theirs):
        for path in theirs:
            set_aside(results, path)
    for path in present:
        (results / path).unlink(missing_ok=True)
    _write(results, step.name, Receipt(fingerprint(request), new))
    for path in new:
        (results / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(scratch / path, results / path)


def copy_twin(results: Path, request: dict[str, Any], folder: Path) -> str | None:
    """Copy a model that was trained on the same request into `folder`, and name its step."""
    wanted = fingerprint(request)
    for name in _trainings(results):
        receipt = receipt_of(results, name)
        if receipt.request == wanted:
            folder.mkdir(parents=True)
            # The copies are checked, since the twin may be about to train again.
            if all(_copy(results, path, folder, hash_) for path, hash_ in receipt.wrote.items()):
                return name
            shutil.rmtree(folder)
    return None


def set_aside(results: Path, path: str) -> None:
    first = results / SET_ASIDE / path
    numbered = (first if n == 1 else first.with_stem(f"{first.stem}.{n}") for n in count(1))
    target = next(place for place in numbered if not _exists(place))
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(results / path, target)
    log.warning("%s%s is now %s", ASIDE, results / path, target)


def _trainings(results: Path) -> Iterator[str]:
    for path in sorted((results / RECEIPTS).glob("*/train.*.json")):
        yield f"{path.parent.name}/{path.stem}"


def _copy(results: Path, path: str, folder: Path, content: str) -> bool:
    _language, _models, _name, *within = Path(path).parts
    (copy := folder.joinpath(*within)).parent.mkdir(parents=True, exist_ok=True)
    try:
        return _has(Path(shutil.copy(results / path, copy)), content)
    except FileNotFoundError:
        return False


def _has(path: Path, content: str | None) -> bool:
    return content is not None and path.is_file() and blob_id(path) == content


def _exists(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _path(results: Path, name: str) -> Path:
    return results / RECEIPTS / f"{name}.json"


def _write(results: Path, name: str, receipt: Receipt) -> None:
    write_text(json.dumps(receipt._asdict()), _path(results, name))
