"""What `inflect` offers, and how accuracy counts a tie."""

import numpy as np
import pandas as pd
import pytest
from lexicons import stems
from support import EXAMPLE, ROOT, python, run, write

import wugflow

KOREAN = "먹다|먹었어요 접다|접었어요 읽다|읽었어요 밀다|밀었어요"
KOREAN += " 서다|섰어요 건너다|건넜어요 나서다|나섰어요"


def trained(folder, lexicon, model="speaker", **inputs):
    wugflow.train(lexicon, model, results=folder / "results", language="x", holdout=0, **inputs)
    return lambda lemma, **known: wugflow.inflect(lemma, results=folder / "results", known=known)


def test_no_form_has_a_jamo_that_cannot_be_written(tmp_path):
    inflect = trained(tmp_path, write(tmp_path / "x", *(f"{w}|V;PST" for w in KOREAN.split())))
    assert inflect("뭉접다")["form"].tolist() == ["뭉접었어요"]
    assert inflect("뭉서다")["form"][0] == "뭉섰어요"


def test_no_form_joins_what_the_language_keeps_apart(tmp_path):
    wugflow.train(EXAMPLE / "eng.train", "m4", results=tmp_path, language="eng", holdout=0)

    def forms(lemma):
        return set(wugflow.inflect(lemma, results=tmp_path, tag="V;PST")["form"])

    assert "z ɪ k t" in forms("z ɪ k") and "z ɪ k d" not in forms("z ɪ k")
    assert "z ɪ d ɪ d" in forms("z ɪ d") and "z ɪ d d" not in forms("z ɪ d")
    # No verb ends in h.
    assert "z ɪ h d" in forms("z ɪ h")


@pytest.fixture
def nouns(tmp_path):
    rows = [(stem, stem + "a", "PL", "m", 5) for stem in stems(60, 0)]
    rows += [("bolin", "tuk", "PL", "m", 1), ("bolin", "bolino", "PL", "m", 9)]
    rows += [("bolin", "bolini", "PL", "m", 0), ("lamp", "lampe", "PL", "f", 1)]
    lexicon = pd.DataFrame(rows, columns=["lemma", "form", "tag", "gender", "count"])
    return trained(tmp_path, lexicon, properties=["gender"])


def test_a_real_word_has_its_attested_forms_first(nouns, tmp_path):
    forms = nouns("bolin")
    assert forms["form"][:3].tolist() == ["bolino", "tuk", "bolina"]
    assert forms["attested"].tolist() == [True, True] + [False] * (len(forms) - 2)
    assert not nouns("dolin")["attested"].any()
    assert nouns("lamp", gender="f")["attested"][0]
    assert not nouns("lamp", gender="m")["attested"].any()
    said = python("-m", "wugflow", "inflect", "bolin", "--results", tmp_path / "results")
    assert "The lexicon has this word" in said and "attested" in said


def test_results_of_format_1_know_their_real_words():
    results = ROOT / "tests" / "stored" / "format1"
    word = pd.read_parquet(results / "eng" / "patterns.parquet").iloc[0]
    forms = wugflow.inflect(word["lemma"], results=results, tag=word["tag"], models=["m4"])
    assert (forms["form"][0], forms["attested"][0]) == (word["form"], True)


def test_a_model_that_says_nothing_is_right_by_chance(tmp_path):
    lemmas = stems(200, 0)
    ends = np.random.default_rng(0).choice(["a", "a", "a", "a", "a", "o", "u"], len(lemmas))
    write(tmp_path / "x.train", *(f"{s}|{s}{end}|PL" for s, end in zip(lemmas, ends, strict=True)))
    code = ["import wugflow", "class Mute(wugflow.Model):", "    def fit(self, lexicon, seed): ..."]
    write(tmp_path / "mute.py", *code, "    def score(self, items): return [1] * len(items)")
    variants = {"mute": {"model": f"{tmp_path / 'mute.py'}:Mute"}}
    settings = {"data": tmp_path, "models": ["mute"], "variants": variants, "holdout": 0.2}
    found = pd.read_table(run(tmp_path / "results", **settings) / "accuracy.tsv")
    assert found["accuracy"][0] == pytest.approx(1 / 3, abs=0.02)
