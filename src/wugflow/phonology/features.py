"""Phonological features of IPA segments, from PanPhon's table."""

import csv
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

Features = dict[str, int]

_SIGNS = {"+": 1, "-": -1}
_TIE = "\u0361"
_RESPELLINGS = str.maketrans(
    {"g": "ɡ", "ɚ": "ə˞", "ɝ": "ɜ˞", ":": "ː", "\u035c": None, _TIE: None}
    | {"ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ"}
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
    return {segment: found for segment in sorted(set(segments)) if (found := _features(segment))}


def nearest(segment: str, known: dict[str, Features]) -> str | None:
    """The known segment whose features differ least, or None if `segment` has no features.

    >>> nearest("e", ipa_features(["eː", "oː", "a", "t"]))
    'eː'
    """
    own = known.get(segment) or _features(segment)
    comparable = [other for other in known if own.keys() & known[other].keys()]

    def remoteness(other: str) -> tuple[int, bool, int, str]:
        differences = len(own.items() ^ known[other].items())
        return differences, other[0] != segment[0], len(set(other) ^ set(segment)), other

    return min(comparable, key=remoteness, default=None)


@cache
def _table() -> dict[str, dict[str, str]]:
    # Reading the table is twenty times quicker than importing the library.
    spec = find_spec("panphon")
    assert spec is not None and spec.origin is not None
    with (Path(spec.origin).parent / "data" / "ipa_all.csv").open(encoding="utf-8") as file:
        return {unicodedata.normalize("NFD", row.pop("ipa")): row for row in csv.DictReader(file)}


def _listed(symbol: str) -> Features:
    row = _table().get(symbol, {})
    return {feature: _SIGNS[sign] for feature, sign in row.items() if sign in _SIGNS}


def _features(segment: str) -> Features:
    text = unicodedata.normalize("NFD", segment).translate(_RESPELLINGS).translate(_TONE_MARKS)
    tones = [mark for mark in text if mark in _TONE_LETTERS]
    sounds = "".join(mark for mark in text if mark not in _TONE_LETTERS + _STRESS)
    features = _contrastive(_sound(sounds)) if sounds else {}
    if sounds and not features:
        return {}
    if features.get("syl") == 1 or set(text) & set(_STRESS):
        features["stress"] = 1 if set(text) & set(_STRESS) else -1
    if tones:
        features |= _listed(tones[0])
        features["contour"] = 1 if tones[0] != tones[-1] else -1
        features["rising"] = (
            1 if _TONE_LETTERS.find(tones[0]) < _TONE_LETTERS.find(tones[-1]) else -1
        )
    return features


def _contrastive(features: Features) -> Features:
    """PanPhon values every feature for every sound, which makes classes such as "s and t but not
    tʃ". Here fricatives share their release with affricates, and only coronals have the features
    that tell coronals apart."""
    idle = {"delrel"} if features.get("son") == 1 else set()
    if features.get("cor") == -1:
        idle |= {"ant", "distr", "strid", "lat"}
    if features.get("cont") == 1:
        features = features | {"delrel": 1}
    return {name: sign for name, sign in features.items() if name not in idle}


def _sound(text: str) -> Features:
    letters = _letters(text)
    parts = [_letter(letter) for letter in letters]
    if not parts or not all(parts):
        return {}
    if any(part["syl"] == 1 for part in parts):
        return _vowel(parts)
    if len(parts) == 1:
        return parts[0]
    if tied := _letter(_TIE.join(letters)) if len(parts) == 2 else {}:
        return tied
    return _cluster(parts)


def _letters(text: str) -> list[str]:
    """Each base letter with its diacritics. Those before the first letter belong to it."""
    letters = [""]
    for mark in text:
        if _is_base(mark) and any(map(_is_base, letters[-1])):
            letters.append("")
        letters[-1] += mark
    return letters


def _is_base(mark: str) -> bool:
    return unicodedata.category(mark) not in ("Mn", "Lm", "Sk")


def _letter(text: str) -> Features:
    """The letter's row, or else its base's row with what each known diacritic changes."""
    if listed := _listed(text):
        return listed
    base = "".join(mark for mark in text if _is_base(mark) or mark == _TIE)
    plain = _listed(base)
    features = dict(plain)
    for mark in text if plain else "":
        features |= _listed(base + mark).items() - plain.items()
    return features


def _vowel(parts: list[Features]) -> Features:
    """A diphthong has the features of its nucleus, and says where it glides to."""
    nucleus = next(part for part in parts if part["syl"] == 1)
    if len(parts) == 1:
        return nucleus | {"diphthong": -1}
    glide = parts[0] if parts[-1] is nucleus else parts[-1]
    target = {f"glide_{name}": glide[name] for name in ("hi", "back", "round") if name in glide}
    return nucleus | target | {"diphthong": 1, "long": 1}


def _cluster(parts: list[Features]) -> Features:
    """Geminates, and affricates or prenasalised stops that the table lacks."""
    first, last = parts[0], parts[-1]
    if first == last:
        return first | {"long": 1}
    if first["nas"] == 1:
        return last | {"nas": 1}
    if first["cont"] == -1 and last["cont"] == 1 and last["son"] == -1:
        return last | {"cont": -1, "delrel": 1}
    return dict(first.items() & last.items())


def distinguished(features: dict[str, Features]) -> dict[str, Features]:
    return features
