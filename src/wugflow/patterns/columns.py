"""The word patterns that a column keeps, found without comparing all pairs of its words.

Only material that enough words share can be part of a kept pattern, so patterns are grown a
segment at a time and dropped once too few words are left. Each survivor needs one witness pair.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix

from wugflow.patterns.alignment import common_pattern

Fillers = tuple[str, ...]
Match = tuple[str, Fillers]
"""A word, and what each variable of a pattern stands for in it."""
_Partial = tuple[str, str, Fillers]
"""What is left of a word to account for, the word, and its fillers so far."""


def kept_patterns(column: Sequence[str], coverage: float, variables: int) -> dict[str, list[str]]:
    """Each pattern that a column of distinct words keeps, with the words that it matches.

    >>> column = ["apg@zuxt", "apg@lOxt", "apg@rYkt", "apg@gUkt"]
    >>> sorted(kept_patterns(column, coverage=0.01, variables=1))
    ['apg@+kt', 'apg@+t', 'apg@+xt']
    """
    # Rounding keeps 29 words of 100 from being "more than" 0.29 of them.
    needed = int(round(coverage * len(column), 9)) + 1
    floor, kept = max(needed, 2), {}
    for prefix, suffix, words in _frames(column, floor, variables):
        start, end = len(prefix), -len(suffix) or None
        # Only the first and shortest word can leave the variable empty, which is no match.
        matched = words[1:] if words[0] == prefix + suffix else words
        if len(matched) >= needed and not _share_a_segment(words, start, end):
            pattern = f"{prefix}+{suffix}"
            if _has_witness(pattern, ((word, (word[start:end],)) for word in words)):
                kept[pattern] = matched
        if variables > 1:
            partials: list[_Partial] = [(word[start:end], word, ()) for word in words]
            for inner, fits in _split_variable(partials, floor, variables - 1):
                pattern = f"{prefix}+{inner}{suffix}"
                matched = list({word: 0 for word, fillers in fits if "" not in fillers})
                if len(matched) >= needed and _has_witness(pattern, sorted(fits, key=_length)):
                    kept[pattern] = matched
    return kept


def _length(fit: Match) -> int:
    return len(fit[0])


def _frames(
    column: Sequence[str], floor: int, variables: int
) -> Iterator[tuple[str, str, list[str]]]:
    """Each prefix and suffix that at least `floor` words have, with those words, shortest first."""
    if len(column) < floor:
        return
    # One variable cannot end inside the ending that all the words have.
    ending = len(commonprefix([word[::-1] for word in column])) if variables == 1 else 0  # noqa: RUF071
    for start, prefixed in _shared_edges(sorted(column, key=len), floor):
        least = min(ending, len(prefixed[0]) - start)
        for size, words in _shared_edges(
            prefixed, floor, from_end=True, reserved=start, least=least
        ):
            yield words[0][:start], words[0][len(words[0]) - size :], words


def _split_variable(
    partials: list[_Partial], floor: int, more: int
) -> Iterator[tuple[str, list[Match]]]:
    """Ways to go on after a variable with shared material and up to `more` further variables."""
    cuts: dict[str, list[Match]] = defaultdict(list)
    for rest, word, fillers in partials:
        for i in range(len(rest)):
            cuts[rest[i:]].append((word, (*fillers, rest[:i])))
    tails = [tail for tail, own in cuts.items() for _ in own]
    for size, group in _shared_edges(tails, floor):
        if not size:
            continue
        rests = [(tail[size:], *cut) for tail in dict.fromkeys(group) for cut in cuts[tail]]
        if len({word for _, word, _ in rests}) < floor:
            continue
        if _share_a_segment([fillers[-1] for _, _, fillers in rests]):
            continue
        head = group[0][:size] + "+"
        if not _share_a_segment([rest for rest, _, _ in rests]):
            yield head, [(word, (*fillers, rest)) for rest, word, fillers in rests]
        if more > 1:
            for tail, fits in _split_variable(rests, floor, more - 1):
                yield head + tail, fits


def _shared_edges(
    words: list[str], floor: int, from_end: bool = False, reserved: int = 0, least: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Each group of `floor` or more words that start (or end) alike, and for how long.

    All are alike for `least` segments, and `reserved` segments at the other edge do not count.
    """
    stack = [(least, words)]
    while stack:
        size, group = stack.pop()
        yield size, group
        index, used = ~size if from_end else size, reserved + size
        branches = defaultdict(list)
        for word in group:
            if len(word) > used:
                branches[word[index]].append(word)
        stack += [(size + 1, branch) for branch in branches.values() if len(branch) >= floor]


def _share_a_segment(words: list[str], start: int = 0, end: int | None = None) -> bool:
    for segment in words[0][start:end]:
        for word in words:
            if segment not in word[start:end]:
                break
        else:
            return True
    return False


def _has_witness(pattern: str, fits: Iterable[Match]) -> bool:
    """Whether the pattern is the common pattern of two of the words.

    A segment in both words' fillers would have been aligned, so only words whose fillers share
    none are compared. Bit sets find them. Short words are the likeliest, and should come first.
    """
    earlier: list[str] = []
    holders: dict[tuple[int, str], int] = {}
    for position, (word, fillers) in enumerate(fits):
        earlier.append(word)
        own = 1 << position
        partners = own - 1
        for variable, filler in enumerate(fillers):
            for segment in filler:
                others = holders.get((variable, segment), 0)
                partners &= ~others
                holders[variable, segment] = others | own
        while partners:
            other = earlier[(partners & -partners).bit_length() - 1]
            if common_pattern(word, other) == pattern or common_pattern(other, word) == pattern:
                return True
            partners &= partners - 1
    return False


def fillers_of(pattern: str, word: str) -> Iterator[Fillers]:
    """Each way in which a pattern matches a word.

    >>> list(fillers_of("t+a+", "talaga"))
    [('al', 'ga')]
    """
    literal, variable, rest = pattern.partition("+")
    if not variable:
        yield from [()] * (word == literal)
    elif word.startswith(literal):
        start, following = len(literal), rest.partition("+")[0]
        for end in range(start + 1, len(word) + 1):
            if word.startswith(following, end):
                yield from ((word[start:end], *more) for more in fillers_of(rest, word[end:]))
