"""Forms and items -> the pattern table."""

import logging
from contextlib import suppress

import pandas as pd

from wugflow.columns import ENTRY, FAP
from wugflow.data.language import words_of
from wugflow.errors import InputError
from wugflow.patterns.table import pattern_table
from wugflow.scoring.stored import Stored
from wugflow.settings.patterns import PatternSettings
from wugflow.stages.task import Task
from wugflow.storage import read_parquet, write_json, write_parquet

log = logging.getLogger(__name__)


def patterns(task: Task) -> None:
    folder, out = task.folder, task.out
    lexemes, forms, items = map(read_parquet, (folder.lexemes, folder.forms, folder.items))
    rows = words_of(lexemes, forms, items, Stored(folder).conventions)
    table, candidates = pattern_table(rows, PatternSettings(**task.settings["settings"]))
    entries = table[[*ENTRY, "bap1", "bap2", *FAP, "fap_fallback"]].drop_duplicates(ENTRY)
    found = entries[~entries["fap_fallback"] & (entries["tap1"] != entries["tap2"])]
    counts = {
        "entries": len(entries),
        "baps": len(entries[["bap1", "bap2"]].drop_duplicates()),
        "faps": len(found[FAP].drop_duplicates()),
        "fallbacks": int(entries["fap_fallback"].sum()),
    }
    log.info(
        "{entries:,} entries, {baps:,} BAPs, {faps:,} FAPs, {fallbacks:,} fallbacks".format(
            **counts
        )
    )
    write_parquet(table, out.patterns)
    write_parquet(candidates, out.candidates)
    write_json(task.record | {"counts": counts}, out.patterns_record)
    # There is nothing to compare with on a first run.
    with suppress(InputError, KeyError):
        _log_changes(entries, read_parquet(folder.patterns, ENTRY + FAP).drop_duplicates(ENTRY))


def _log_changes(entries: pd.DataFrame, before: pd.DataFrame) -> None:
    both = entries.merge(before, on=ENTRY, suffixes=("", "_before"))
    changed = (both["fap1"] != both["fap1_before"]) | (both["fap2"] != both["fap2_before"])
    log.info(
        f"{changed.sum():,} entries changed their FAP; {len(entries) - len(both):,} are new "
        f"and {len(before) - len(both):,} are gone"
    )
