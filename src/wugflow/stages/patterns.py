"""Entries -> the pattern table, and a digest of each part that models learn from."""

import logging
from pathlib import Path
from typing import Any

import pandas as pd

from wugflow.digests import read_digest, write_digest
from wugflow.layout import LanguageFolder
from wugflow.learning.lexicon import lexicon_of
from wugflow.patterns.table import ENTRY, find_patterns
from wugflow.provenance import record
from wugflow.settings.patterns import PatternSettings
from wugflow.storage import read_parquet, write_json, write_parquet

log = logging.getLogger(__name__)
_FAP = ["fap1", "fap2"]


def patterns(folder: LanguageFolder, request: dict[str, Any], previous: Path | None = None) -> None:
    """`previous` keeps the FAPs from one build to the next; Snakemake deletes the table itself."""
    table, candidates = find_patterns(
        read_parquet(folder.entries), PatternSettings(**request["settings"])
    )
    entries = table.drop_duplicates(ENTRY)
    found = entries[~entries["fap_fallback"] & (entries["tap1"] != entries["tap2"])]
    counts = {
        "entries": len(entries),
        "baps": len(entries[["bap1", "bap2"]].drop_duplicates()),
        "faps": len(found[_FAP].drop_duplicates()),
        "fallbacks": int(entries["fap_fallback"].sum()),
    }
    log.info(
        "{entries:,} entries, {baps:,} BAPs, {faps:,} FAPs, {fallbacks:,} fallbacks".format(
            **counts
        )
    )
    write_parquet(table, folder.patterns)
    write_parquet(candidates, folder.candidates)
    inputs = {"entries": read_digest(folder.digest("entries"))}
    write_json(record(request, inputs=inputs, counts=counts), folder.patterns_record)

    lexicon = lexicon_of(table, {})
    write_digest(lexicon.train.drop(columns=_FAP), folder.digest("train"))
    write_digest(lexicon.heldout.drop(columns=_FAP), folder.digest("heldout"))
    write_digest(pd.concat([lexicon.train[_FAP], lexicon.heldout[_FAP]]), folder.digest("faps"))
    write_digest(lexicon.tested, folder.digest("tested"))
    if previous:
        _log_changes(entries[ENTRY + _FAP], previous)


def _log_changes(entries: pd.DataFrame, previous: Path) -> None:
    if previous.exists():
        before = read_parquet(previous)
        both = entries.merge(before, on=ENTRY, suffixes=("", "_before"))
        changed = (both["fap1"] != both["fap1_before"]) | (both["fap2"] != both["fap2_before"])
        log.info(
            f"{changed.sum():,} entries changed their FAP; {len(entries) - len(both):,} are new "
            f"and {len(before) - len(both):,} are gone"
        )
    write_parquet(entries, previous)
