"""Lexicons as they really come: ids, counts, variants, properties, and what is no word."""

import json

import pandas as pd
import pytest
from support import EXAMPLE, SHARED, findings, needs_shared, read, read_tsv, run, write

import wugflow
from wugflow.errors import InputError
from wugflow.learning.lexicon import digests, entries_of, handed
from wugflow.learning.model import NotHandedError
from wugflow.patterns.table import pattern_table
from wugflow.settings.models import View
from wugflow.settings.patterns import PatternSettings


@pytest.fixture
def lexicon(tmp_path):
    def of(*lines, file=None, **inputs):
        return read({"file": write(tmp_path / "lexicon", *lines), **(file or {})}, **inputs)

    return of


def entries(language, **view):
    table = pattern_table(language.rows, PatternSettings(coverage=0.01, variables=1))[0]
    return entries_of(table, View(**view))


def weights(language, **view):
    train = entries(language, **view).train
    return dict(zip(train["tap2"].str.replace(" ", ""), train["weight"], strict=True))


COUNTS = ["lemma|form|Frequency", "map|mapa|30", "map|mape|10", "nap|napa|120", "tap|tapa|0"]


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        ({}, {"mapa": 0.75, "mape": 0.25, "napa": 1, "tapa": 1}),
        ({"min_count": 20}, {"mapa": 1, "napa": 1}),
        ({"weighting": "tokens"}, {"mapa": 3 / 8, "mape": 1 / 8, "napa": 12 / 8}),
    ],
)
def test_counts_divide_a_lexemes_vote(lexicon, view, expected):
    assert weights(lexicon(*COUNTS, tag="PL"), **view) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("lines", "file"),
    [
        (["lemma|form|share", "map|mapa|75%", "map|mape|25%", "nap|napa|100%"], {}),
        (["lemma|form|share", "map|mapa|0,75", "map|mape|0,25", "nap|napa|1"], {}),
        (["map|mapa|3", "map|mape|1", "map|mape|1", "nap|napa|5"], {"columns": {"count": 3}}),
        (
            ["lemma|a|b|share|count", "map|mapa|mape|.75|8", "nap|napa||1|2"],
            {"columns": {"form": ["a", "b"]}},
        ),
        (["lemma|form|count", "map|mapa|1", "map|mapa|2", "map|mape|1", "nap|napa|NA"], {}),
        (
            ["sg|a|b|n a|n b", "map|mapa|mape|3|1", "nap|napa||7|"],
            {"columns": {"lemma": "sg", "form": ["a", "b"], "count": ["n a", "n b"]}},
        ),
        (
            ["Title", "Input forms:", "map|mapa|3", "map|mape|1", "nap|napa|2", "Test forms:", "z"],
            {},
        ),
    ],
)
def test_ways_to_give_variants(lexicon, lines, file):
    assert weights(lexicon(*lines, file=file, tag="PL")) == {"mapa": 0.75, "mape": 0.25, "napa": 1}


def test_without_counts_each_form_counts_once(lexicon):
    found = lexicon("map|mapa/mape|PL", "nap|napa, nape|PL", "nap|napa|PL")
    assert weights(found) == dict.fromkeys(["mapa", "mape", "napa", "nape"], 1)
    with pytest.raises(InputError, match="need token counts"):
        weights(found, weighting="log_tokens")
    found = lexicon(
        *(f"burn|burned{sign}burnt|PST" for sign in (",", "; ", " ~ ", "، ")), "a|b (c)|PST"
    )
    assert set(weights(found)) == {"burned", "burnt", "b␣(c)"}
    assert findings(found)["forms with signs that their lemmas lack"].number == 1
    with pytest.raises(InputError, match="line 1: 'kelmen/s' seems to shorten"):
        lexicon("kelm|kelmen/s|PL")


@pytest.mark.parametrize("header", ["lexeme", "spelling"])
def test_homophones_are_told_apart(lexicon, header):
    rows = ["rIN|r{N|PST|ring", "rIN|rVN|PTCP|ring", "rIN|rINd|PST|rung", "rIN|rVND|PTCP|rung"]
    found = lexicon(f"lemma|form|tag|{header}", *rows, predict_from=["PTCP"])
    pasts = found.rows.query("tag == 'PST'")
    assert pasts["tap1"].tolist() == ["r V N", "r V N D"] and len(found.lexemes) == 2
    assert "lexemes with several known forms" not in findings(found)
    unnamed = lexicon("lemma|form|tag|gloss", *rows, predict_from=["PTCP"])
    assert findings(unnamed)["lexemes with several known forms"].number == 1
    assert findings(unnamed)["columns not used"].detail == "lexicon: gloss"


def test_ids_that_restart_in_another_file_merge_no_words(tmp_path):
    for name, row in (("a", "1|hund|hunde|"), ("b", "1|last|lasten|die")):
        write(tmp_path / f"{name}.tsv", "lexeme|lemma|form|gender", row)
    with pytest.raises(InputError, match=r"b.tsv, line 2: the lexeme 1 has another lemma"):
        read(tmp_path / "*.tsv", tag="PL")
    found = read(tmp_path / "a.tsv", heldout=tmp_path / "b.tsv", tag="PL", properties=["gender"])
    assert found.rows["property:gender"].tolist() == ["", "die"]


def test_dataset_b_lends_training_nothing(lexicon, tmp_path):
    heldout = write(tmp_path / "b", "lemma|form|tag|count", "sing|sung|PTCP|3")
    rows = ["sing|sang|PST", "ring|rang|PST", "ring|ringed|PST", "ring|rung|PTCP"]
    found = lexicon(*rows, heldout=heldout, predict_from=["PTCP"])
    assert weights(found) == {"rang": 1, "ringed": 1, "rung": 1}


def test_a_minus_is_a_value_wherever_the_lexicon_has_a_plus(lexicon):
    wug = pd.DataFrame({"lemma": ["z"], "form": "za", "animate": "-"})
    found = lexicon(
        "lemma|form|animate", "a|as|+", "b|ba|-", tag="PL", properties="animate", wugs=wug
    )
    assert found.rows["property:animate"].tolist() == ["+", "-", "-"]


def shuffled_alike(path, tmp_path, **inputs):
    lines = path.read_text().splitlines()
    found = [
        digests(entries(read(write(tmp_path / "x", *order), holdout=0.1, **inputs)), {})
        for order in (lines, lines[::-1])
    ]
    return found[0] == found[1]


def test_row_order_changes_nothing(tmp_path):
    assert shuffled_alike(EXAMPLE / "eng.train", tmp_path, predict_from=["lemma", "V;PST"])


@needs_shared
def test_row_order_changes_nothing_in_dutch(tmp_path):
    path = SHARED / "data" / "sigmorphon2021" / "nld.train"
    assert shuffled_alike(path, tmp_path, predict_from=["V;PST;PL"])


def test_wugs_are_scored_with_the_whole_lexicon_and_accuracy_without_the_holdout(tmp_path):
    inputs = {"x": {"lexicon": EXAMPLE / "eng.train", "wugs": EXAMPLE / "eng.judgements.dev"}}
    held, whole = (
        run(tmp_path / str(share), inputs=inputs, models=["gcm"], holdout=share)
        for share in (0.3, 0)
    )
    assert len({(r / "x" / "scores" / "gcm.dev.tsv").read_text() for r in (held, whole)}) == 1
    tested = pd.read_parquet(held / "x" / "patterns.parquet").query("dataset == 'dev'")["tap1"]
    learnt = pd.read_parquet(held / "x" / "accuracy" / "gcm" / "lexicon.parquet")["tap1"]
    assert len(tested) and not set(tested) & set(learnt)
    assert 0.3 < read_tsv(held / "accuracy.tsv")["accuracy"][0] < 1


def test_a_model_can_read_only_what_it_is_handed():
    found = handed(entries(read()), {}, ["train", "annotations"])
    assert not {"fap2", "held_out"} & set(found.train)
    with pytest.raises(NotHandedError):
        _ = found.features


def test_properties(lexicon):
    rows = ["see|seen|PL|Der", "see|sees|GEN|NA", "tor|tore|PL|das", "tor|toren|PL|der", "a|as|PL|"]
    wug = pd.DataFrame({"lemma": "bral", "form": "brale", "tag": "PL", "gender": ["das", ""]})
    found = lexicon("lemma|form|tag|Gender", *rows, properties=["gender"], wugs=wug)
    assert found.lexemes["property:gender"].tolist() == ["", "der", "das", "der"]
    assert found.rows["property:gender"].tolist() == ["der", "der", "das", "der", "", "das", ""]
    assert "property:gender" not in entries(found).train
    with pytest.raises(InputError, match="row 1: no word of the lexicon has the gender 'n'"):
        lexicon("lemma|form|tag|gender", *rows, properties=["gender"], wugs=wug.assign(gender="n"))
    with pytest.raises(InputError, match="found no gender column"):
        lexicon("lemma|form|tag|sex", *rows, properties=["gender"])


WORDS = ["dalp|dalpen", "mork|morken", "bika|bikas"]


@pytest.mark.parametrize(
    ("lines", "file"),
    [
        ([f"{row}|{n}" for n, row in enumerate(WORDS, 10)], {}),
        ([f"{row}|der" for row in WORDS], {}),
        (["sg|pl", *WORDS], {"columns": {"lemma": 1, "form": 2}}),
        (["Einzahl|Mehrzahl", *WORDS], {"header": True}),
        (["lemma|form", *WORDS, "fint|NA", "sulb|–", "tolo|", "NA|nemus"], {}),
        (["lexeme|stem|form", *(f"{n}|{row}" for n, row in enumerate(WORDS))], {}),
        ([row.title() for row in WORDS], {}),
    ],
)
def test_only_words_are_learnt(lexicon, lines, file):
    rows = lexicon(*lines, file=file, tag="N;PL").rows
    assert (rows["tap1"] + "|" + rows["tap2"]).str.replace(" ", "").tolist() == WORDS
    assert set(rows["tag"]) == {"N;PL"}


@pytest.mark.parametrize(
    ("lines", "tag", "message"),
    [
        (["singular|plural", *WORDS], "PL", "line 1: .* looks like a header"),
        (["Wort|Mehrzahl|Anzahl", *(f"{row}|7" for row in WORDS)], "PL", "line 1: .* a header"),
        ([f"w{n}|{row}" for n, row in enumerate(WORDS)], "PL", "lemma column holds ids"),
        ([f"{row}|{n}" for n, row in enumerate(WORDS)], None, "third column holds numbers"),
        (
            [*WORDS, "fint|#NAME?"],
            "PL",
            "line 4: the form is #NAME\\?, an error of the spreadsheet",
        ),
        (["lemma|form|count", "a|ab|1.200", "c|cb|15"], "PL", "line 2: .* may mark thousands"),
    ],
)
def test_what_is_ambiguous_is_named(lexicon, lines, tag, message):
    with pytest.raises(InputError, match=message):
        lexicon(*lines, tag=tag)


@pytest.mark.parametrize("header", ["egyes|többes", "Einzahl|Mehrzahl", "単数|複数"])
def test_a_first_line_that_may_be_a_header_is_flagged(lexicon, header):
    found = findings(lexicon(header, *WORDS, tag="PL"))
    assert found["first lines that may be headers"].detail.endswith("lexicon line 1")


def package(folder, **tables):
    resources = []
    for name, parts in tables.items():
        paths = [write(folder / f"{name}{n}.csv", *part).name for n, part in enumerate(parts)]
        resources.append({"name": name, "path": paths})
    (folder / "._p.json").write_bytes(b"\0\5\26")
    (folder / "p.json").write_text(json.dumps({"resources": resources}))
    return folder


def test_paralex_as_its_standard_says(tmp_path):
    header = "form_id,lexeme,cell,phon_form,orth_form,defectiveness_tag"
    first = ["1,ai,pl,ai s,ais,", "2,ai,sg,ai,ai,", "3,ai,pl,ai n,ain,", "4,o,sg,o,o,"]
    second = ["5,o,pl,o s,os,unused", "6,u,sg,u,u,", "7,u,pl,#MISSING#,us,", "8,e,sg,#DEF#,#DEF#,x"]
    folder = package(
        tmp_path,
        forms=[[header, *first], [header, *second, "9,e,pl,e,e,", "10,i,pl,i,i,"]],
        lexemes=[["lexeme_id,gender", "ai,f", "o,m", "u,"]],
        frequencies=[["freq_id,form,frequency,source", "a,1,2,x", "b,1,1,y", "c,3,1,x"]],
        sounds=[["sound_id,label,nasal", "n,a nasal,+", "s,a hiss,-"]],
    )
    language = read(folder, properties=["gender"])
    assert weights(language) == {"ai": 1, "ais": 0.75, "ain": 0.25, "o": 1, "u": 1}
    assert language.conventions.transcription.inventory == ["ai", "n", "o", "s", "u"]
    assert language.conventions.transcription.features == {"n": {"nasal": 1}, "s": {"nasal": -1}}
    assert language.lexemes["property:gender"].tolist() == ["f", "m", ""]
    audit = findings(language)
    assert audit["defective cells left out"].detail == "o pl; e sg"
    assert audit["forms left out for want of a transcription"].detail == "u pl"


def test_paralex_with_a_missing_column_or_rival_analyses(tmp_path):
    header = "lexeme,cell,phon_form,orth_form,analysis_tag"
    spelt = package(tmp_path, forms=[[header, "a,sg,#MISSING#,ab,", "a,pl,#MISSING#,abs,"]])
    assert wugflow.find_patterns({"file": spelt, "citation_cell": "sg"})["fap2"].tolist() == [
        "+",
        "+ s",
    ]
    rows = ["a,sg,a,a,", "a,pl,a z,as,broad", "a,pl,a s,as,narrow"]
    twice = package(tmp_path, forms=[[header, *rows]])
    with pytest.raises(InputError, match=r"line 3: .* `drop: {analysis_tag: \[narrow\]}`"):
        read(twice)
    for rule in ("keep", "drop"):
        assert len(read({"file": twice, rule: {"analysis_tag": "narrow"}}).forms) == 2
