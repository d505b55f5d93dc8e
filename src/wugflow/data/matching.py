"""Finding the items that the rows of a file of responses or scores are about."""

import unicodedata
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import pandas as pd

from wugflow.data.conventions import Conventions
from wugflow.data.items import key_of, wug_properties
from wugflow.data.table import Table
from wugflow.phonology.segments import normalise
from wugflow.phonology.transcription import Transcription


def tidied(answer: str, transcription: Transcription) -> str:
    """Without quotes and punctuation at its ends, but for signs that the lexicon spells with.

    >>> tidied("„Wugs.“", Transcription(False, False, False, {}))
    'Wugs'
    """
    signs = [s for s in answer if unicodedata.category(s)[0] in "PZ" or s in "`´"]
    ends = "".join(s for s in signs if s not in transcription.inventory)
    # A hyphen in front makes it an affix, which is no form.
    return answer.rstrip(ends).lstrip(ends.replace("-", ""))


class Matcher:
    """Words match by their sounds or, where the items have it, by their spelling."""

    def __init__(self, items: pd.DataFrame, conventions: Conventions) -> None:
        self.items, self.conventions = items, conventions.for_items(items)

    def keys(self, table: Table, form: str = "form") -> pd.DataFrame:
        """Each row's `KEY` and properties, as the items have them if it is about one."""
        conventions = self.conventions
        lemmas = conventions.keys(table.filled("lemma"))
        others = ~lemmas.isin(self.items["lemma_key"].unique())
        if others.any():
            spelt = table["lemma"][others].map(self._loose).map(self._lemmas)
            lemmas[others] = spelt.astype("str").fillna(lemmas[others])
        keys = pd.DataFrame({"lemma_key": lemmas, "form_key": conventions.keys(table[form])})
        others = ~is_among(keys, self.items)
        typed = list(zip(lemmas[others].tolist(), table[form][others].tolist(), strict=True))
        found = {pair: self._form(*pair) for pair in set(typed)}
        keys.loc[others, "form_key"] = pd.array([found[pair] for pair in typed], dtype="str")
        return keys.assign(
            cell=conventions.known_cells(table), **wug_properties(table, conventions)
        )

    def ids(self, table: Table, keys: pd.DataFrame) -> pd.Series:
        """The item of each row, or NaN. Of an item that is listed twice, the first copy."""
        key = self.key(table, keys)
        items = self.items.drop_duplicates(key).set_index(key)["id"]
        return keys.join(items, on=key)["id"]

    def key(self, table: Table, keys: pd.DataFrame) -> list[str]:
        """The columns to match on. The table must have each property that tells items apart."""
        key, items = key_of(self.items, keys), self.items.drop_duplicates(key_of(self.items))
        if items.duplicated(key).any():
            names = [column.partition(":")[2] for column in key_of(items) if column not in key]
            table.fail(
                table.grid.index[0],
                f"some wugs differ only in {' or '.join(names)}. Add that column here too.",
            )
        return key

    def _loose(self, word: str) -> str:
        transcription = self.conventions.transcription
        return transcription.lower(transcription.match_key(word))

    @cached_property
    def _lemmas(self) -> dict[str, str]:
        pairs = self.items[["spelling", "lemma_key"]].drop_duplicates()
        pairs = pairs.assign(spelling=pairs["spelling"].map(self._loose)).drop_duplicates()
        return dict(pairs.drop_duplicates("spelling", keep=False).to_numpy().tolist())

    @cached_property
    def _forms(self) -> dict[str, list[tuple[str, str]]]:
        """The keys of each lemma's forms, with each way of writing them."""
        forms: dict[str, list[tuple[str, str]]] = defaultdict(list)
        columns = ["lemma_key", "form_key", "form", "spelled_form"]
        for lemma, key, *written in self.items[columns].to_numpy().tolist():
            forms[lemma] += [(key, text) for text in written if text]
        return forms

    def _form(self, lemma: str, typed: str) -> str:
        """The one form that an answer can be, whatever a keyboard did to it; else its own key."""
        transcription = self.conventions.transcription
        forms, bare = self._forms[lemma], replace(transcription, inventory=[])
        for answer in (typed, tidied(typed, transcription), tidied(typed, bare)):
            own, closed = transcription.match_key(answer), _closed(answer)
            same = {key for key, form in forms if transcription.match_key(form) == own}
            keys = same or {key for key, form in forms if closed in _capitalised(form)}
            if len(keys) == 1:
                return keys.pop()
        return transcription.match_key(typed)


def _closed(word: str) -> str:
    # Romanian keyboards have either a cedilla or a comma below.
    return normalise(word).replace(" ", "").translate(str.maketrans("șțȘȚ", "şţŞŢ"))


def _capitalised(form: str) -> set[str]:
    """As a phone or the caps lock key would have it, in Turkish, Greek or any language."""
    word = _closed(form)
    dotted = word.replace("i", "İ")
    unaccented = word.translate(str.maketrans("άέήίόύώ", "αεηιουω"))
    initials = (w[:1].title() + word[1:] for w in (word, dotted))
    return {word, word.upper(), dotted.upper(), unaccented.upper(), *initials}


def is_among(keys: pd.DataFrame, items: pd.DataFrame) -> pd.Series:
    """Whether some item has each row's values in these columns."""
    found = pd.MultiIndex.from_frame(keys).isin(pd.MultiIndex.from_frame(items[list(keys)]))
    return pd.Series(found, keys.index)


def match_copies(left: pd.DataFrame, right: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """A left join that pairs the copies of a repeated item in their order."""
    left, right = (side.assign(copy=side.groupby(key).cumcount()) for side in (left, right))
    return left.merge(right, on=[*key, "copy"], how="left").set_axis(left.index)
