"""Making up lemmas that sound like a cell's real ones."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from wugflow.api import Place, TableLike
from wugflow.errors import InputError
from wugflow.scoring.trained import Trained
from wugflow.settings.inputs import Source
from wugflow.settings.validation import validate
from wugflow.stimuli.templates import ANY, ONE, Clusters, Filler, parse
from wugflow.stimuli.wordlikeness import nearest_words
from wugflow.stimuli.words import RealWords, sound

MAX_WORDS = 100_000
_DRAWS = 6
"""Slots are filled one by one, so of so many words on a template the most probable is kept."""
_PATIENCE = 200
"""After so many templates in a row that gave nothing of use, the supply counts as spent."""


def nonce(
    *,
    results: Place,
    n: int,
    tag: str | None = None,
    language: str | None = None,
    syllables: int | Sequence[int] = (),
    pattern: str | Sequence[str] = (),
    avoid: TableLike | Sequence[TableLike] = (),
    known: Mapping[str, str] | None = None,
    vowels: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """`n` new lemmas like those of the cell, with their wordlikeness and nearest real lemmas.

    A `pattern` has `*` for any segments and `?` for one, as in `*ik`. `avoid` is one or more tables
    of words. `known` has properties, which the words then get. `attrs["audit"]` says what they were
    made from.
    """
    if not 1 <= n <= MAX_WORDS:
        raise InputError(f"Ask for 1 to {MAX_WORDS:,} lemmas, not {n:,}.")
    real = RealWords(Trained(Path(results), language), tag, known or {}, vowels)
    made = new_lemmas(real, patterns_of(real, pattern), syllables, avoided(real, avoid), seed)
    if len(words := list(islice(made, n))) < n:
        raise InputError(
            f"Only {len(words):,} such lemmas could be made from the {len(real.lemmas):,} real "
            "ones. Ask for fewer, or loosen the pattern and the syllables."
        )
    table = pd.DataFrame({"lemma": real.written(words), "tag": real.tag, **(known or {})})
    table["syllables"] = list(map(real.syllables, words))
    table["wordlikeness"] = real.ngrams.wordlikeness(words).round(3)
    table = table.join(nearest_words(words, real.headwords))
    table.attrs["audit"] = source_of(real)
    return table


def source_of(real: RealWords) -> str:
    vowels = " ".join(sorted(map(real.alphabet.decode, real.vowels)))
    return f"Made from {len(real.lemmas):,} lemmas of {real.tag}, with the vowels {vowels}."


def several(given: Any) -> list[Any]:
    given = given.tolist() if isinstance(given, np.ndarray | pd.Series) else given
    return list(given) if isinstance(given, list | tuple | range) else [given]


def avoided(real: RealWords, tables: TableLike | Sequence[TableLike]) -> set[str]:
    return {word for table in several(tables) for word in real.listed(validate(Source, table))}


def patterns_of(real: RealWords, texts: str | Sequence[str]) -> list[str]:
    # SAMPA's glottal stop is no wildcard.
    signs = [sign for sign in (ANY, ONE) if sign not in real.transcription.inventory]
    found = []
    for text in several(texts):
        parts = re.split(f"([{''.join(signs)}])", text)
        if len(parts) == 1:
            raise InputError(
                f"The pattern {text!r} is one whole word. Write {ANY} for any segments, as in "
                f"'{ANY}{text.strip('-')}' for an ending, and {ONE} for one segment."
            )
        found.append("".join(part if part in signs else real.read(part) for part in parts))
    return found


def new_lemmas(
    real: RealWords,
    patterns: Sequence[str],
    syllables: int | Sequence[int],
    avoid: Collection[str],
    seed: int,
) -> Iterator[str]:
    """Until no more turn up. What is avoided changes none of the other words."""
    sizes, kept = several(syllables), real.vowels | real.prosody
    parsed = [parse(lemma, kept) for lemma in real.lemmas]
    counts = Counter(
        template
        for lemma, (template, _) in zip(real.lemmas, parsed, strict=True)
        if not sizes or real.syllables(lemma) in sizes
    )
    if not counts:
        found = ", ".join(map(str, sorted(set(map(real.syllables, real.lemmas)))))
        raise InputError(f"No real lemma has that many syllables. Choose from: {found}.")
    filler = Filler(Clusters(parsed), patterns or [ANY])
    templates = list(counts)
    weights = list(accumulate(count * filler.chance(own) for own, count in counts.items()))
    if not weights[-1]:
        raise InputError(
            "No lemma can match the pattern: real ones of that length do not have its vowels in "
            "that order, or its consonants in those places. Loosen it."
        )
    random, made, idle = Random(seed), set(), 0
    while idle < _PATIENCE:
        idle += 1
        [template] = random.choices(templates, cum_weights=weights)
        drawn = [filler.fill(template, random) for _ in range(_DRAWS)]
        for word in sorted(drawn, key=real.ngrams.mean_log, reverse=True):
            heard = sound(real.alphabet.decode(word))
            if heard not in real.taken and heard not in made:
                made.add(heard)
                idle = 0
                if heard not in avoid:
                    yield word
                break
