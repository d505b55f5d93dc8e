import json

import pandas as pd
import pytest
from support import EXAMPLE, SHARED, findings, needs_shared, read, write

import wugflow
from wugflow.data.tags import cell_of
from wugflow.errors import InputError
from wugflow.phonology.segments import split_word


def wugs(*pairs, tag="V;PST"):
    return pd.DataFrame(pairs, columns=["lemma", "form"]).assign(tag=tag)


def read_wugs(*pairs, **inputs):
    language = read(wugs=wugs(*pairs), **inputs)
    return language.rows.query("dataset == 'judgements.dev'"), findings(language)


@pytest.mark.parametrize(
    ("word", "ipa", "segments"),
    [
        ("ˈkʷʰãːt͡s", True, "ˈ kʷʰ ãː t͡s"),
        ("n̩ma˧˥ a:", True, "n̩ m a ˧˥ ␣ a:"),
        ("ᵐbaⁿdadⁿa", True, "ᵐb a ⁿd a dⁿ a"),
        ("q̃a+b", False, "q̃ a ➕ b"),
        ("كَتَب", False, "ك َ ت َ ب"),
        ("간", False, "\u1100 \u1161 \u11ab"),
    ],
)
def test_splitting(word, ipa, segments):
    assert split_word(word, ipa) == segments.split()


def test_particles_move_to_the_front_in_order(tmp_path):
    lexicon = write(tmp_path / "x", "a n ʊ m tʃ ə n|tʃ t + a n + ʊ m|V")
    assert read(lexicon).rows[["form", "tap2"]].iloc[0].tolist() == [
        "tʃ t + a n + ʊ m",
        "a n ʊ m tʃ t",
    ]


def test_wugs_are_cut_by_the_lexicons_inventory():
    rows, audit = read_wugs(("t͡ʃaɪɡ", "tʃaɪgd"), ("zəʊ", "z\u00a0uː"))
    assert rows["tap1"].tolist() == ["tʃ aɪ g", "z əʊ"]
    assert rows["tap2"].tolist() == ["tʃ aɪ g d", "z uː"]
    assert rows["lemma"].iloc[0] == "t͡ʃaɪɡ"
    assert audit["wug segments missing from the lexicon"].detail == "t͡ʃ read as tʃ"


def test_an_unseen_segment_is_a_sequence_or_else_the_nearest():
    rows, audit = read_wugs(("ts iːə pʰ", "ts u pʰ t"))
    assert rows[["tap1", "tap2"]].iloc[0].tolist() == ["t s iː ə p", "t s uː p t"]
    assert audit["wug segments missing from the lexicon"].number == 4


def test_declared_segments_and_tags():
    same = {"same_segments": {"ɒ": "ɔː", "Q": "ɒ"}, "same_tags": {"PAST;V": "V;PST"}}
    language = read(wugs=wugs(("z Q p", "z ɒ p t"), tag="V; PAST"), **same)
    assert language.rows[["tap1", "tap2", "cell"]].iloc[-1].tolist() == [
        "z ɔː p",
        "z ɔː p t",
        "PST;V",
    ]
    assert not language.rows["tap1"].str.contains("ɒ").any()
    assert cell_of("V;NOM(1;SG);ACC(3;PL)") != cell_of("V;NOM(1;PL);ACC(3;SG)")


def test_an_unknown_tag_names_the_nearest():
    with pytest.raises(InputError, match=r"row 1: .*'V;PAST'; the nearest is 'V;PST'"):
        read(wugs=wugs(("z ɪ p", "z ɪ p t"), tag="V;PAST"))


def test_spelled_wugs_against_an_ipa_lexicon_are_refused():
    with pytest.raises(InputError, match="seems to be in spelling and the lexicon in IPA"):
        read_wugs(*[(f"{c}ing", f"{c}ang") for c in "bcdfghjklmnp"])


def test_the_audit_finds_overlaps():
    _, audit = read_wugs(("s ɪ ŋ", "s ʌ ŋ"), ("z ɪ ŋ", "z ʌ ŋ"), test=wugs(("zɪŋ", "zʌŋ")))
    assert audit["wugs that are real words"].detail.endswith("s ɪ ŋ → s ʌ ŋ")
    assert audit["items in both wug sets"].number == 1


def test_the_audit_finds_slips_in_the_lexicon(tmp_path):
    audit = findings(read(write(tmp_path / "x", "k ɪ s|k ɪ s t|V;PST", "m ɪ s|mɪst|pst;v")))
    assert audit["segments that look like words"].detail.endswith(": mɪst")
    assert audit["tags that differ only in capitals"].number == 2


def test_holding_out_takes_whole_lexemes_and_is_stable(tmp_path):
    def held(lexicon):
        rows = read(lexicon, holdout=0.2).rows
        assert (rows.groupby("lemma")["dataset"].nunique() == 1).all()
        return set(rows.query("dataset == 'dev'")["lemma"]), set(rows["lemma"])

    everything, lemmas = held(EXAMPLE / "eng.train")
    assert 0.1 < len(everything) / len(lemmas) < 0.3
    fewer, left = held(
        write(tmp_path / "x", *(EXAMPLE / "eng.train").read_text().splitlines()[:60:-1])
    )
    assert fewer == everything & left


def test_a_users_feature_table(tmp_path):
    table = write(tmp_path / "f", "Segment|voice|nasal", "b|+|-", "p|-|0", "x|-|-")
    features = read(features=table).conventions.transcription.features
    assert features == {"b": {"voice": 1, "nasal": -1}, "p": {"voice": -1}}
    write(table, "sound|voice|nasal", "b|1|0", "p|0|", "m|1|1")
    features = read(features={"file": table, "columns": {"segment": "sound"}})
    assert features.conventions.transcription.features == {
        "b": {"voice": 1, "nasal": -1},
        "m": {"voice": 1, "nasal": 1},
        "p": {"voice": -1},
    }


@pytest.mark.parametrize(
    ("lexicon", "wug", "segments"),
    [
        ("Hund|Hunde", "hude", "h u d e"),
        ("hund|hunde", "Hude", "h u d e"),
        ("HUND|HUNDE", "hude", "H U D E"),
        ("lɑd|lɑdɹa", "ˈlɑr.ˌda", "l ɑ ɹ d a"),
        ("l ɑ d|l ɑ d a", "l ˈɑ d", "l ɑ d"),
        ("t͡ʃɔt|ʃɔt͡ʃ", "tɔtʃ", "t ɔ t͡ʃ"),
        ("t͡ʃɔt|ɔtʃ", "tɔtʃ", "t ɔ t ʃ"),
        ("ev|ev + ler", "el + ler", "e l l e r"),
        ("ev|evler", "el + ler", "e l l e r"),
        ("elver|ver + el", "rev + el", "e l r e v"),
    ],
)
def test_how_a_wug_is_read(tmp_path, lexicon, wug, segments):
    lemma = "elrev" if wug == "rev + el" else wug.split(" + ")[0]
    language = read(write(tmp_path / "x", lexicon), tag="V;PST", wugs=wugs((lemma, wug)))
    assert language.items["tap2"][0] == segments
    assert ("forms with ` + `" in findings(language)) == ("+" in wug)


def test_particles_can_be_switched(tmp_path):
    lexicon = write(tmp_path / "x", "ev|ev + ler|PL")
    assert read(lexicon, particles=True).rows["tap2"][0] == "l e r e v"


def test_paralex(tmp_path):
    (tmp_path / "p.json").write_text(
        json.dumps({"resources": [{"name": "forms", "path": "f.csv"}]})
    )
    forms = [
        "A,inf,amare",
        "A,pst,amavi",
        "B,inf,#DEF#",
        "B,pst,odi",
        "C,inf,lavare",
        "C,inf,luere",
    ]
    write(tmp_path / "f.csv", "lexeme,cell,orth_form", *forms, "C,pst,lui", "C,pst,lavavi")
    language = read({"file": tmp_path, "citation_cell": "inf"})
    pasts = language.rows.query("tag == 'pst'")[["lemma", "form"]].to_numpy().tolist()
    assert pasts == [["amare", "amavi"], ["luere", "lui"], ["lavare", "lavavi"]]
    assert findings(language)["defective cells left out"].number == 1
    assert findings(language)["forms left out for want of a citation form"].detail == "no inf: odi"
    with pytest.raises(InputError, match="no cell 'inff'. Did you mean 'inf'"):  # noqa: RUF043
        read({"file": tmp_path, "citation_cell": "inff"})


def test_predicting_from_other_forms():
    third = "V;PRS;3;SG"
    rows = read(predict_from=[third]).rows
    assert rows.query("form == 's æ ŋ'")["tap1"].tolist() == ["s ɪ ŋ z"]
    wug = wugs(("z ɪ ŋ", "z æ ŋ"))
    rows = read(predict_from=["lemma", third], wugs=wug.assign(**{third: "z ɪ ŋ z"})).rows.tail(2)
    assert rows["tap1"].tolist() == ["z ɪ ŋ", "z ɪ ŋ z"] and rows["source"].tolist() == [
        "lemma",
        third,
    ]
    assert set(rows["cell"]) == {"PST;V"} and rows["id"].nunique() == 1
    with pytest.raises(InputError, match="Add a column headed V;PRS;3;SG"):
        read(predict_from=["lemma", third], wugs=wug)


@needs_shared
@pytest.mark.parametrize(
    ("path", "rows", "fap"),
    [
        ("unimorph/tgl", 2912, "n a g +"),
        ("unimorph/mlt", 3584, "+ a j t"),
        ("unimorph/heb", 33177, "+ ת י"),
        ("arabic_plurals.tsv", 1000, "+ ا ت"),
        ("paralex_latin", 40467, None),
        ("paralex_monsang", 336, None),
    ],
)
def test_public_lexicons_account_for_every_row(path, rows, fap):
    lexicon = SHARED / "data" / "lexicons" / path
    left_out = sum(f.number for f in read(lexicon).audit if "left out" in f.topic)
    table = wugflow.find_patterns(lexicon)
    assert len(table) + left_out == rows
    assert fap is None or fap in table["fap2"].value_counts().head(10)
