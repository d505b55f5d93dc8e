"""The word patterns that a column keeps, found without comparing all pairs of its words.

Only material that enough words share can be part of a kept pattern, so patterns are grown a
segment at a time and dropped once too few words are left. Each survivor needs one witness pair.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from wugflow.patterns.alignment import common_pattern

Fillers = tuple[str, ...]
Match = tuple[str, Fillers]
"""A word, and what each variable of a pattern stands for in it."""
_Partial = tuple[str, str, Fillers]
"""What is left of a word to account for, the word, and its fillers so far."""
T = TypeVar("T", Match, _Partial)


def kept_patterns(
    column: Sequence[str], coverage: float, variables: int
) -> Iterator[tuple[str, list[Match]]]:
    """Each pattern that a column of distinct words keeps, with the words that it matches.

    >>> column = ["apg@zuxt", "apg@lOxt", "apg@rYkt", "apg@gUkt"]
    >>> sorted(pattern for pattern, _ in kept_patterns(column, coverage=0.01, variables=1))
    ['apg@+kt', 'apg@+t', 'apg@+xt']
    """
    # Rounding keeps 29 words of 100 from being "more than" 0.29 of them.
    needed = int(round(coverage * len(column), 9)) + 1
    for pattern, fits in _frequent_patterns(column, max(needed, 2), variables):
        matches = [fit for fit in fits if "" not in fit[1]]
        covered = len(matches) if variables == 1 else len({word for word, _ in matches})
        if covered >= needed and _has_witness(pattern, fits):
            yield pattern, matches


def _frequent_patterns(
    column: Sequence[str], floor: int, variables: int
) -> Iterator[tuple[str, list[Match]]]:
    """Patterns that fit at least `floor` words if fillers may be empty."""
    if len(column) < floor:
        return
    words: list[Match] = [(word, ()) for word in column]
    for start, prefixed in _shared_edges(words, floor):
        for size, framed in _shared_edges(prefixed, floor, from_end=True, reserved=start):
            end = -size or None
            prefix, suffix = framed[0][0][:start], framed[0][0][-size:] if size else ""
            middles = [word[start:end] for word, _ in framed]
            if not _share_a_segment(middles):
                fits: list[Match] = [(w[0], (m,)) for w, m in zip(framed, middles, strict=True)]
                yield f"{prefix}+{suffix}", fits
            if variables > 1:
                partials: list[_Partial] = [
                    (m, w[0], ()) for w, m in zip(framed, middles, strict=True)
                ]
                for inner, fits in _split_variable(partials, floor, variables - 1):
                    yield f"{prefix}+{inner}{suffix}", fits


def _split_variable(
    partials: list[_Partial], floor: int, more: int
) -> Iterator[tuple[str, list[Match]]]:
    """Ways to go on after a variable with shared material and up to `more` further variables."""
    cuts = [
        (rest[i:], word, (*fillers, rest[:i]))
        for rest, word, fillers in partials
        for i in range(len(rest))
    ]
    for size, group in _shared_edges(cuts, floor):
        if not size or len({cut[1] for cut in group}) < floor:
            continue
        if _share_a_segment([cut[2][-1] for cut in group]):
            continue
        head = group[0][0][:size] + "+"
        rests = [(rest[size:], word, fillers) for rest, word, fillers in group]
        if not _share_a_segment([rest for rest, _, _ in rests]):
            yield head, [(word, (*fillers, rest)) for rest, word, fillers in rests]
        if more > 1:
            for tail, fits in _split_variable(rests, floor, more - 1):
                yield head + tail, fits


def _shared_edges(
    items: list[T], floor: int, from_end: bool = False, reserved: int = 0
) -> Iterator[tuple[int, list[T]]]:
    """Each group of `floor` or more items whose strings start (or end) alike, and for how long."""
    stack = [(0, items)]
    while stack:
        size, group = stack.pop()
        yield size, group
        index, used = ~size if from_end else size, reserved + size
        branches = defaultdict(list)
        for item in group:
            if len(item[0]) > used:
                branches[item[0][index]].append(item)
        stack += [(size + 1, branch) for branch in branches.values() if len(branch) >= floor]


def _share_a_segment(fillers: list[str]) -> bool:
    for segment in fillers[0]:
        for filler in fillers:
            if segment not in filler:
                break
        else:
            return True
    return False


def _has_witness(pattern: str, fits: list[Match]) -> bool:
    """Whether the pattern is the common pattern of two of the words.

    A segment in both words' fillers would have been aligned, so only words whose fillers share
    none are compared. Bit sets find them, and short words come first as the likeliest.
    """
    fits = sorted(fits, key=lambda fit: len(fit[0]))
    holders: dict[tuple[int, str], int] = {}
    for position, (word, fillers) in enumerate(fits):
        own = 1 << position
        partners = own - 1
        for variable, filler in enumerate(fillers):
            for segment in filler:
                others = holders.get((variable, segment), 0)
                partners &= ~others
                holders[variable, segment] = others | own
        while partners:
            other = fits[(partners & -partners).bit_length() - 1][0]
            if common_pattern(word, other) == pattern or common_pattern(other, word) == pattern:
                return True
            partners &= partners - 1
    return False
