"""Phonological features of IPA segments: single letters, diphthongs, affricates and tones."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

from wugflow.phonology.letters import Features, is_base, letter_features, tone_features

__all__ = ["Features", "distinguished", "ipa_features", "nearest"]

_RESPELLINGS = str.maketrans(
    {"ɡ": "g", "ɚ": "ə˞", "ɝ": "ɜ˞", "ɫ": "lˠ", ":": "ː", "\u035c": None, "\u0361": None}
    | {"ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ"}
    | dict.fromkeys("ᵐᶬᶯᶮᵑᶰ", "ⁿ")
)
_STRESS = "ˈˌ'"
_TONE_LETTERS = "˩˨˧˦˥"
_TONE_MARKS = str.maketrans(
    dict(zip("\u030f\u0300\u0304\u0301\u030b", _TONE_LETTERS, strict=True))
    | dict(zip("¹²³⁴⁵", _TONE_LETTERS, strict=True))
    | {"\u0302": "˦˨", "\u030c": "˨˦"}
)


def ipa_features(segments: Iterable[str]) -> dict[str, Features]:
    """Segment -> feature -> +1 or -1. A segment that is not IPA is left out.

    >>> found = ipa_features(["g", "aɪ", "tʃ", "?"])
    >>> found["g"]["voi"], found["aɪ"]["diphthong"], found["tʃ"]["delrel"], "?" in found
    (1, 1, 1, False)
    """
    found = {segment: dict(_features(segment)) for segment in sorted(set(segments))}
    return distinguished({segment: features for segment, features in found.items() if features})


def distinguished(features: Mapping[str, Features]) -> dict[str, Features]:
    """Segments that have the same features each get one more, which no other segment has.

    >>> distinguished({"ə": {"syl": 1}, "ɜ": {"syl": 1}, "t": {"syl": -1}})
    {'ə': {'syl': 1, 'is ə': 1}, 'ɜ': {'syl': 1, 'is ɜ': 1}, 't': {'syl': -1}}
    """
    sharing = Counter(frozenset(own.items()) for own in features.values())
    return {
        segment: own | {f"is {segment}": 1} if sharing[frozenset(own.items())] > 1 else own
        for segment, own in features.items()
    }


def nearest(segment: str, known: Iterable[str]) -> str | None:
    """The known segment that is most like it in the IPA, whatever features a model gives them.

    The same letter comes first, then for an r-sound another, then the fewest different features.
    A sound, a tone and a stress mark never stand for one another.

    >>> known = ["eː", "ɛ", "l", "ɹ"]
    >>> nearest("e", known), nearest("r", known), nearest("ˈ", known)
    ('eː', 'ɹ', None)
    """
    own = _features(segment)

    def remoteness(other: str) -> tuple[bool, bool, int, bool, int, str]:
        its = _features(other)
        return (
            _bases(other) != _bases(segment),
            _is_r(own) and not _is_r(its),
            len(own.items() ^ its.items()),
            other[0] != segment[0],
            len(set(other) ^ set(segment)),
            other,
        )

    comparable = [other for other in known if own and _sort(_features(other)) == _sort(own)]
    return min(comparable, key=remoteness, default=None)


def _sort(features: Features) -> str | None:
    """A feature that every sound has, or every tone, or a stress mark."""
    return next((name for name in ("syl", "contour", "stress") if name in features), None)


def _is_r(features: Features) -> bool:
    return features.get("rhotic") == 1 and "diphthong" not in features


def _bases(segment: str) -> list[str]:
    return list(filter(is_base, _respelt(segment).replace("'", "")))


def _respelt(segment: str) -> str:
    return unicodedata.normalize("NFD", segment).translate(_RESPELLINGS).translate(_TONE_MARKS)


@cache
def _features(segment: str) -> Features:
    text = _respelt(segment)
    tones = [mark for mark in text if mark in _TONE_LETTERS]
    sounds = "".join(mark for mark in text if mark not in _TONE_LETTERS + _STRESS)
    features = _contrastive(_sound(sounds)) if sounds else {}
    if sounds and not features:
        return {}
    if features.get("syl") == 1 or set(text) & set(_STRESS):
        features["stress"] = 1 if set(text) & set(_STRESS) else -1
    if tones:
        heights = [_TONE_LETTERS.index(tone) for tone in tones]
        features |= tone_features(tones[0])
        features["contour"] = 1 if len(set(heights)) > 1 else -1
        features["rising"] = 1 if heights[0] < heights[-1] else -1
        features["falling"] = 1 if heights[0] > heights[-1] else -1
    return features


def _contrastive(features: Features) -> Features:
    """The library values most features for every sound, which makes classes such as "s and t but
    not tʃ", or "p, t and i". Here fricatives share their release with affricates, and only coronals
    and dorsals have the features that tell them apart."""
    features, idle = dict(features), set()
    if features.get("son") == 1:
        idle |= {"delrel"}
    elif features.get("cont") == 1:
        features["delrel"] = 1
    if features.get("cor") == -1:
        idle |= {"ant", "distr", "strid", "lat"}
    if features.get("dorsal") == -1:
        idle |= {"hi", "lo", "back", "front"}
    elif features.get("dorsal") == 1:
        features["front"] = -features["back"]
        features["lab"] = max(features.get("lab", -1), features["round"])
    return {name: sign for name, sign in features.items() if name not in idle}


def _sound(text: str) -> Features:
    parts = [letter_features(letter) for letter in _letters(text)]
    if not all(parts):
        return {}
    if any(part["syl"] == 1 for part in parts):
        return _vowel(parts)
    return _consonant(parts)


def _letters(text: str) -> list[str]:
    """Each base letter with its diacritics. Those before the first letter belong to it."""
    letters = [""]
    for mark in text:
        if is_base(mark) and any(map(is_base, letters[-1])):
            letters.append("")
        letters[-1] += mark
    return letters


def _vowel(parts: list[Features]) -> Features:
    """A diphthong has the features of its nucleus, and says where it glides to."""
    nucleus = next(part for part in parts if part["syl"] == 1)
    if all(part == nucleus for part in parts):
        return nucleus | {"diphthong": -1} | ({"long": 1} if parts[1:] else {})
    glide = parts[0] if parts[-1] is nucleus else parts[-1]
    target = {f"glide_{name}": glide[name] for name in ("hi", "back", "round")}
    return nucleus | target | {"diphthong": 1, "long": 1}


def _consonant(parts: list[Features]) -> Features:
    """One letter, a geminate, a prenasalised sound, an affricate or a double articulation."""
    first, *others = parts
    if not others:
        return first
    rest = _consonant(others)
    if first == rest:
        return first | {"long": 1}
    if first["nas"] == first["son"] == 1 and rest["son"] == -1:
        return rest | {"nas": 1}
    if first["cont"] == -1 and rest["cont"] == 1 and rest["son"] == -1:
        return rest | {"cont": -1, "delrel": 1, "nas": first["nas"]}
    return {name: max(first.get(name, -1), rest.get(name, -1)) for name in first | rest}
