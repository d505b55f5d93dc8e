"""Items: the nonce forms that were offered or produced."""

import pandas as pd

from wugflow.columns import ITEM, KNOWN, PROPERTY, SPELLINGS, prefixed
from wugflow.data.conventions import Conventions, segments_in
from wugflow.data.headers import Layout
from wugflow.data.lexemes import property_in
from wugflow.data.reading import read_table
from wugflow.data.table import Table
from wugflow.errors import InputError, suggest
from wugflow.settings.inputs import Source

KEY = ["lemma_key", "form_key", "cell"]
"""With its properties, what identifies an item across files."""


def known_tags(conventions: Conventions) -> list[str]:
    """The tags that need a column. With just one known form, the lemma's column holds it."""
    tags = conventions.predict_from
    return [tag for tag in tags if tag != "lemma" and len(tags) > 1]


def item_roles(conventions: Conventions) -> list[str]:
    """The optional columns of any file that lists items."""
    own = ["tag", "class", "spelling", "spelled_form"]
    return [*conventions.properties, *known_tags(conventions), *own]


def read_wugs(source: Source, conventions: Conventions, forms: bool = True) -> Table:
    """Without `forms`, a list of lemmas."""
    words = ["lemma", "form"] if forms else ["lemma"]
    positions = [*ITEM, "rating"] if forms else words
    optional = [*item_roles(conventions), "item"]
    return read_table(source, Layout(words, optional, positions, conventions.are_tags))


def items_of(table: Table, conventions: Conventions, unseen: dict[str, str]) -> pd.DataFrame:
    """A row for each row of the table. It has the properties that the table has."""
    read = conventions.wug_reader(table, unseen)
    items = conventions.wug_rows(table, read)
    for tag in known_tags(conventions):
        if tag not in table.roles:
            raise InputError(
                f"{table.name}: `predict_from` needs each wug's form in {tag}. "
                f"Add a column headed {tag}."
            )
        items[KNOWN + tag] = segments_in(table, tag, read)
    transcription = conventions.transcription
    if not (transcription.ipa or transcription.segmented or transcription.capitals_matter):
        for spelling, word in zip(SPELLINGS, ("lemma", "form"), strict=True):
            items[spelling] = items[spelling].mask(items[spelling] == "", items[word])
    return items.assign(
        lemma_key=conventions.keys(items["lemma"]),
        form_key=conventions.keys(items["form"]),
        **{"class": table["class"] if "class" in table.roles else ""},
        **wug_properties(table, conventions),
    )


def wug_properties(table: Table, conventions: Conventions) -> dict[str, pd.Series]:
    """A value that no real word has would silently do nothing, so it is refused."""
    found = {}
    for name in (name for name in conventions.properties if name in table.roles):
        known = conventions.properties[name]
        values = found[PROPERTY + name] = property_in(table, name, "+" in known or not known)
        if (unknown := ~values.isin(["", *known])).any() and known:
            table.fail(
                row := int(unknown.idxmax()),
                f"no word of the lexicon has the {name} {values[row]!r}. "
                f"{suggest(values[row], known)} Correct it, `recode` it or leave it blank.",
            )
    return found


def key_of(*tables: pd.DataFrame) -> list[str]:
    """`KEY`, and the properties that all these tables have."""
    return [*KEY, *(c for c in prefixed(PROPERTY, tables[0]) if all(c in t for t in tables))]
