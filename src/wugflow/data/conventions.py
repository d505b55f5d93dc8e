"""A language's conventions for words and tags, by which any table's rows are read."""

from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd
from rapidfuzz import process

from wugflow.data.table import Table, map_distinct
from wugflow.data.tags import cell_of
from wugflow.errors import InputError
from wugflow.phonology.segments import (
    MAX_SEGMENTS,
    are_particles,
    ipa_share,
    looks_segmented,
    uses_capitals,
)
from wugflow.phonology.transcription import Transcription

_SAMPLE = 2000


def sample_words(table: Table) -> list[str]:
    """Enough words to tell how a table is written, whatever the order of its rows."""
    columns = [table[role] for role in ("lemma", "form") if role in table.roles]
    words = pd.concat(columns, ignore_index=True).sort_values()
    return list(words.iloc[:: len(words) // _SAMPLE + 1].str.slice(0, 1000).tolist())


def transcription_of(
    table: Table,
    notation: str | None = None,
    segmented: bool | None = None,
    capitals: bool | None = None,
    same: dict[str, str] | None = None,
    particles: bool | None = None,
) -> tuple[Transcription, float]:
    """What is not stated is judged from the table. Also gives its share of words in IPA."""
    words = sample_words(table)
    share = ipa_share(words)
    ipa = notation == "ipa" if notation else share > 0.1
    segmented = looks_segmented(words) if segmented is None else segmented
    capitals = (ipa or uses_capitals(words, segmented)) if capitals is None else capitals
    transcription = Transcription(
        ipa,
        segmented,
        capitals,
        same or {},
        lowercase=not capitals and not "".join(words).isupper(),
        dotless=any("ı" in word or "İ" in word for word in words),
        particles=particles,
        prenasalised=True,
    )
    return _with_particles(transcription, table), share


def _with_particles(transcription: Transcription, table: Table) -> Transcription:
    if transcription.particles is not None or "form" not in table.roles:
        return transcription
    split = table.where(table["form"].str.contains(" + ", regex=False))
    pairs = list(zip(split["lemma"].tolist(), split["form"].tolist(), strict=True))
    return replace(transcription, particles=are_particles(pairs) if pairs else None)


def are_tags(column: pd.Series, stated: str | None, cells: Collection[str] = ()) -> bool:
    """A stated `tag` wins over a column without a header, unless that plainly has tags too."""
    found = {cell_of(tag) for tag in column.unique()[:1000]}
    compound = column.head(1000).str.contains(";", regex=False).mean() > 0.5
    return stated is None or compound or not found.isdisjoint([cell_of(stated), *cells])


@dataclass(frozen=True)
class Conventions:
    transcription: Transcription
    same_tags: dict[str, str]
    tag: str | None
    """The tag of files that have no tag column."""
    predict_from: list[str]
    cells: dict[str, str] = field(default_factory=dict)
    """The lexicon's cells, each with its commonest tag."""
    ipa_share: float = 0.0
    properties: dict[str, list[str]] = field(default_factory=dict)
    """Each property's values in the lexicon."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        return cls(**{**content, "transcription": Transcription(**content["transcription"])})

    def for_table(self, table: Table) -> Self:
        """Where the lexicon has no ` + `, the wugs show what it means."""
        return replace(self, transcription=_with_particles(self.transcription, table))

    def for_items(self, items: pd.DataFrame) -> Self:
        """Files of responses and scores often leave out the one cell that the wugs test."""
        return replace(self, tag=items["tag"].iloc[0]) if items["cell"].nunique() == 1 else self

    def are_tags(self, column: pd.Series) -> bool:
        return are_tags(column, self.tag, [*self.cells, *map(cell_of, self.same_tags)])

    def cell(self, tag: str) -> str:
        cell = cell_of(tag)
        for _ in self._same_cells:
            cell = self._same_cells.get(cell, cell)
        return self._stored_cells.get(cell, cell)

    @cached_property
    def _same_cells(self) -> dict[str, str]:
        return {cell_of(alias): cell_of(target) for alias, target in self.same_tags.items()}

    @cached_property
    def _stored_cells(self) -> dict[str, str]:
        """Format 1 left what stands in brackets as it was written."""
        return {cell_of(cell): cell for cell in self.cells}

    def unknown_tag(self, tag: str) -> str:
        closest = self.cells[process.extractOne(self.cell(tag), list(self.cells))[0]]
        return (
            f"the lexicon has no tag {tag!r}; the nearest is {closest!r}. Correct it, or declare "
            "the two the same under `same_tags`."
        )

    def known_cell(self, tag: str, setting: str) -> str:
        if self.cell(tag) not in self.cells:
            raise InputError(f"setting `{setting}`: {self.unknown_tag(tag)}")
        return self.cell(tag)

    def tags(self, table: Table) -> pd.Series:
        if "tag" in table.roles:
            return table.filled("tag")
        tag = self.tag or (next(iter(self.cells.values())) if len(self.cells) == 1 else None)
        if tag is None:
            table.fail(
                table.grid.index[0],
                "the tag is missing. Head its column `tag` or name it under `columns`; "
                "if all rows are of one cell, set `tag`.",
            )
        return pd.Series(tag, index=table.grid.index, dtype="str")

    def known_cells(self, table: Table) -> pd.Series:
        tags = self.tags(table)
        cells = map_distinct(tags, self.cell)
        table.refuse(~cells.isin(list(self.cells)), lambda row: self.unknown_tag(tags[row]))
        return cells

    def keys(self, words: pd.Series) -> pd.Series:
        return map_distinct(words, self.transcription.match_key)

    def lexicon_rows(self, table: Table) -> pd.DataFrame:
        transcription = self.transcription

        def read(word: str) -> str:
            return transcription.merged(transcription.tokens(word, transcription.segmented))

        cells = map_distinct(self.tags(table), self.cell)
        if self.cells:
            self._check_notation(table)
            if looks_segmented(sample_words(table)) != transcription.segmented:
                return self._rows(table, self.wug_reader(table, {}), cells)
        return self._rows(table, read, cells)

    def wug_reader(self, table: Table, unseen: dict[str, str]) -> Callable[[str], str]:
        """Words in the lexicon's segments. `unseen` collects the segments that it lacks."""
        self._check_notation(table)
        spaced = looks_segmented(sample_words(table))

        def read(word: str) -> str:
            # Spaces are never segments of a segmented lexicon, whatever the other wugs look like.
            segmented = " " in word and (spaced or self.transcription.segmented)
            return self.transcription.wug_segments(word, segmented, unseen)

        return read

    def wug_rows(self, table: Table, read: Callable[[str], str]) -> pd.DataFrame:
        return self._rows(table, read, self.known_cells(table))

    def _rows(self, table: Table, read: Callable[[str], str], cells: pd.Series) -> pd.DataFrame:
        form = "form" if "form" in table.roles else "lemma"
        spellings = {r: table[r] if r in table.roles else "" for r in ("spelling", "spelled_form")}
        return pd.DataFrame(
            {
                "lemma": table["lemma"],
                "form": table[form],
                "tag": self.tags(table),
                "tap1": segments_in(table, "lemma", read),
                "tap2": segments_in(table, form, read),
                "cell": cells,
                **spellings,
            }
        )

    def _check_notation(self, table: Table) -> None:
        words = sample_words(table)
        share = ipa_share(words)
        schwa = any("ə" in word for word in words)
        spelled = share == 0 and not schwa and self.ipa_share > 0.7 and len(set(words)) >= 20
        if spelled or (share > 0.5 and self.ipa_share == 0 and not self.transcription.ipa):
            theirs, ours = ("spelling", "IPA") if spelled else ("IPA", "spelling")
            raise InputError(
                f"{table.name} seems to be in {theirs} and the lexicon in {ours}. Use one notation "
                "in both, or choose other `columns`."
            )


def segments_in(table: Table, column: str, read: Callable[[str], str]) -> pd.Series:
    def too_long(_: int) -> str:
        return f"the {column} has over {MAX_SEGMENTS} segments, which is the limit. Check the row."

    words = table.filled(column)
    table.refuse(words.str.len() > 10 * MAX_SEGMENTS, too_long)
    table.refuse(
        words.str.contains("[\x01-\x1f\ufffd]"),
        lambda row: (
            f"the {column} {words[row]!r} has a line break, a control code or a character lost "
            "in saving. Type it again."
        ),
    )
    segments = map_distinct(words, read)
    long = segments[segments.str.len() >= MAX_SEGMENTS]
    table.refuse(long.str.count(" ") >= MAX_SEGMENTS, too_long)
    table.refuse(segments == "", lambda _: f"the {column} has no segments. Fill it in.")
    return segments
