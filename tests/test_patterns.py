import random

import literal_patterns as literal
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLE, SHARED, needs_shared, read, read_tsv

import wugflow
from wugflow.columns import PATTERNS
from wugflow.patterns.alignment import bap, common_pattern
from wugflow.patterns.table import apply_patterns, find_patterns
from wugflow.settings.patterns import PatternSettings
from wugflow.settings.study import load_study

ENTRY = ["tap1", "tap2", "cell"]
SEGMENTS = ["a", "i", "t", "ʃ", "tʃ", ".", "/", "1", "\\", "n"]


def table_of(rows, coverage=0.01, variables=1):
    return find_patterns(
        rows.assign(source="lemma"), PatternSettings(coverage=coverage, variables=variables)
    )


def assert_literal(rows, coverage=0.01, variables=1):
    table, saved = table_of(rows, coverage, variables)
    entries = [(tuple(a.split()), tuple(b.split()), cell) for a, b, cell in rows[ENTRY].to_numpy()]
    expected = literal.faps(entries, coverage, variables)
    for entry, found in zip(entries, table[[*PATTERNS, "fap_fallback"]].to_numpy(), strict=True):
        broad, fine, fallback = expected[entry]
        assert list(found) == [*map(" ".join, broad + fine), fallback], entry
    pd.testing.assert_frame_equal(apply_patterns(rows.assign(source="lemma"), saved), table)
    return table


def generated(seed, size):
    rng = random.Random(seed)
    segments = SEGMENTS[: rng.randint(3, 10)]
    changes = [
        lambda s: s,
        lambda s: [*s, "t"],
        lambda s: ["i", *s[:-1], "a", "n"],
        lambda s: [s[0], "a", "n", *s[1:]],
        lambda s: ["i" if x == "a" else x for x in s],
        lambda s: [*s[:2], *s],
        lambda s: s[::-1],
    ]
    stems = [
        rng.choices(segments, k=rng.randint(1, 5)) + rng.choice([[], ["n"]]) for _ in range(size)
    ]
    rows = [(" ".join(s), " ".join(rng.choice(changes)(s)), cell) for s in stems for cell in "XY"]
    return pd.DataFrame(rows, columns=ENTRY)


@given(st.text("abc", min_size=1, max_size=12), st.text("abc", min_size=1, max_size=12))
def test_alignment_is_difflibs(a, b):
    assert tuple(map(tuple, bap(a, b))) == literal.bap(tuple(a), tuple(b))
    assert tuple(common_pattern(a, b)) == literal.common_pattern(tuple(a), tuple(b))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("variables", "size"), [(1, 90), (2, 50), (3, 40)])
def test_generated_lexicons_match_all_pairs(seed, variables, size):
    table = assert_literal(generated(seed, size), [0.01, 0.1, 0.25][seed % 3], variables)
    assert table["fap_fallback"].any() and not table["fap_fallback"].all()


@pytest.mark.parametrize("language", ["eng", "deu"])
def test_example_matches_all_pairs(language):
    assert_literal(read(EXAMPLE / f"{language}.train").rows.head(450))


def test_more_variables_find_an_infix_and_a_template():
    words = [(w, f"{w[0]}um{w[1:]}", "INFIX") for w in ("sulat", "bili", "kain", "tikbo", "dero")]
    words += [(f"{a}a{b}a{c}", f"{a}u{b}i{c}", "ROOT") for a, b, c in ("ktb", "drs", "flm", "qnz")]
    lexicon = pd.DataFrame(words, columns=["lemma", "form", "tag"])
    assert wugflow.find_patterns(lexicon)["fap_fallback"].all()
    table = wugflow.find_patterns(lexicon, variables=3)
    assert not table["fap_fallback"].any()
    assert set(table["fap2"]) == {"+ u m +", "+ u + i +"}


def test_a_new_word_takes_a_saved_fap_or_falls_back():
    _, saved = table_of(read().rows)
    new = pd.DataFrame([("z ɪ ŋ", "z ʌ ŋ", "PST;V"), ("z ɪ ŋ", "z ɔɪ ŋ", "PST;V")], columns=ENTRY)
    found = (
        apply_patterns(new.assign(source="lemma"), saved)[["fap1", "fap2", "fap_fallback"]]
        .to_numpy()
        .tolist()
    )
    assert found == [["+ ɪ ŋ", "+ ʌ ŋ", False], ["+ ɪ +", "+ ɔɪ +", True]]


@needs_shared
@pytest.mark.parametrize("language", ["eng", "deu", "nld"])
def test_agreement_with_the_authors_program(language):
    oracle = read_tsv(SHARED / "oracles" / "fap" / f"{language}.tsv")
    rows = oracle.set_axis([*ENTRY, "theirs1", "theirs2"], axis=1)
    table = table_of(rows)[0].query("tap1 != tap2")
    assert ((table.fap1 == table.theirs1) & (table.fap2 == table.theirs2)).mean() >= 0.99
    assert_literal(rows.head(400))


@needs_shared
@pytest.mark.parametrize(
    ("language", "table1", "counts", "commonest"),
    [
        ("eng", [41658, 43, 11, 53.8], [47369, 182, 101], ("+", "+ d", 2336)),
        ("deu", [15417, 44, 29], [17858, 592, 624], ("+ ə n", "+ t", 935)),
        ("nld", [74176, 39, 7, 43.8], [71889, 825, 1026], ("+ ə", "+ d ə", 5166)),
    ],
)
def test_the_papers_data(language, table1, counts, commonest):
    study = load_study(EXAMPLE.parent / "sigmorphon2021.yaml", SHARED / "data" / "sigmorphon2021")
    data = read(**dict(study.inputs[language]))
    assert list(data.statistics.values())[: len(table1)] == table1
    entries = table_of(data.rows)[0].drop_duplicates(ENTRY)
    found = entries.query("not fap_fallback and tap1 != tap2")
    distinct = entries.groupby(["bap1", "bap2"]).ngroups, found.groupby(["fap1", "fap2"]).ngroups
    assert [len(entries), *distinct] == counts
    tested = found[found["cell"] == data.rows["cell"].iloc[-1]].value_counts(["fap1", "fap2"])
    assert (*tested.index[0], tested.iloc[0]) == commonest
