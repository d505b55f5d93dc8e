"""Tags, in UniMorph's notation or in Paralex's. All code reads them through this parser."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

Feature = tuple[str, tuple["Feature", ...]]
"""A name, and what stands in brackets after it."""


def _parse(tag: str) -> tuple[Feature, ...]:
    return _level(iter(re.split(r"([;,()])", unicodedata.normalize("NFC", tag))), ";")


def _level(tokens: Iterator[str], separators: str) -> tuple[Feature, ...]:
    """The features up to the closing bracket, sorted."""
    found: set[Feature] = set()
    name = ""
    inner: tuple[Feature, ...] = ()
    for token in tokens:
        if token == "(":
            inner += _level(tokens, ";,")
        elif token == ")" and "," in separators:
            break
        elif token and token in separators:
            found.add((name.strip(), inner))
            name, inner = "", ()
        else:
            name += token
    found.add((name.strip(), inner))
    return tuple(sorted(found - {("", ())}))


def _written(features: tuple[Feature, ...]) -> str:
    parts = (f"{name}({_written(inner)})" if inner else name for name, inner in features)
    return ";".join(sorted(parts))


def cell_of(tag: str) -> str:
    """The one spelling of all the tags that name a cell.

    >>> cell_of("V;PST;"), cell_of("PST; V"), cell_of("V;NOM(SG,1)")
    ('PST;V', 'PST;V', 'NOM(1;SG);V')

    Between dots the order counts: Monsang `1.sg.2.sg` is "I … you" and `2.sg.1.sg` "you … me".
    """
    return _written(_parse(tag))


def features_of(tag: str) -> list[str]:
    """What a cell can have in common with another.

    >>> features_of("V.PTCP;NOM(1;SG)"), features_of("prs.1.sg")
    (['NOM(1)', 'NOM(SG)', 'V.PTCP'], ['1', 'prs', 'sg'])
    """
    parsed = _parse(tag)
    if len(parsed) == 1 and not parsed[0][1]:
        return sorted(set(parsed[0][0].split(".")) - {""})
    return sorted(set(_flattened(parsed)))


def _flattened(features: tuple[Feature, ...]) -> Iterator[str]:
    for name, inner in features:
        yield from (f"{name}({part})" for part in _flattened(inner)) if inner else [name]


def distinctive_features(cells: Sequence[str]) -> list[list[str]]:
    """Each cell's features. Cells that have the same ones get their own name as one more.

    >>> distinctive_features(["1.2", "2.1", "3"])
    [['1', '2', '1.2'], ['1', '2', '2.1'], ['3']]
    """
    features = {cell: features_of(cell) for cell in cells}
    sharing = Counter(map(tuple, features.values()))
    return [features[cell] + [cell] * (sharing[tuple(features[cell])] > 1) for cell in cells]
