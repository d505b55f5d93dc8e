"""Tags as sets of features."""

import re
import unicodedata

# A bracket such as NOM(1;SG) is one feature: moving its parts out would merge cells.
_FEATURE = re.compile(r"(?:[^;(]|\([^)]*\)?)+")


def features_of(tag: str) -> list[str]:
    features = (part.strip() for part in _FEATURE.findall(unicodedata.normalize("NFC", tag)))
    return sorted(set(filter(None, features)))


def cell_of(tag: str, same_tags: dict[str, str] | None = None) -> str:
    """The one spelling of all the tags that name a cell.

    >>> cell_of("V;PST;"), cell_of("PST; V"), cell_of("V;PAST", {"PAST;V": "V;PST"})
    ('PST;V', 'PST;V', 'PST;V')
    """
    cell = ";".join(features_of(tag))
    same = {cell_of(alias): cell_of(target) for alias, target in (same_tags or {}).items()}
    for _ in same:
        cell = same.get(cell, cell)
    return cell
