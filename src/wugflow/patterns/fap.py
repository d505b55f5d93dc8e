"""Fine alternation patterns: the candidates of each series, and the ranking that picks one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, count
from typing import NamedTuple

from wugflow.patterns.alignment import bap
from wugflow.patterns.columns import Fillers, kept_patterns

Pair = tuple[str, str]


class Series(NamedTuple):
    """The entries with one BAP and one cell, predicted from one source."""

    bap: Pair
    cell: str
    source: str = "lemma"


class Candidate(NamedTuple):
    series: Series
    fap: Pair
    word_patterns: Pair
    """P and Q as the columns keep them: the FAP with adjacent variables made one."""
    entries: list[int]


def candidates(
    series: Series, entries: dict[Pair, int], coverage: float, variables: int
) -> list[Candidate]:
    """The FAP candidates of a series, each with the numbers of the entries that have it.

    >>> pairs = [("aplOx@n", "apg@lOxt"), ("aprYk@n", "apg@rYkt")]
    >>> series = Series(("++@n", "+g@+t"), "V.PTCP;PST")
    >>> [c.fap for c in candidates(series, dict(zip(pairs, range(2))), 0.01, 1)]
    [('ap+@n', 'apg@+t')]
    """
    if len(entries) < 2 or series.bap == ("+", "+"):
        return []
    forms_of, lemmas_of = defaultdict(list), defaultdict(list)
    for (lemma, form), entry in entries.items():
        forms_of[lemma].append(entry)
        lemmas_of[form].append(entry)

    lemma_side = defaultdict(list)
    for p, matches in kept_patterns(list(forms_of), coverage, variables):
        for lemma, fillers in matches:
            for entry in forms_of[lemma]:
                lemma_side[entry, "".join(fillers)].append((p, fillers))
    found: dict[tuple[Pair, Pair], list[int]] = defaultdict(list)
    for q, matches in kept_patterns(list(lemmas_of), coverage, variables) if lemma_side else ():
        for form, fillers in matches:
            for entry in lemmas_of[form]:
                for p, lemma_fillers in lemma_side.get((entry, "".join(fillers)), ()):
                    fap = (p, q) if fillers == lemma_fillers else _cut(p, lemma_fillers, q, fillers)
                    found[fap, (p, q)].append(entry)
    return [
        Candidate(series, fap, word_patterns, list(set(members)))
        for (fap, word_patterns), members in found.items()
        if fap[0].count("+") <= variables and _signature(fap) == series.bap
    ]


def _cut(p: str, p_fillers: Fillers, q: str, q_fillers: Fillers) -> Pair:
    """Split each side's variables where the other side interrupts them.

    >>> _cut("+", ("liban",), "+um+", ("l", "iban"))
    ('++', '+um+')
    """
    p_ends, q_ends = list(accumulate(map(len, p_fillers))), list(accumulate(map(len, q_fillers)))
    all_ends = sorted({*p_ends, *q_ends})

    def split(pattern: str, ends: list[int]) -> str:
        literals = pattern.split("+")
        result, done = literals[0], 0
        for end, literal in zip(ends, literals[1:], strict=True):
            reached = all_ends.index(end) + 1
            result += "+" * (reached - done) + literal
            done = reached
        return result

    return split(p, p_ends), split(q, q_ends)


@lru_cache(maxsize=1 << 16)
def _signature(fap: Pair) -> Pair:
    """The BAP of two patterns, read as words in which each variable is one more segment."""
    lemma, form = fap
    for number in range(lemma.count("+")):
        lemma, form = lemma.replace("+", chr(number), 1), form.replace("+", chr(number), 1)
    return bap(lemma, form)


def ranked(found: list[Candidate], text: Callable[[str], str]) -> list[tuple[int, Candidate]]:
    """Candidates with their |P| + |Q|, best first. An entry's FAP is the first that it has."""
    lemma_counts: Counter[str] = Counter()
    form_counts: Counter[tuple[str, str, str]] = Counter()
    for series, _, (p, q), entries in found:
        lemma_counts[p] += len(entries)
        form_counts[q, series.cell, series.source] += len(entries)

    def weight(candidate: Candidate) -> int:
        (p, q), series = candidate.word_patterns, candidate.series
        return lemma_counts[p] + form_counts[q, series.cell, series.source]

    def rank(c: Candidate) -> tuple[object, ...]:
        return -weight(c), len(c.fap[0]), *map(text, c.fap), c.series.cell, c.series.source

    return [(weight(candidate), candidate) for candidate in sorted(found, key=rank)]


def matcher(fap: Pair) -> Callable[[str, str], bool]:
    """A test of whether a lemma and a form fit the FAP with the same fillers.

    >>> matcher(("+@n", "+@nt"))("anSpil@n", "anSpil@nt")
    True
    """
    number = count(1)
    lemma = "(.+)".join(map(re.escape, fap[0].split("+")))
    form = "".join(rf"(?:\{next(number)})" if s == "+" else re.escape(s) for s in fap[1])
    fits = re.compile(f"{lemma}/{form}").fullmatch
    return lambda lemma, form: fits(f"{lemma}/{form}") is not None
