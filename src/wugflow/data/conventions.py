"""A language's conventions for words and tags, by which any table becomes entries."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import pandas as pd
from rapidfuzz import process

from wugflow.data.tables import Table
from wugflow.data.tags import cell_of
from wugflow.errors import InputError
from wugflow.phonology.segments import MAX_SEGMENTS, Transcription, ipa_share, looks_segmented

ITEM = ["lemma", "form", "tag"]
_SAMPLE = 2000


def sample_words(table: Table) -> list[str]:
    """Words from all over a table, enough to tell how it is written."""
    words = pd.concat([table[role] for role in ("lemma", "form") if role in table.roles])
    return list(words.iloc[:: len(words) // _SAMPLE + 1].str.slice(0, 1000).tolist())


def map_distinct(values: pd.Series, function: Callable[[str], str]) -> pd.Series:
    codes, distinct = pd.factorize(values)
    mapped = pd.array([function(value) for value in distinct.tolist()], dtype="str")
    return pd.Series(mapped.take(codes), index=values.index)


@dataclass(frozen=True)
class Conventions:
    transcription: Transcription
    same_tags: dict[str, str]
    tag: str | None
    """The tag of files that have no tag column."""
    predict_from: list[str]
    cells: dict[str, str] = field(default_factory=dict)
    """The lexicon's cells, each with the tag that it first has there."""
    ipa_share: float = 0.0

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        return cls(**{**content, "transcription": Transcription(**content["transcription"])})

    def for_items(self, items: pd.DataFrame) -> Self:
        """Files of responses and scores often leave out the one cell that the wugs test."""
        return replace(self, tag=items["tag"].iloc[0]) if items["cell"].nunique() == 1 else self

    def cell(self, tag: str) -> str:
        cell = cell_of(tag)
        same = {cell_of(alias): cell_of(target) for alias, target in self.same_tags.items()}
        for _ in same:
            cell = same.get(cell, cell)
        return cell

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
        table.refuse(~cells.isin(list(self.cells)), lambda line: self.unknown_tag(tags[line]))
        return cells

    def lexicon_rows(self, table: Table) -> pd.DataFrame:
        transcription = self.transcription

        def read(word: str) -> str:
            return transcription.merged(transcription.tokens(word, transcription.segmented))

        if self.cells:
            self._check_notation(table)
            if looks_segmented(sample_words(table)) != transcription.segmented:
                return self.wug_rows(table, {})
        return self._rows(table, read, map_distinct(self.tags(table), self.cell))

    def wug_rows(self, table: Table, unseen: dict[str, str]) -> pd.DataFrame:
        """Entries in the lexicon's segments and cells. `unseen` collects segments that it lacks."""
        self._check_notation(table)
        spaced = looks_segmented(sample_words(table))

        def read(word: str) -> str:
            # Spaces are never segments of a segmented lexicon, whatever the other wugs look like.
            segmented = " " in word and (spaced or self.transcription.segmented)
            return self.transcription.wug_segments(word, segmented, unseen)

        rows = self._rows(table, read, self.known_cells(table))
        for tag in self.predict_from:
            if tag != "lemma" and len(self.predict_from) > 1:
                if tag not in table:
                    raise InputError(
                        f"{table.name}: `predict_from` needs each wug's form in {tag}. "
                        f"Add a column headed {tag}."
                    )
                rows[tag] = _words(table, tag, read)
        return rows

    def _rows(self, table: Table, read: Callable[[str], str], cells: pd.Series) -> pd.DataFrame:
        form = "form" if "form" in table.roles else "lemma"
        return pd.DataFrame(
            {
                "lemma": table["lemma"],
                "form": table[form],
                "tag": self.tags(table),
                "tap1": _words(table, "lemma", read),
                "tap2": _words(table, form, read),
                "cell": cells,
            }
        )

    def _check_notation(self, table: Table) -> None:
        words = sample_words(table)
        share = ipa_share(words)
        spelled_wugs = share == 0 and self.ipa_share > 0.7 and len(set(words)) >= 20
        if spelled_wugs or (share > 0.5 and self.ipa_share == 0):
            theirs, ours = ("spelling", "IPA") if spelled_wugs else ("IPA", "spelling")
            raise InputError(
                f"{table.name} seems to be in {theirs} and the lexicon in {ours}. Use one notation "
                "in both, or choose other `columns`."
            )


def _words(table: Table, column: str, read: Callable[[str], str]) -> pd.Series:
    def too_long(_: int) -> str:
        return f"the {column} has over {MAX_SEGMENTS} segments, which is the limit. Check the row."

    words = table.filled(column)
    table.refuse(words.str.len() > 10 * MAX_SEGMENTS, too_long)
    table.refuse(
        words.str.contains("[\x01-\x1f\ufffd]"),
        lambda line: (
            f"the {column} {words[line]!r} has a line break, a control code or a character lost "
            "in saving. Type it again."
        ),
    )
    segments = map_distinct(words, read)
    table.refuse(segments.str.count(" ") >= MAX_SEGMENTS, too_long)
    table.refuse(segments == "", lambda _: f"the {column} has no segments. Fill it in.")
    return segments
