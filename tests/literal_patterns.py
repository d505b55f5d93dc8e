"""The definition in docs/patterns.md, word for word: difflib, all pairs and no short cuts."""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import groupby, permutations


def opcodes(a, b):
    return SequenceMatcher(None, a, b, autojunk=False).get_opcodes()


def bap(a, b):
    left = right = ()
    for kind, i1, i2, j1, j2 in opcodes(a, b):
        left += ("+",) if kind == "equal" else a[i1:i2]
        right += ("+",) if kind == "equal" else b[j1:j2]
    return left, right


def common_pattern(a, b):
    pattern = ()
    for kind, i1, i2, _, _ in opcodes(a, b):
        pattern += a[i1:i2] if kind == "equal" else ("+",)
    return pattern


def fillers(pattern, word):
    """Every way in which the pattern matches the word."""
    if not pattern:
        return [] if word else [()]
    if pattern[0] != "+":
        return fillers(pattern[1:], word[1:]) if word[:1] == pattern[:1] else []
    ends = range(1, len(word) + 1)
    return [(word[:end], *rest) for end in ends for rest in fillers(pattern[1:], word[end:])]


def kept(column, coverage, variables):
    patterns = {common_pattern(a, b) for a, b in permutations(column, 2)}
    return [
        pattern
        for pattern in patterns
        if 1 <= pattern.count("+") <= variables
        and sum(bool(fillers(pattern, w)) for w in column) > Fraction(str(coverage)) * len(column)
    ]


def doubled(pattern, variables):
    """The pattern with its variables repeated in every way that stays within the limit."""
    found = {pattern}
    for _ in range(variables - pattern.count("+")):
        found |= {(*p[:i], "+", *p[i:]) for p in found for i, s in enumerate(p) if s == "+"}
    return found


def single(pattern):
    return tuple(s for s, run in groupby(pattern) for s in ([s] if s == "+" else list(run)))


def numbered(pattern):
    return tuple(pattern[:i].count("+") if s == "+" else s for i, s in enumerate(pattern))


def adjacent(pattern):
    symbols = numbered(pattern)
    return {
        s for s, t in zip(symbols, pattern[1:], strict=False) if isinstance(s, int) and t == "+"
    }


def faps(entries, coverage=0.01, variables=1):
    """(lemma, form, tag) -> (BAP, FAP, is it a fallback?), with words as tuples of segments."""
    series = defaultdict(list)
    for entry in set(entries):
        series[bap(*entry[:2]), entry[2]].append(entry)
    candidates = defaultdict(list)
    for (signature, _), members in series.items():
        ps, qs = (
            {
                d
                for p in kept({e[side] for e in members}, coverage, variables)
                for d in doubled(p, variables)
            }
            for side in (0, 1)
        )
        for entry in (e for e in members if e[0] != e[1]):
            lemma_fits = {p: set(found) for p in ps if (found := fillers(p, entry[0]))}
            form_fits = {q: set(found) for q in qs if (found := fillers(q, entry[1]))}
            candidates[entry] = [
                (p, q)
                for p in lemma_fits
                for q in form_fits
                if lemma_fits[p] & form_fits[q]
                and not adjacent(p) & adjacent(q)
                and bap(numbered(p), numbered(q)) == signature
            ]
    p_count = Counter(single(p) for found in candidates.values() for p, _ in found)
    q_count = Counter((single(q), e[2]) for e, found in candidates.items() for _, q in found)
    result = {}
    for entry in entries:
        ranks = [
            (-p_count[single(p)] - q_count[single(q), entry[2]], len(p), p, q)
            for p, q in candidates[entry]
        ]
        broad = bap(*entry[:2])
        result[entry] = (
            broad,
            min(ranks)[2:] if ranks else broad,
            not ranks and entry[0] != entry[1],
        )
    return result
