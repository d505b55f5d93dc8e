"""Which forms belong to one lexeme, what properties it has, and how its variants share its vote."""

import unicodedata

import pandas as pd

from wugflow.columns import PROPERTY, prefixed
from wugflow.data.audit import Audit, pairs
from wugflow.data.table import BLANK, DASHES, Table, header_key, map_distinct

VARIANTS = ["lexeme", "cell"]
"""The forms that divide one vote."""


def property_in(table: Table, name: str, signed: bool) -> pd.Series:
    """Values in small letters, and empty where blank. If it is `signed`, a dash is a minus."""

    def value(text: str) -> str:
        if text in BLANK:
            return "-" if signed and text in DASHES else ""
        return header_key(unicodedata.normalize("NFKC", text).rstrip(".") or text)

    return map_distinct(table[name], value)


def with_lexemes(forms: pd.DataFrame, audit: Audit) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The lexemes, and the forms with their `lexeme`. Its numbers do not depend on row order.

    Forms belong together by their `name`, which is the user's id. Without one, they do if their
    lemmas sound the same, are spelt the same and have the same properties.
    """
    properties = prefixed(PROPERTY, forms)
    named = forms["name"] != ""
    word = [forms["name"], forms["tap1"].mask(named, ""), forms["spelling"].mask(named, "")]
    family = forms.groupby(word).ngroup()
    forms = forms.assign(**{name: _filled_in(forms[name], family) for name in properties})
    lexeme = forms.groupby([family, *properties]).ngroup() if properties else family
    lexemes = forms[["name", "lemma", "spelling", *properties]].assign(lexeme=lexeme)
    lexemes = lexemes.drop_duplicates().sort_values(["lexeme", "lemma", "spelling"])
    lexemes = lexemes.drop_duplicates("lexeme", ignore_index=True)
    split = lexemes["name"].duplicated() & (lexemes["name"] != "")
    audit.flag("ids with several values of a property", lexemes["name"][split], "each is a lexeme")
    return lexemes, forms.drop(columns=["name", "spelling", *properties]).assign(lexeme=lexeme)


def _filled_in(values: pd.Series, family: pd.Series) -> pd.Series:
    """A value that only some of a word's rows state holds for the others too."""
    stated = values.mask(values == "")
    if not stated.isna().any():
        return values
    groups = stated.groupby(family)
    return stated.fillna(groups.transform("first").where(groups.transform("nunique") == 1, ""))


def with_shares(forms: pd.DataFrame, audit: Audit) -> pd.DataFrame:
    """`count` becomes the form's own tokens, and `share` its part of its lexeme's vote.

    Both stay NaN where the lexicon has neither. A row that is repeated whole counts once.
    """
    given = [column for column in ("share", "count") if forms[column].notna().any()]
    if not given:
        return forms
    basis, keys = given[0], [forms[key] for key in VARIANTS]
    again = forms.duplicated([*VARIANTS, "tap1", "tap2", *given])
    amount = forms[basis].mask(again, 0)
    total = amount.groupby(keys).transform("sum")
    rivals = (~again).groupby(keys).transform("sum")
    audit.flag(
        f"forms without a {basis}", pairs(forms[amount.isna()]), "a rival with one outvotes them"
    )
    share = (amount.fillna(0) / total).where(total > 0, ~again / rivals)
    count = forms["count"]
    if len(given) == 2:
        # One count on all the variants is the lexeme's.
        whole = count.groupby(keys).transform("nunique") == 1
        count = count.mask(whole, count * share)
    varying = forms[~again & (rivals > 1)].drop_duplicates(VARIANTS)
    audit.read("sets of variants", len(varying), f"each divides one vote by {basis}")
    return forms.assign(share=share, count=count.mask(again & count.notna(), 0))
