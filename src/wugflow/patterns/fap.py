"""Fine alternation patterns: the candidates of each series, and the ranking that picks one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, count, product
from typing import NamedTuple

from wugflow.patterns.alignment import bap
from wugflow.patterns.columns import Fillers, fillers_of, kept_patterns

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
    lemmas, forms = (list(dict.fromkeys(column)) for column in zip(*entries, strict=True))
    lemma_side = kept_patterns(lemmas, coverage, variables)
    form_side = kept_patterns(forms, coverage, variables) if lemma_side else {}
    # P and Q have the same fillers, so their segments differ just as the halves of the BAP do.
    partners = defaultdict(list)
    for q in form_side:
        partners[_segments(q + series.bap[0])].append(q)
    forms_of = defaultdict(list)
    for lemma, form in entries if variables > 1 else ():
        forms_of[lemma].append(form)
    # Where the BAP has one variable, a lemma has one form, and that matches Q if the lemma does P.
    is_simple = series.bap[0].count("+") == 1
    entry_of = {lemma: entry for (lemma, _), entry in entries.items()} if is_simple else {}

    found: dict[tuple[Pair, Pair], list[int]] = defaultdict(list)
    for p, words in lemma_side.items():
        for q in partners.get(_segments(p + series.bap[1]), ()):
            if (p + q).count("+") > 2:
                of_q = set(form_side[q])
                for pair in ((w, form) for w in words for form in forms_of[w] if form in of_q):
                    for fap in _fitting(p, q, *pair):
                        found[fap, (p, q)].append(entries[pair])
            elif _signature((p, q)) == series.bap:
                found[(p, q), (p, q)] = (
                    list(map(entry_of.__getitem__, words))
                    if entry_of
                    else _entries_with(p, q, words, entries)
                )
    return [
        Candidate(series, fap, word_patterns, members)
        for (fap, word_patterns), members in found.items()
        if members and fap[0].count("+") <= variables and _signature(fap) == series.bap
    ]


def _segments(text: str) -> str:
    return "".join(sorted(text.replace("+", "")))


def _entries_with(p: str, q: str, lemmas: list[str], entries: dict[Pair, int]) -> list[int]:
    """With one variable, a lemma that matches P has just one form that could match Q."""
    start, end = p.index("+"), p.index("+") + 1 - len(p) or None
    before, after = q.split("+")
    found = [entries.get((lemma, f"{before}{lemma[start:end]}{after}")) for lemma in lemmas]
    return [entry for entry in found if entry is not None]


def _fitting(p: str, q: str, lemma: str, form: str) -> set[Pair]:
    """The FAPs that P and Q give an entry: one for each way of having the same fillers."""
    return {
        _cut(p, p_fillers, q, q_fillers)
        for p_fillers, q_fillers in product(fillers_of(p, lemma), fillers_of(q, form))
        if "".join(p_fillers) == "".join(q_fillers)
    }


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
