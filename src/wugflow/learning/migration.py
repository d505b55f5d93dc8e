"""Models stored in an earlier format, converted so that model classes need know only today's."""

import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from wugflow.columns import DIRECTION
from wugflow.layout import DESCRIPTION
from wugflow.learning.model import LEMMA, Direction
from wugflow.settings.base import defaults
from wugflow.settings.models import ModelSpec
from wugflow.storage import format_of, read_json, read_parquet, write_json, write_parquet

log = logging.getLogger(__name__)

_FROM = ";from:"
# These were constants, and no later change of the defaults may reach a model that had them.
_PREFIXES = {"prefix_share": 0.05, "prefix_context": 7, "prefix_decay": 0.3, "new_particle": 0.1}
_STILL_SPEAKERS = ("indel", "rarity", "sharpness", "syncretism")
"""The settings that mean what they did."""


def upgraded_spec(folder: Path, spec: ModelSpec) -> ModelSpec:
    """The settings of a model of format 1, as its class takes them today."""
    if not _is_format1(folder) or spec.kind not in ("mgl", "gcm", "speaker"):
        return spec
    if spec.kind != "speaker":
        then = _PREFIXES | ({"whole_prefixes": False} if spec.kind == "mgl" else {})
        return spec.model_copy(update={"settings": spec.settings | then})
    log.warning(
        "%s was stored by wugflow 0.1.0, whose speaker has been replaced. It is learnt again from "
        "its stored lexicon, so its scores differ from those in that run's files. Of its settings, "
        "%s are kept and the rest are today's defaults. Run the study again to update the files.",
        folder,
        ", ".join(_STILL_SPEAKERS),
    )
    kept = {name: spec.settings[name] for name in _STILL_SPEAKERS}
    return spec.model_copy(update={"settings": defaults()["speaker"] | kept})


def _is_format1(folder: Path) -> bool:
    return format_of(folder / DESCRIPTION) == 1


@contextmanager
def upgraded(folder: Path, sources: Mapping[str, str]) -> Iterator[Path]:
    """A temporary copy of a model of format 1 that `Model.load` can read. Others need no copy.

    Format 1 wrote the known form into the cell, as in `PST;SG;V;from:PL.PST.V`. `sources` gives
    the `source` for each text after `;from:`. The rest of a cell's name stays as it was stored.
    """
    if not _is_format1(folder):
        yield folder
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for file in folder.iterdir():
            if file.is_file():
                _convert(file, Path(scratch) / file.name, sources)
        yield Path(scratch)


def _convert(old: Path, new: Path, sources: Mapping[str, str]) -> None:
    if old.name == "lexicon.parquet":
        write_parquet(with_sources(read_parquet(old), sources).assign(weight=1.0), new)
    elif old.name == "counts.parquet":
        counts = with_sources(read_parquet(old), sources)
        write_parquet(counts.rename(columns={"entries": "weight"}), new)
    elif old.name in ("vocabulary.json", "certain.json"):
        content = read_json(old)
        cells = content.pop("cells")
        content["directions"] = [_direction(cell, sources) for cell in cells]
        if old.name == "vocabulary.json":
            # These networks learnt whatever stood between semicolons, even half a bracket.
            content["features"] = [list(filter(None, cell.split(";"))) for cell in cells]
            content["properties"] = {}
        write_json(content, new)
    else:
        shutil.copyfile(old, new)


def _direction(stored: str, sources: Mapping[str, str]) -> Direction:
    cell, _, known = stored.partition(_FROM)
    return Direction(cell, sources[known] if known else LEMMA)


def with_sources(table: pd.DataFrame, sources: Mapping[str, str]) -> pd.DataFrame:
    codes, stored = pd.factorize(table["cell"])
    directions = pd.DataFrame([_direction(cell, sources) for cell in stored], columns=DIRECTION)
    return table.assign(**directions.take(codes).set_axis(table.index))
