"""The features of one IPA letter with its diacritics.

`linse` has the CLTS's names for sounds, such as "voiced uvular trill consonant", and `soundvectors`
turns a name into features.
"""

import unicodedata
from functools import cache

Features = dict[str, int]

# What the library's features pass over.
_ADDED = {
    "rhotacized": {"rhotic": 1},
    "advanced-tongue-root": {"tense": 1},
    "retracted-tongue-root": {"tense": -1},
}
_RHOTICS = set("rɾɹɺɽɻʀʁ")


def is_base(sign: str) -> bool:
    return unicodedata.category(sign) not in ("Mn", "Lm", "Sk")


def letter_features(letter: str) -> Features:
    """Nothing, unless it is a letter of the IPA. Unknown diacritics are passed over.

    >>> letter_features("ʀ")["rhotic"], letter_features("tʰ")["sg"], letter_features("K")
    (1, 1, {})
    """
    # This one letter comes apart in Unicode's decomposed form.
    letter = letter.replace("c\u0327", "ç")
    base = "".join(filter(is_base, letter))
    # The CLTS also lists the capitals and digits of other notations.
    if not base.isalpha() or base != base.lower() or base not in _names():
        return {}
    before, _, after = letter.partition(base)
    words = _names()[base].split()
    for mark in before:
        words = _meaning(f"{mark}_", base) + words
    for mark in after:
        words = _meaning(f"_{mark}", base) + words
    features = _named(" ".join(words)) | {"rhotic": 1 if base in _RHOTICS else -1}
    for word in words:
        features |= _ADDED.get(word, {})
    return features


def tone_features(tone_letter: str) -> Features:
    return _named(_names()[tone_letter])


def _meaning(marked: str, base: str) -> list[str]:
    """What a diacritic beside `_` adds to the name of this letter, or else of a common one."""
    for letter in (base, *"tdna"):
        if name := _names().get(marked.replace("_", letter)):
            return [word for word in name.split() if word not in _names()[letter].split()]
    return []


# The libraries are imported late, since jobs that only use a model do not have them.
@cache
def _names() -> dict[str, str]:
    from linse.util import get_CLTS

    names: dict[str, str] = get_CLTS()[1]
    return {unicodedata.normalize("NFD", sound): name for sound, name in names.items()} | names


@cache
def _named(name: str) -> Features:
    from soundvectors import SoundVectors

    return dict(SoundVectors()[name].as_dict(valid_values=(1, -1)))
