"""Running an experiment's `prepare.py`, for files that the readers cannot take as they are."""

import io
from typing import Any

from wugflow.data.files import read_bytes
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import Inputs, Source


def prepared(inputs: Inputs) -> Inputs:
    """The inputs, with the DataFrame of each table that stands there by its name."""
    if not inputs.prepare:
        return inputs
    code, files = inputs.prepare.code, inputs.prepare.files
    names: dict[str, Any] = {"__name__": "prepare", "__file__": str(code)}
    exec(compile(read_bytes(code), code, "exec"), names)
    if "prepare" not in names:
        raise InputError(f"{code} has no function `prepare`. Add it, or delete the file.")
    tables = names["prepare"]({name: io.BytesIO(read_bytes(path)) for name, path in files.items()})

    def with_table(source: Source) -> dict[str, Any]:
        if not isinstance(source.frame, str):
            return {}
        if source.frame not in tables:
            raise InputError(
                f"{source.file} is neither a source nor a table that {code} returns. "
                f"{suggest(source.frame, [*files, *tables])}"
            )
        return {"frame": tables[source.frame]}

    return inputs.with_sources(with_table)
