import csv
import json
import keyword
import re

import harmony
import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, read, read_tsv, write
from test_commands import command
from test_nonce import trained

import wugflow
from wugflow.errors import InputError
from wugflow.scoring.trained import Trained
from wugflow.stimuli.contrast import Contrast
from wugflow.stimuli.lists import latin_square, write_words
from wugflow.stimuli.selection import evenly_spread
from wugflow.stimuli.words import RealWords


def design(results, lemmas=None, **options):
    usual = {"models": ["mgl", "gcm"], "n": 12, "contrast": harmony.CONTRAST}
    return wugflow.design(lemmas, results=results, **usual | options)


def test_a_contrast_gives_its_rivals_in_the_allomorph_that_suits(harmonic):
    wugs = design(harmonic, n=None)
    assert wugs["lemma"].nunique() > 800 and wugs["lemma"].str.endswith("ik").all()
    vowel = np.where(wugs["lemma"].str.contains("[aou]"), "o", "e")
    last = wugs["class"].map({"Xik → Xok / Xik → Xek": "k", "Xik → Xom / Xik → Xem": "m"})
    assert (wugs["form"] == wugs["lemma"].str[:-2] + vowel + last).all()
    assert not wugs["form"].isin(harmony.lexicon()["form"]).any()
    assert wugs["gcm"].equals(wugflow.score(wugs, results=harmonic, model="gcm")["score"])


def test_lemmas_that_lack_a_rival_are_left_out_and_named(harmonic, caplog):
    lemmas = ["provatik", "prövetik", "provat", "provit", "dolondozik", "mavuvasik"]
    avoid = pd.DataFrame({"word": ["mavuvasom"]})
    wugs = design(harmonic, lemmas, n=None, contrast=harmony.CONTRAST[0], avoid=avoid)
    assert {*wugs["form"]} == {"provatok", "provatom", "dolondozok", "dolondozom"}
    assert "3 lemmas: prövetik, provat, provit" in caplog.text


@pytest.mark.parametrize(
    ("pairs", "example", "expected"),
    [
        # The lexicon shows this change before k alone, so -ik is an ending.
        ("lakik>lakok mosik>mosok", "lakik > lakok, lakunk", "tatik>tatok,tatunk kavir> kipa>"),
        (
            "sing>sang swim>swam sit>sat",
            "sing > singed, sang",
            "kilit>kilited,kilat trisk>trisked,trask tila> tait>",
        ),
        ("kochen>gekocht", "machen > gemacht, gemachen", "wuggen>gewuggt,gewuggen wuggel>"),
        ("sulat>sumulat basa>bumasa lakad>lumakad", "sulat > sumulat", "grado>grumado ado>"),
        ("kitab>kutub himar>humur", "jidar > judur", "hitab>hutub hutab>"),
        ("stol>sostol", "stol > sstol, sostol", "vrag>svrag,sovrag"),
    ],
)
def test_rivals_by_example(tmp_path, pairs, example, expected):
    results = trained(tmp_path, [pair.split(">") for pair in pairs.split()])
    real = RealWords(Trained(results, None), None, {}, None)
    contrast = Contrast([example], real)
    for lemma, forms in (case.split(">") for case in expected.split()):
        assert ",".join(real.written(contrast.rivals(real.read(lemma)))) == forms


def test_no_rival_breaks_the_phonotactics_unless_the_example_does(tmp_path):
    stems = harmony.lexicon()["lemma"]
    rows = [(s, s + end) for s in stems for end in (["as", "t"] if s[-1] != "t" else ["as"])]
    real = RealWords(Trained(trained(tmp_path, rows), None), None, {}, None)
    lemmas = list(map(real.read, ["stalal", "stalat"]))
    for example, counts in (("bal > balas, balt", [2, 0]), ("bat > batas, batt", [2, 2])):
        assert [len(Contrast([example], real).rivals(lemma)) for lemma in lemmas] == counts


def test_a_rival_that_two_examples_share_does_not_decide_between_them(tmp_path):
    stems = harmony.lexicon()["lemma"].str.removesuffix("ik").unique()
    rows = [(s, s + ("ta" if s[-1] in "ptks" else "da")) for s in stems if s[-1] != "m"]
    rows += [(s, s + ("u" if i % 5 else "da")) for i, s in enumerate(stems) if s[-1] == "m"]
    real = RealWords(Trained(trained(tmp_path, rows), None), None, {}, None)
    contrast = Contrast(["bak > bakta, baku", "bal > balda, balu"], real)
    forms = [contrast.rivals(real.read(lemma))[0] for lemma in ("stalam", "stalap", "stalar")]
    assert real.written(forms).tolist() == ["stalamda", "stalapta", "stalarda"]


def test_a_choice_is_chosen_by_shares_and_balanced(harmonic):
    pool, chosen = (design(harmonic, kind="choice", n=n) for n in (None, 12))
    shares = pool[["mgl", "gcm"]] / pool.groupby("lemma")[["mgl", "gcm"]].transform("sum")
    first = shares.fillna(0.5)[::2].set_axis(pool["lemma"][::2])
    standard = (first - first.mean()) / first.std()
    gap = (standard["mgl"] - standard["gcm"]).sort_values()
    assert gap[chosen["lemma"].unique()].sort_values().tolist() == pytest.approx(
        [*gap[:6], *gap[-6:]]
    )


def test_a_spread_covers_the_models_range_in_equal_steps(harmonic):
    options = {"models": (), "spread": "gcm", "kind": "choice"}
    pool, wugs = (design(harmonic, n=n, **options)["prediction"][::2] for n in (None, 10))
    assert wugs.tolist() == pytest.approx(np.linspace(pool.min(), pool.max(), 10), abs=0.02)


@given(
    st.lists(st.sampled_from([0, 0.1, 0.5, 0.55, 1]), min_size=2, max_size=12), st.integers(2, 12)
)
def test_a_spread_has_distinct_lemmas_however_they_tie(values, n):
    items, n = pd.DataFrame({"query": range(len(values))}), min(n, len(values))
    chosen = evenly_spread(items, pd.Series(values), n)
    assert chosen["query"].nunique() == n and chosen["prediction"].is_monotonic_increasing


@given(st.integers(1, 30), st.integers(1, 4), st.integers(1, 30))
def test_lists_are_a_latin_square(lemmas, forms, per_list):
    prompt = np.repeat(np.arange(lemmas), forms)
    lists = list(latin_square(prompt, per_list, rotate=True))
    seen = sorted(pair for rows, place in lists for pair in zip(rows, place, strict=True))
    assert seen == [(row, place) for row in range(len(prompt)) for place in range(forms)]
    for rows, place in lists:
        shown = rows[place == 0]
        assert len(shown) == len({*prompt[rows]}) <= per_list
        assert np.ptp(np.bincount(shown % forms, minlength=forms)) <= 1


def lists_in(folder):
    files = sorted(folder.glob("list[0-9]*.csv"))
    return [list(csv.DictReader(file.read_text("utf-8").splitlines())) for file in files]


def recipe(program):
    page = (ROOT / "docs" / "designing.md").read_text()
    return yaml.safe_load(re.search(rf"^\| {program} .*`(\{{file.*)` \|$", page, re.M)[1])


@pytest.mark.parametrize("program", ["PsychoPy", "jsPsych", "PCIbex"])
def test_choices_come_back_by_the_manuals_recipes(harmonic, tmp_path, program):
    design(harmonic, kind="choice", lists=tmp_path / "lists", per_list=6)
    lists, rows = lists_in(tmp_path / "lists"), ["# Results"]
    assert [len(trials) for trials in lists] == [6] * 4
    assert all(name.isidentifier() and not keyword.iskeyword(name) for name in lists[0][0])
    (tmp_path / "data").mkdir()
    for person, trials in enumerate(lists * 2):
        # The first two people, who have different lemmas, prefer -k, and the others -m.
        sides = [int(trial["form2"].endswith("m" if person >= 2 else "k")) for trial in trials]
        keys = {"key.keys": ["fj"[side] for side in sides]}
        own = pd.DataFrame(trials).assign(**keys if program == "PsychoPy" else {"response": sides})
        own.to_csv(tmp_path / "data" / f"p{person}.csv", index=False)
        for trial, side in zip(trials, sides, strict=True):
            start = f"1,h{person},PennController,1,0,trial,NULL,Scale,s"
            rows.append(f"{start},Choice,{trial[f'form{side + 1}']},2,{trial['item']}")
    write(tmp_path / "results.csv", *rows)
    measure = recipe(program)
    measure["file"] = tmp_path / measure["file"]
    wugs = tmp_path / "lists" / "wugs.tsv"
    found = read(harmonic.parent / "verbs.tsv", wugs=wugs, responses={"choice": measure}).responses
    assert len(found) == 24 and (found["n"] == 4).all()
    assert (found["value"] == found["class"].str[-1].map({"m": 0.75, "k": 0.25})).all()


@pytest.mark.parametrize(("all_forms", "sizes"), [(False, [12, 12]), (True, [24])])
def test_ratings_come_back_by_their_item_alone(harmonic, tmp_path, all_forms, sizes):
    wugs = design(harmonic, lists=tmp_path, all_forms=all_forms).set_index("form")
    lists = lists_in(tmp_path)
    assert list(map(len, lists)) == sizes
    for trials in lists:
        own = wugs.loc[[trial["form"] for trial in trials]]
        assert own.groupby(["class", "favours"]).size().tolist() == [len(own) // 4] * 4
    assert len(pd.read_csv(tmp_path / "lists.csv")) == 24
    rows = [{"item": t["item"], "rating": len(t["form"])} for trials in lists for t in trials]
    (file := tmp_path / "ratings.json").write_text(json.dumps(rows))
    measure = {"file": file, "scale": [1, 20], "aggregate": "mean", "columns": {"item": "item"}}
    found = read(
        harmonic.parent / "verbs.tsv", wugs=tmp_path / "wugs.tsv", responses={"r": measure}
    )
    assert found.responses["value"].tolist() == found.items["form"].str.len().tolist()


def test_words_stay_text_and_come_back_as_they_were(tmp_path):
    words = ["@bo", "=a", "-ik", "nan", "null", "[a]", "plain"]
    write_words(pd.DataFrame({"lemma": words, "form": words}), file := tmp_path / "wugs.csv")
    assert pd.read_csv(file)["form"].tolist() == [*("\u200b" + w for w in words[:-1]), "plain"]
    assert read(write(tmp_path / "x", "a|as|PL"), test=file).items["form"].tolist() == words


def test_the_command(harmonic, tmp_path):
    line = ["design", "--results", harmonic, "--models", "mgl,gcm", "-n", 3, "--syllables", 3]
    line += ["--contrast", harmony.CONTRAST[0], "--kind", "production", "--lists", tmp_path / "a"]
    with pytest.raises(InputError, match="Change -o"):
        command(*line, "-o", tmp_path / "a" / "wugs.tsv")
    command(*line, "-o", tmp_path / "wugs.tsv")
    assert list(read_tsv(tmp_path / "wugs.tsv")) == ["lemma", "form", "tag", "class"]
    [trials] = lists_in(tmp_path / "a")
    assert [list(trial) for trial in trials] == [["group", "item", "lemma", "tag"]] * 3
    with pytest.raises(InputError, match="no empty folder"):
        command(*line)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"contrast": "lakik lakok lakom"}, "Write the contrast"),
        ({"contrast": "lakik > lakok, lakok"}, "Write the contrast"),
        ({"contrast": "lak > mez"}, "keep nothing"),
        ({"contrast": ["lakik > lakok", "kelik > kelek, kelem"]}, "same number"),
        ({"contrast": "lakik > lakok", "kind": "choice"}, "needs 2 or more"),
        ({"pattern": "*at"}, "No new lemma"),
        ({"lemmas": ["provat"]}, "None of the lemmas"),
        ({"lemmas": ["provatik"]}, "Only 1 of"),
        ({"lemmas": ["provatik"], "syllables": 2}, "Give no list"),
        ({"models": ["mgl"]}, "two models"),
        ({"per_list": 4}, "Name a folder"),
        ({"kind": "choise"}, "Did you mean 'choice'"),
        ({"n": 5001}, "at most 5,000"),
    ],
)
def test_refusals(harmonic, options, message):
    with pytest.raises(InputError, match=message):
        design(harmonic, **options)


def test_a_lemma_whose_likeliest_form_is_a_real_word_is_left_out(example):
    cell = {"results": example, "language": "eng", "tag": "V;PST", "models": ["mgl", "gcm"]}
    # Stride is a real verb.
    wugs = wugflow.design(["s t r aɪ", "s k w iː d", "z ɪ ŋ"], n=None, **cell)
    assert set(wugs["lemma"]) == {"s k w iː d", "z ɪ ŋ"}
    assert not wugs["form"].str.endswith("d d").any()


def test_an_affix_that_the_rivals_share_keeps_its_harmony(tmp_path):
    # Too few stems end in t to show it.
    rows = [
        (f"{a}{v}{b}{v}{c}", f"{a}{v}{b}{v}{c}{v}")
        for a in "pkb"
        for b in "lmn"
        for c in "lmnrs"
        for v in "aeiu"
    ]
    rows += [(f"k{v}n{v}t", f"k{v}n{v}d{v}") for v in "aeiu"]
    real = RealWords(Trained(trained(tmp_path, rows), None), None, {}, None)
    contrast = Contrast(["kanat > kanata, kanada"], real)
    assert [len(contrast.rivals(real.read(w))) for w in ("balat", "belet", "bulut")] == [2, 0, 0]
