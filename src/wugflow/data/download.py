"""Fetching a published study's files."""

from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from wugflow.atomic import atomic
from wugflow.data.files import blob_id, check_size
from wugflow.errors import InputError

# A server that says to wait is obeyed; otherwise the pauses double.
_RETRY = Retry(5, connect=1, status_forcelist=[429, 500, 502, 503, 504], backoff_factor=1)


def download(url: str, blob: str, path: Path) -> None:
    """Fetch a file to `path`, unless its git blob id is another."""
    try:
        with requests.Session() as session, atomic(path) as scratch:
            session.mount(url.partition("//")[0] + "//", HTTPAdapter(max_retries=_RETRY))
            with session.get(url, stream=True, timeout=30) as reply, scratch.open("wb") as file:
                reply.raise_for_status()
                for chunk in reply.iter_content(1 << 20):
                    file.write(chunk)
                    check_size(path, file.tell())
            if blob_id(scratch) != blob:
                raise OSError("its content is not that of the official file")
    except OSError as error:
        raise InputError(
            f"Could not download {url}: {error}. Run again, or save it yourself as "
            f"{path.resolve()}, or add `--config data=FOLDER` for a folder that has the files."
        ) from None
