"""The pattern table: a BAP and a FAP beside each entry's TAP."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
import pandas as pd

from wugflow.collector import collector_paused
from wugflow.columns import DIRECTION, PATTERNS
from wugflow.patterns.alignment import bap
from wugflow.patterns.fap import Pair, Series, candidates, matcher, ranked
from wugflow.phonology.alphabet import Alphabet
from wugflow.settings.patterns import PatternSettings


class _Entries:
    """The distinct entries among some rows, sorted into series."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.rows = rows
        self.alphabet = Alphabet()
        self.text = cache(self.alphabet.decode)
        word_ids, words = pd.factorize(pd.concat([rows["tap1"], rows["tap2"]]))
        coded = [self.alphabet.encode(word) for word in words.tolist()]
        pair_ids, pair_keys = pd.factorize(word_ids[: len(rows)] << 32 | word_ids[len(rows) :])
        pairs = [(coded[key >> 32], coded[key & 0xFFFFFFFF]) for key in pair_keys.tolist()]
        baps = [bap(*pair) for pair in pairs]
        cell_ids = rows.groupby(DIRECTION, sort=False).ngroup().to_numpy()
        cells = rows[DIRECTION].drop_duplicates().to_numpy().tolist()
        self.row_entry, keys = pd.factorize(pair_ids << 32 | cell_ids)
        members: dict[tuple[Pair, int], dict[Pair, int]] = defaultdict(dict)
        for entry, key in enumerate(keys.tolist()):
            members[baps[key >> 32], key & 0xFFFFFFFF][pairs[key >> 32]] = entry
        self.series = {Series(b, *cells[cell]): group for (b, cell), group in members.items()}
        self.count = len(keys)

    def table(self, chosen: Iterable[tuple[Series, Pair, list[int]]]) -> pd.DataFrame:
        """The rows with patterns. An entry takes the last FAP chosen for it, or else its BAP."""
        choice = np.zeros(self.count, dtype=np.intp)
        fallbacks = [(s, s.bap, list(entries.values())) for s, entries in self.series.items()]
        patterns = []
        for number, (series, fap, entries) in enumerate([*fallbacks, *chosen]):
            choice[entries] = number
            is_fallback = number < len(fallbacks) and fap != ("+", "+")
            patterns.append((*map(self.text, series.bap + fap), is_fallback))
        types = dict.fromkeys(PATTERNS, "str") | {"fap_fallback": "bool"}
        found = pd.DataFrame(patterns, columns=list(types)).astype(types)
        return self.rows.assign(**found.take(choice[self.row_entry]).set_axis(self.rows.index))


@collector_paused()
def find_patterns(
    rows: pd.DataFrame, settings: PatternSettings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows with their patterns, and the ranked FAP candidates that new words will need.

    >>> stems = ["ʃ p iː l", "v aɪ n", "r uː f", "l a x"]
    >>> rows = pd.DataFrame(
    ...     {"tap1": [f"{s} ə n" for s in stems], "tap2": [f"{s} ə n t" for s in stems]}
    ... ).assign(cell="V.PTCP;PRS", source="lemma")
    >>> table, _ = find_patterns(rows, PatternSettings(coverage=0.01, variables=1))
    >>> table.loc[0, PATTERNS].tolist()
    ['+', '+ t', '+ ə n', '+ ə n t']
    """
    entries = _Entries(rows)
    found = [
        candidate
        for series, members in entries.series.items()
        for candidate in candidates(series, members, settings.coverage, settings.variables)
    ]
    ranking = ranked(found, entries.text)
    saved = pd.DataFrame(
        [(*c.series[1:], *map(entries.text, c.series.bap + c.fap), n) for n, c in ranking],
        columns=[*DIRECTION, *PATTERNS, "weight"],
    )
    return entries.table((c.series, c.fap, c.entries) for _, c in reversed(ranking)), saved


@collector_paused()
def apply_patterns(rows: pd.DataFrame, saved: pd.DataFrame) -> pd.DataFrame:
    """New rows with their patterns: each takes the best saved candidate that fits it."""
    entries = _Entries(rows)
    encode = cache(entries.alphabet.encode)
    options: dict[Series, list[Pair]] = defaultdict(list)
    relevant = saved.loc[saved["cell"].isin(rows["cell"].unique()), [*DIRECTION, *PATTERNS]]
    for cell, source, bap1, bap2, fap1, fap2 in relevant.to_numpy().tolist():
        series = Series((encode(bap1), encode(bap2)), cell, source)
        options[series].append((encode(fap1), encode(fap2)))
    fits: Callable[[Pair], Callable[[str, str], bool]] = cache(matcher)
    chosen: dict[tuple[Series, Pair], list[int]] = defaultdict(list)
    for series, members in entries.series.items():
        for pair, entry in members.items():
            if fap := next((fap for fap in options[series] if fits(fap)(*pair)), None):
                chosen[series, fap].append(entry)
    return entries.table((series, fap, members) for (series, fap), members in chosen.items())


def pattern_table(
    rows: pd.DataFrame, settings: PatternSettings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """As `find_patterns`. Forms that people `produced` are responses, so they shape no pattern."""
    produced = rows.pop("produced")
    if not produced.any():
        return find_patterns(rows, settings)
    table, saved = find_patterns(rows[~produced], settings)
    return pd.concat([table, apply_patterns(rows[produced], saved)]).sort_index(), saved
