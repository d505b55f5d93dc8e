"""The real words that stimuli must sound like, and must not be.

A word here is a string with one character per segment (see `Alphabet`).
"""

import logging
from collections.abc import Mapping
from functools import cached_property

import pandas as pd
import regex

from wugflow.columns import PROPERTY
from wugflow.data.conventions import segments_in
from wugflow.data.grid import read_grid
from wugflow.data.language import readings
from wugflow.data.table import Table
from wugflow.errors import InputError, suggest
from wugflow.phonology.alphabet import Alphabet
from wugflow.phonology.segments import PLUS, SPACE, looks_segmented
from wugflow.scoring.trained import Trained
from wugflow.settings.inputs import WUG_SETS, Source
from wugflow.stimuli.vowels import find_vowels
from wugflow.stimuli.wordlikeness import NGrams
from wugflow.storage import read_parquet

log = logging.getLogger(__name__)
_UNHEARD = str.maketrans("", "", " ˈˌ\u035c\u0361")
_BREAKS = {SPACE, PLUS, "-"}
_PROSODIC = regex.compile(r"[ˈˌ]|[˥-˩⁰¹²³⁴-⁹]+")


def sound(segments: str) -> str:
    """What two words share that differ only in stress, or in where their segments are cut.

    >>> sound("t ʃ ˈɪ p") == sound("t͡ʃ ɪ p")
    True
    """
    return segments.translate(_UNHEARD)


class RealWords:
    def __init__(
        self, trained: Trained, tag: str | None, known: Mapping[str, str], vowels: str | None
    ) -> None:
        """Of one cell, and only those with the `known` properties. `vowels` overrides a guess."""
        self.trained, self.alphabet, self._stated_vowels = trained, Alphabet(), vowels
        self.conventions = conventions = trained.stored.conventions
        self.transcription = conventions.transcription
        table = trained.stored.table
        self._real = table[~table["dataset"].isin(list(WUG_SETS))]
        self._tag, self._known = tag or conventions.tag, known
        for name, value in known.items():
            if name not in conventions.properties:
                names = conventions.properties
                raise InputError(
                    f"The run has no property {name!r}. "
                    + (suggest(name, names) if names else "List it under `properties`.")
                )
            if value not in (values := conventions.properties[name]):
                raise InputError(f"No word has the {name} {value!r}. {suggest(value, values)}")

    @cached_property
    def tag(self) -> str:
        cells = self.conventions.cells
        if self._tag is None and len(cells) > 1:
            raise InputError(f"Name the cell with `tag`. {suggest('', cells.values())}")
        tag = self._tag or next(iter(cells.values()))
        self.conventions.known_cell(tag, "tag")
        return tag

    @cached_property
    def _rows(self) -> pd.DataFrame:
        rows = self._real[
            (self._real["cell"] == self.conventions.cell(self.tag))
            & (self._real["source"] == self.conventions.predict_from[0])
        ]
        for name, value in self._known.items():
            rows = rows[rows[PROPERTY + name] == value]
        if rows.empty:
            raise InputError(f"The lexicon has no such words in {self.tag}. Choose another tag.")
        return rows

    @cached_property
    def paradigms(self) -> dict[str, set[str]]:
        """Each of the cell's lemmas, in sorted order, with its forms."""
        found: dict[str, set[str]] = {}
        for lemma, form in sorted(self._rows[["tap1", "tap2"]].to_numpy().tolist()):
            found.setdefault(self.alphabet.encode(lemma), set()).add(self.alphabet.encode(form))
        return found

    @cached_property
    def lemmas(self) -> list[str]:
        """The cell's, without phrases and hyphenated words unless those are the rule."""
        every = list(self.paradigms)
        breaks = {self.alphabet[s] for s in _BREAKS if s in self.alphabet}
        single = [lemma for lemma in every if breaks.isdisjoint(lemma)]
        return single if 2 * len(single) > len(every) else every

    @cached_property
    def ngrams(self) -> NGrams:
        return NGrams(self.lemmas)

    @cached_property
    def headwords(self) -> dict[str, str]:
        """The lemmas of all cells, each as the lexicon writes it."""
        rows = self._real[self._real["source"] == self.conventions.predict_from[0]]
        rows = rows.sort_values(["tap1", "lemma"]).drop_duplicates("tap1")
        written = self.trained.written(rows["tap1"], rows["lemma"])
        return dict(zip(map(self.alphabet.encode, rows["tap1"]), written, strict=True))

    @cached_property
    def taken(self) -> set[str]:
        """The `sound` of every lemma and form in any cell, and of each word of a phrase."""
        tables = [self._real]
        if (forms := self.trained.folder.forms).exists():  # It also has those that no model saw.
            tables.append(read_parquet(forms, ["tap1", "tap2"]))
        words = pd.concat([table[column] for table in tables for column in ("tap1", "tap2")])
        sounds = set(map(sound, words.unique().tolist()))
        return sounds | {part for word in sounds for part in word.split(SPACE)}

    @cached_property
    def vowels(self) -> set[str]:
        if self._stated_vowels is not None:
            stated = self._stated_vowels.replace(",", " ").split()
            return set("".join(map(self.read, stated)))
        codes = (word for lemma in self.lemmas for word in (lemma, *sorted(self.paradigms[lemma])))
        words, features = (
            [self.alphabet.decode(word).split() for word in codes],
            self.transcription.features,
        )
        found = {s for s in find_vowels(words, features) if not _PROSODIC.fullmatch(s)}
        return set(map(self.alphabet.__getitem__, found))

    @cached_property
    def prosody(self) -> set[str]:
        """Stress marks and tones that are segments of their own."""
        used = set("".join(self.lemmas))
        return {code for code in used if _PROSODIC.fullmatch(self.alphabet.decode(code))}

    def syllables(self, word: str) -> int:
        """Vowels in a row count as one, unless the lexicon's own spaces set them apart."""
        is_vowel = [segment in self.vowels for segment in word]
        if self.transcription.segmented and self.transcription.ipa:
            return sum(is_vowel)
        return sum(now > before for before, now in zip([False, *is_vowel], is_vowel, strict=False))

    def read(self, text: str) -> str:
        """A word, or part of one, that the user typed."""
        unseen: dict[str, str] = {}
        text = text.strip()
        spaced = " " in text and (self.transcription.segmented or looks_segmented([text]))
        segments = self.transcription.wug_segments(text, spaced, unseen)
        if unseen:
            log.warning("Segments missing from the lexicon: %s", "; ".join(readings(unseen)))
        return self.alphabet.encode(segments)

    def written(self, words: list[str]) -> pd.Series:
        """As lemmas of the lexicon: with a capital if most have one."""
        usual = "A" if self._rows["lemma"].str[:1].str.isupper().mean() > 0.5 else "a"
        segments = pd.Series(map(self.alphabet.decode, words), dtype="str")
        return self.trained.written(segments, pd.Series(usual, segments.index, dtype="str"))

    def listed(self, source: Source) -> set[str]:
        """The `sound` of every cell of a table, so that any list of words or wugs will do."""
        grid = read_grid(source.file, source)[0].iloc[int(source.frame is not None) :]
        cells = grid.stack().droplevel(1)
        cells = cells[cells.str.contains(r"[^\d\s.,]")].drop_duplicates()
        if cells.empty:
            return set()
        grid = pd.DataFrame({0: cells.to_numpy(), "file": str(source.file), "line": cells.index})
        table = Table(str(source.file), grid, [""], {"lemma": 0})
        read = self.conventions.wug_reader(table, {})
        # A heading or a stray sign may come out as no segments at all.
        return set(map(sound, segments_in(table, "lemma", lambda word: read(word) or "?")))
