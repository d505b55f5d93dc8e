"""A lexicon's file, as a table with one real form on each row."""

import pandas as pd
from rapidfuzz.distance import Levenshtein, Prefix

from wugflow.data.audit import Audit
from wugflow.data.conventions import are_tags
from wugflow.data.files import paralex_package
from wugflow.data.headers import Layout
from wugflow.data.paralex import read_paralex
from wugflow.data.reading import audit_table, read_table
from wugflow.data.table import BLANK, Table, as_numbers
from wugflow.errors import InputError
from wugflow.settings.inputs import Inputs, LexiconSource

_OPTIONAL = ["tag", "lexeme", "count", "share", "spelling", "spelled_form"]
_TASK_COLUMNS = ["lemma", "form", "tag", "spelling", "spelled_form"]
_NO_FORM = [*BLANK, "?", "#DEF#", "#MISSING#"]
_BETWEEN = "/,;~|،、"


def read_word_list(source: LexiconSource, inputs: Inputs, audit: Audit) -> Table:
    if source.frame is None and (package := paralex_package(source.file)):
        return read_paralex(package, source, inputs.properties, audit)
    layout = Layout(
        ["lemma", "form"],
        [*inputs.properties, *_OPTIONAL],
        _TASK_COLUMNS,
        lambda column: are_tags(column, inputs.tag),
    )
    table = read_table(source, layout)
    for role in table.roles.keys() & {"count", "share"} - source.columns.keys():
        if (
            as_numbers(table[role].str.rstrip(" %").str.replace(r"[ ,.]", "", regex=True))
            .isna()
            .all()
        ):
            table = table.without(role)
    audit_table(table, audit)
    _refuse_ids(table)
    if not any(table.header):
        _check_headless(table, inputs.tag, audit)
    table = _with_lone_amounts(_without_gaps(table, audit), source)
    varies = not table.roles.keys().isdisjoint(["tag", "count", "share", "rival", "lexeme"])
    several = table["form"].nunique() > 1.5 * table["lemma"].nunique()
    if several and not varies and (table.unused() or not inputs.tag):
        raise InputError(
            f"{table.name} has several forms for each lemma, but no tag column. Head one `tag`, "
            "or name it under `columns`."
        )
    return _variants_apart(table, audit)


def _refuse_ids(table: Table) -> None:
    for role in ("lemma", "form"):
        words = table[role].head(1000)
        stems = words.str.extract(r"^(\D*)\d+(?:[._-]\d+)*$")[0]
        if len(words) > 2 and stems.notna().mean() > 0.9 and stems.nunique() == 1:
            table.fail(
                words.index[-1],
                f"the {role} column holds ids or numbers, such as {words.iloc[-1]!r}. Head the "
                "columns of the words `lemma` and `form`, or name them under `columns`.",
            )


def _check_headless(table: Table, tag: str | None, audit: Audit) -> None:
    third = table.unused().get("column 3")
    untagged = "tag" not in table.roles and not tag
    if untagged and third is not None and as_numbers(table.grid[third]).notna().any():
        table.fail(
            table.grid.index[0],
            "the third column holds numbers, where tags are expected. Set `tag`, and "
            "`columns: {count: 3}` if they are counts; or else `columns: {tag: 3}`.",
        )
    # A header's two words seldom begin or end alike in the way that a lemma and its form do.
    words = list(zip(table["lemma"].head(200), table["form"].head(200), strict=True))
    alike = [(a[:1] == b[:1], a[-1:] == b[-1:]) for a, b in words]
    tags = table["tag"] if "tag" in table.roles else pd.Series([0, 0])
    odd_tag = (tags == tags.iloc[0]).sum() == 1 and len(tags) > 2
    odd_start = not alike[0][0] and alike.count(alike[0]) <= max(1, len(alike) / 10) < len(alike)
    if odd_tag or ("tag" not in table.roles and odd_start):
        first = table.grid.index == table.grid.index[0]
        audit.flag(
            "first lines that may be headers", table.places(first), "if so, set `header: true`"
        )


def _without_gaps(table: Table, audit: Audit) -> Table:
    """`NA` or a dash stands for no form, unless lemma and form begin alike, as `nan` and `nans`."""
    if not any(table.header):
        table.filled("form")
    marked = table.where(table["form"].isin(_NO_FORM) | table["lemma"].isin(_NO_FORM[1:]))
    gaps = [
        row
        for row, lemma, form in zip(marked.grid.index, marked["lemma"], marked["form"], strict=True)
        if Prefix.similarity(lemma, form) < 2 or not form[:2].isalpha()
    ]
    missing = table.grid.index.isin(gaps)
    audit.flag("rows left out for want of a word", table.places(missing))
    if missing.all():
        raise InputError(f"{table.name} has no forms. Fill them in, or choose other `columns`.")
    return table.where(~missing)


def _with_lone_amounts(table: Table, source: LexiconSource) -> Table:
    """Of variants in several columns, one share is the first's, and one count is the lexeme's."""
    lone = [
        r
        for r in ("share", "count")
        if not isinstance(named := source.columns.get(r), list) or len(named) == 1
    ]
    for role in (role for role in lone if "pair" in table.roles and role in table.roles):
        amounts = table.amounts(role)
        groups = amounts.groupby(table["pair"])
        first, sizes = groups.transform("first"), groups.transform("size")
        if role == "share":
            amounts = amounts.fillna(((100 if amounts.max() > 1 else 1) - first) / (sizes - 1))
        else:
            amounts = first if "share" in table.roles else first / sizes
        table = table.with_amounts(role, amounts)
    return table


def _variants_apart(table: Table, audit: Audit) -> Table:
    """`a/b` is two forms, where lemmas are not written with that sign."""
    marked = table.where(table["form"].str.contains(f"[{_BETWEEN}(]"))
    if not marked:
        return table
    signs = "".join(
        s for s in _BETWEEN if table["lemma"].str.contains(s, regex=False).mean() <= 0.01
    )
    split = [
        _alternatives(*words, signs) for words in zip(marked["lemma"], marked["form"], strict=True)
    ]
    forms = pd.Series(split, marked.grid.index)
    whole = forms.map(len) == 1
    odd = marked["form"][whole & ~marked["lemma"].str.contains(f"[{_BETWEEN}(]")]
    audit.flag("forms with signs that their lemmas lack", odd, "if they are variants, write a/b")
    forms = forms[~whole]
    joined = pd.Series(table.grid.index.isin(forms.index), table.grid.index)
    if not joined.any():
        return table
    audit.read("rows with several variants", joined.sum(), "each became a row of its own")
    table.refuse(
        forms.map(_is_abbreviated),
        lambda row: f"{table['form'][row]!r} seems to shorten a variant. Write each one in full.",
    )
    variants = pd.concat([table["form"][~joined], forms.explode()]).sort_index(kind="stable")
    sizes = variants.groupby(level=0).transform("size").to_numpy()
    apart = table.rows(variants.index).with_role("form", variants.to_numpy())
    # Beside shares, one count on all the variants is taken for the lexeme's.
    for role in [role for role in ("share", "count") if role in table.roles][:1]:
        apart = apart.with_amounts(role, table.amounts(role)[variants.index].to_numpy() / sizes)
    return apart


def _alternatives(lemma: str, form: str, signs: str) -> list[str]:
    """Signs other than a slash can be letters, so what they part must be alike."""
    for sign in (sign for sign in signs if sign in form and sign not in lemma):
        first, *others = parts = [part.strip() for part in form.split(sign)]
        alike = all(Levenshtein.normalized_similarity(first, other) >= 0.25 for other in others)
        if all(parts) and (sign == "/" or f"{sign} " in form.replace(f" {sign}", "") or alike):
            return parts
    return [form]


def _is_abbreviated(variants: list[str]) -> bool:
    longest = max(variants, key=len)
    return any(
        v.startswith("-") or (2 * len(v) < len(longest) and v[:1] != longest[:1]) for v in variants
    )
