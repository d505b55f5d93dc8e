"""One language of a results folder, opened for use on new words."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from wugflow.data.items import items_of, read_wugs
from wugflow.data.known_forms import by_source
from wugflow.data.language import readings
from wugflow.errors import InputError, suggest
from wugflow.layout import DESCRIPTION, LanguageFolder
from wugflow.learning.lexicon import entries_of
from wugflow.learning.model import Model
from wugflow.learning.store import class_of, load_model, read_spec
from wugflow.scoring.candidates import rows_of
from wugflow.scoring.offered import attested_forms, offered_forms
from wugflow.scoring.stored import open_language
from wugflow.settings.inputs import Source
from wugflow.settings.kinds import kind_of
from wugflow.settings.models import DEFAULT_MODELS, View
from wugflow.settings.study import as_list
from wugflow.settings.tuning import base_of

log = logging.getLogger(__name__)
Code = str | type | Sequence[str | type]


class Trained:
    def __init__(self, results: Path, language: str | None, code: Code = ()) -> None:
        """`code` has the classes of the user's own models."""
        self.code = [kind_of(own) for own in ([code] if isinstance(code, str | type) else code)]
        found = sorted(path.parent.name for path in results.glob("*/patterns.parquet"))
        if not found:
            raise InputError(f"{results} holds no results. Name the `results` folder of a run.")
        if language is None and len(found) == 1:
            language = found[0]
        if language not in found:
            raise InputError(f"Name a language of {results}. {suggest(language or '', found)}")
        self.folder = LanguageFolder(results, language)
        self.stored = open_language(self.folder)

    def models(
        self, names: Sequence[str] | None, cells: Sequence[str] = ()
    ) -> dict[str, Model[Any]]:
        """The named models, or else all that are up to date and can score these cells."""
        names = as_list(names)
        stored = sorted(p.parent.name for p in self.folder.model("").glob(f"[!.]*/{DESCRIPTION}"))
        for name in names or ():
            if name not in stored:
                raise InputError(
                    f"{self.folder.root} has no model {name!r}. {suggest(name, stored)}"
                )
            if not self.stored.is_current(name):
                raise InputError(
                    f"{self.folder.model(name)} learnt from data that has changed since. Run the "
                    "study again with this model in `models`."
                )
        kinds = {name: read_spec(self.folder.model(name)).kind for name in names or stored}
        own = {name: class_of(self.folder.model(name), self.code) for name in kinds}
        unasked = (n for n in kinds if (kinds[n] in DEFAULT_MODELS or own[n]) and n == base_of(n))
        usable = filter(self.stored.is_current, unasked)
        models = {
            name: load_model(self.folder.model(name), self.stored.sources, own[name])
            for name in names or usable
        }
        if not names:
            models = {n: model for n, model in models.items() if all(map(model.knows, cells))}
        if not models:
            raise InputError(f"{self.folder.root} has no up-to-date model for this. Run the study.")
        return models

    def wugs(self, source: Source, tag: str | None, forms: bool = True) -> pd.DataFrame:
        """Rows for a table's wugs or lemmas, each with its `line`. `tag` is its default."""
        conventions = self.stored.conventions
        conventions = replace(conventions, tag=tag) if tag else conventions
        table = read_wugs(source, conventions, forms)
        unseen: dict[str, str] = {}
        items = items_of(table, conventions.for_table(table), unseen)
        if unseen:
            log.warning("Segments missing from the lexicon: %s", "; ".join(readings(unseen)))
        if lacking := [name for name in conventions.properties if name not in table.roles]:
            log.warning("No %s was given, so it counts as blank.", " or ".join(lacking))
        items = items.assign(id=range(len(items)), line=table.grid["line"])
        return by_source(items, conventions.predict_from)

    def candidates(self, queries: pd.DataFrame) -> pd.DataFrame:
        train = entries_of(self.stored.table, View()).train
        rows = rows_of(offered_forms(queries, train), queries, self.stored.candidates)
        return rows.assign(form=self.written(rows["tap2"], rows["lemma"]))

    def forms(self, query: pd.DataFrame) -> pd.DataFrame:
        """One lemma's possible and attested forms. Only the latter have a `share` above 0."""
        train = entries_of(self.stored.table, View()).train
        attested = attested_forms(query, self.stored.table)
        forms = dict.fromkeys([*attested.index, *(form for _, form in offered_forms(query, train))])
        rows = rows_of(
            [(query["id"].iloc[0], form) for form in forms], query, self.stored.candidates
        )
        written = self.written(rows["tap2"], rows["lemma"])
        return rows.assign(
            form=rows["tap2"].map(attested["form"]).astype("str").fillna(written),
            share=rows["tap2"].map(attested["share"]).fillna(0),
        )

    def written(self, segments: pd.Series, lemmas: pd.Series) -> pd.Series:
        """Words as the lexicon would write them, with a capital where their lemmas have one."""
        transcription = self.stored.conventions.transcription
        words = segments.map(transcription.written).astype("str")
        first = words.str[:1].replace({"i": "İ"} if transcription.dotless else {}).str.upper()
        return words.mask(
            lemmas.str[:1].str.isupper() & transcription.lowercase, first + words.str[1:]
        )
