"""Cutting words into segments, and telling from a sample how a language is written."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import regex

MAX_SEGMENTS = 200
SPACE, PLUS = "␣", "➕"
"""The segments for a space and a plus sign inside a word; patterns need both for themselves."""
TIE_BARS = dict.fromkeys([0x035C, 0x0361])


def _ipa_segment(prenasal: str) -> regex.Pattern[str]:
    marks = rf"(?:(?!{prenasal})(?:[\p{{M}}--[\u035c\u0361]]|[\p{{Lm}}--[ˈˌ]]|[˞:]))*"
    sound = rf"(?:{prenasal})?.{marks}(?:[\u035c\u0361].{marks}|.\u032f{marks})*"
    return regex.compile(rf"[˥-˩]+|[⁰¹²³⁴-⁹]+|[ˈˌ]|{sound}", regex.V1)


# A raised nasal belongs to the consonant after it. Before a vowel, it is the release of a stop.
_IPA_SEGMENT = {
    True: _ipa_segment(r"[ⁿᵐᵑᶮᶯᶬᶰ](?=[\p{Ll}\p{Lo}--[aeiouyæøœɐɑɒɔɘəɚɛɜɞɤɨɪɯɵɶʉʊʌʏ]])"),
    False: _ipa_segment("(?!)"),
}
# Accents stay on their letter; the vowel signs of Arabic, Hebrew or Hindi are letters themselves.
_LETTER = regex.compile(r".[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]*")
_HANGUL = regex.compile(r"[\uac00-\ud7a3]+")
_IPA_SIGN = regex.compile(r"[\u0250-\u0258\u025a-\u0260\u0262-\u02afʰʲʷˈˌːˠˤŋ\u032f\u0361]")


def normalise(word: str) -> str:
    """One spelling for text that looks the same."""
    return " ".join(unicodedata.normalize("NFC", word.replace("ɡ", "g")).split())


def split_word(word: str, ipa: bool, prenasalised: bool = True) -> list[str]:
    """The segments of a word that was written without spaces between them.

    >>> split_word("t͡ʃʰiːzau̯", ipa=True), split_word("maⁿdɔk", ipa=True)
    (['t͡ʃʰ', 'iː', 'z', 'au̯'], ['m', 'a', 'ⁿd', 'ɔ', 'k'])
    """
    word = word.replace(" + ", "").replace(" ", SPACE).replace("+", PLUS)
    if word.isascii() and not ipa:
        return list(word)
    word = _HANGUL.sub(lambda block: unicodedata.normalize("NFD", block[0]), word)
    return list((_IPA_SEGMENT[prenasalised] if ipa else _LETTER).findall(word))


def ipa_share(words: Sequence[str]) -> float:
    """The share of words with a sign that hardly any spelling uses.

    Azerbaijani spells with ə, so that counts only where spaces set off the segments.
    """
    spaced = looks_segmented(words)
    return sum(bool(_IPA_SIGN.search(w)) or (spaced and "ə" in w) for w in words) / len(words)


def uses_capitals(words: Sequence[str], segmented: bool) -> bool:
    """Whether capitals stand among small letters, as in SAMPA, where `S` and `s` are two sounds.

    >>> uses_capitals(["sIN", "kip"], False), uses_capitals(["Hund", "die Hunde", "NA"], False)
    (True, False)
    """
    inner = regex.compile(r".\p{Lu}" if segmented else r"[^\s'’-]\p{Lu}")
    mixed = [word for word in words if inner.search(word) and not word.isupper()]
    return len(mixed) > 0.05 * len(words)


def looks_segmented(words: Sequence[str]) -> bool:
    """Whether spaces mostly set off single sounds, not whole words."""
    parts = Counter(part for word in words for part in word.split() if part != "+")
    short = sum(n for part, n in parts.items() if len(regex.sub(r"[\p{M}\p{Lm}\d]", "", part)) <= 2)
    return 2 * sum(" " in word for word in words) > len(words) and short >= 0.8 * parts.total()


def are_particles(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether what follows ` + ` in these forms mostly begins their lemmas.

    >>> are_particles([("afteren", "teerde + af")]), are_particles([("ev", "ev + ler")])
    (True, False)
    """
    closed = [(lemma.replace(" ", ""), form.replace(" ", "")) for lemma, form in pairs]
    return 2 * sum(lemma.startswith(form.split("+")[1]) for lemma, form in closed) > len(pairs)
