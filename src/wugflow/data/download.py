"""Fetching a published study's files."""

import shutil
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from wugflow.atomic import atomic
from wugflow.data.files import blob_id
from wugflow.errors import InputError


def download(url: str, files: dict[str, str], path: Path) -> None:
    """Fetch one of `files` (name -> git blob id) to `path`, unless it fails verification."""
    name, folder = path.name, path.parent
    try:
        with atomic(path) as scratch:
            with urlopen(f"{url}/{quote(name)}", timeout=30) as reply, scratch.open("wb") as file:
                shutil.copyfileobj(reply, file)
            if blob_id(scratch) != files[name]:
                raise OSError("its content is not that of the official file")
    except (OSError, HTTPException) as error:
        missing = ", ".join(file for file in files if not (folder / file).exists())
        raise InputError(
            f"Could not download {name}: {error}. Get {missing} from {url} and put them in "
            f"{folder.resolve()}, or add `--config data=FOLDER` for a folder that has them."
        ) from None
