"""Input files as files: finding, fingerprinting and downloading them."""

import hashlib
import json
from pathlib import Path

from wugflow.errors import InputError

MAX_FILE_BYTES = 500_000_000


def check_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(
            f"{path} does not exist. Put the file there, or correct its name or the `data` folder."
        )
    check_size(path, path.stat().st_size)


def check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{path} holds {size / 1e6:,.0f} MB, and the limit is {MAX_FILE_BYTES / 1e6:.0f} MB. "
            "Keep only the cells and columns that you need."
        )


def blob_id(path: Path) -> str:
    """The content hash that git gives a file, by which published data is pinned."""
    check_file(path)
    digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()


def is_paralex(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".json"


def paralex_forms(path: Path) -> list[Path]:
    """The files of the forms table of a Paralex package, given its folder or its descriptor."""
    if not path.is_dir():
        check_file(path)
    for descriptor in sorted(path.glob("*.json")) if path.is_dir() else [path]:
        try:
            package = json.loads(descriptor.read_bytes())
        except ValueError as error:
            raise InputError(f"{descriptor} is not valid JSON ({error}). Repair it.") from None
        for resource in package.get("resources", []) if isinstance(package, dict) else []:
            if resource.get("name") == "forms" and (parts := resource.get("path")):
                return [
                    descriptor.parent / p for p in ([parts] if isinstance(parts, str) else parts)
                ]
    raise InputError(
        f"{path} is not a Paralex package: no JSON descriptor there lists a `forms` table. "
        "Name the package's folder, or a lexicon file."
    )


def files_of(path: Path) -> list[Path]:
    return paralex_forms(path) if is_paralex(path) else [path]
