import re
from collections import Counter
from fnmatch import fnmatchcase
from itertools import product
from math import prod
from random import Random

import harmony
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from support import EXAMPLE, write
from test_commands import command

import wugflow
from wugflow.errors import InputError
from wugflow.stimuli.templates import Clusters, Filler, after, parse
from wugflow.stimuli.vowels import find_vowels
from wugflow.stimuli.wordlikeness import NGrams


def trained(folder, rows, **inputs):
    lexicon = pd.DataFrame(rows, columns=["lemma", "form", *inputs.get("properties", [])])
    wugflow.train(lexicon, "m4", results=folder, language="x", tag="PL", holdout=0, **inputs)
    return folder


def test_words_are_new_seeded_and_obey_the_language(harmonic):
    words, real = wugflow.nonce(results=harmonic, n=1000), harmony.lexicon()
    assert words["lemma"].is_unique and not {*words["lemma"]} & {*real["lemma"], *real["form"]}
    grammar = "(st|pr|[ptkbdml])({0}(l|r|nd|v))?{0}[ptklmrsz](ik)?"
    fits = words["lemma"].str.fullmatch(grammar.format("[aou]"))
    assert (fits | words["lemma"].str.fullmatch(grammar.format("[eöü]"))).mean() > 0.95
    assert not words["lemma"].str.contains("[aou].*[eöü]|[eöü].*[aou]").any()
    assert (words["syllables"] == words["lemma"].str.count("[aoueöüi]")).all()
    assert wugflow.nonce(results=harmonic, n=50).equals(words[:50])
    assert not wugflow.nonce(results=harmonic, n=50, seed=1).equals(words[:50])
    for word in words[:40].itertuples():
        distance = {lemma: Levenshtein.distance(word.lemma, lemma) for lemma in real["lemma"]}
        ranked = sorted(distance.values())
        assert [distance[lemma] for lemma in word.nearest.split(", ")] == ranked[:3]
        assert (word.distance, word.neighbours) == (ranked[0], ranked.count(1))


def test_syllables_patterns_and_a_list_to_avoid(harmonic, tmp_path):
    def made(**options):
        shape = {"syllables": 3, "pattern": ["st*zik", "p?*mik"]}
        return wugflow.nonce(results=harmonic, n=40, **shape, **options)["lemma"].tolist()

    words = made()
    assert all(
        re.fullmatch(r"(st.*z|p.+m)ik", w) and len(re.findall("[aoueöü]", w)) == 2 for w in words
    )
    assert {word[0] for word in words} == {"s", "p"}
    counts = write(tmp_path / "counts.csv", "word,count", f"{words[0].title()},3", f"{words[5]},1")
    wugs = pd.DataFrame({"lemma": ["x"], "form": [words[9]]})
    assert made(avoid=[counts, wugs])[:37] == [w for i, w in enumerate(words) if i not in (0, 5, 9)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pattern": "-ik"}, r"as in '\*ik'"),
        ({"pattern": "*aüa*"}, "No lemma can match"),
        ({"syllables": 5}, "Choose from: 1, 2, 3"),
        ({"n": 5000, "syllables": 1}, r"Only \d+ such lemmas"),
        ({"n": 100_001}, "1 to 100,000"),
        ({"tag": "V;2;SG"}, "no tag"),
        ({"known": {"gender": "f"}}, "no property 'gender'"),
        ({"avoid": pd.DataFrame({"word": ["ʃɪp", "θɪŋ"]})}, "seems to be in IPA"),
    ],
)
def test_what_cannot_be_made_is_refused(harmonic, options, message):
    with pytest.raises(InputError, match=message):
        wugflow.nonce(**{"results": harmonic, "n": 10} | options)


@given(st.text("ab*?", max_size=6), st.text("ab", max_size=7))
def test_patterns_match_as_the_shells_do(pattern, word):
    assert ("" in after([pattern], word)) == fnmatchcase(word, pattern)


def test_a_pattern_gives_the_words_that_rejection_would():
    words = ["pata", "stapa", "tan", "panta", "tasta", "apat", "satan", "tapas"]
    clusters = Clusters(parse(word, "a") for word in words)
    template = parse("pata", "a")[0]
    slots = [zip(clusters.at[s.position], clusters.chances(s), strict=True) for s in template]
    every = {"a".join(c for c, _ in own): prod(p for _, p in own) for own in product(*slots)}
    matching = {word: chance for word, chance in every.items() if fnmatchcase(word, "*t?n")}
    filler, random = Filler(clusters, ["*t?n"]), Random(0)
    assert filler.chance(template) == pytest.approx(total := sum(matching.values()))
    drawn = Counter(filler.fill(template, random) for _ in range(5000))
    assert drawn.keys() <= matching.keys()
    assert max(abs(drawn[word] / 5000 - p / total) for word, p in matching.items()) < 0.02


def test_wordlikeness_ranks_among_real_words_that_were_each_left_out():
    real = list(harmony.lexicon()["lemma"][:60])
    left_out = [NGrams([w for w in real if w != word]).mean_log(word) for word in real]
    model, words = NGrams(real), ["lalazik", "bolot", "kzaüe"]
    expected = [sum(own < model.mean_log(word) for own in left_out) / 60 for word in words]
    assert model.wordlikeness(words).tolist() == expected
    assert expected[0] > 0.3 and expected[2] == 0


def test_ipa_keeps_its_notation_and_avoids_words_of_every_cell(tmp_path):
    wugflow.train(EXAMPLE / "eng.train", "m4", results=tmp_path, language="eng")
    real = pd.read_table(EXAMPLE / "eng.train", names=["lemma", "form", "tag"])
    words = wugflow.nonce(results=tmp_path, tag="V;PST", n=300, syllables=1)["lemma"]
    assert not {*words} & {*real["lemma"], *real["form"]}
    assert {*" ".join(words).split()} <= {*" ".join(real["lemma"]).split()}
    endings = wugflow.nonce(results=tmp_path, tag="V;PST", n=10, pattern="*aɪnd")["lemma"]
    assert endings.str.endswith("aɪ n d").all()
    with pytest.raises(InputError, match="Name the cell"):
        wugflow.nonce(results=tmp_path, n=1)


def test_each_word_has_one_stress_and_a_tone_for_each_vowel(tmp_path):
    rng = Random(0)
    syllables = [
        [rng.choice("ptʃŋl") + rng.choice("aɛɔ") + rng.choice("˥˩") for _ in "12"]
        for _ in range(80)
    ]
    lemmas = [rng.choice(["ˈ{}{}", "{}ˈ{}"]).format(*own) for own in syllables]
    words = wugflow.nonce(results=trained(tmp_path, [(w, w + "ʃ") for w in lemmas]), n=100)
    assert words["lemma"].str.fullmatch("(ˈ?[ptʃŋl][aɛɔ][˥˩]){2}").all()
    assert (words["lemma"].str.count("ˈ") == 1).all() and (words["syllables"] == 2).all()
    sounds = words["lemma"].str.replace("ˈ", "")
    assert not sounds.isin([lemma.replace("ˈ", "") for lemma in lemmas]).any()


def test_capitals_properties_and_no_phrases(tmp_path):
    stems = [stem.title() for stem in harmony.lexicon()["lemma"][:150]]
    rows = [(s + end, s + end + "n", sex) for s in stems for end, sex in (("e", "f"), ("", "m"))]
    results = trained(tmp_path, [*rows, ("Ba-Bu Le", "Ba-Bu Len", "f")], properties=["gender"])
    words = wugflow.nonce(results=results, n=300, known={"gender": "f"})
    assert words["lemma"].str.fullmatch("[A-Z][a-zöü]+e").all() and {*words["gender"]} == {"f"}


def test_vowels_of_an_unknown_script_are_found_and_can_be_stated(harmonic):
    cipher = {letter: chr(0x10D0 + i) for i, letter in enumerate("aoueöüiptkbdmlsrnvz")}
    words = [[cipher[letter] for letter in lemma] for lemma in harmony.lexicon()["lemma"]]
    # The s of st stands where a vowel might.
    assert find_vowels(words, {}) - {cipher["s"]} == {cipher[vowel] for vowel in "aoueöüi"}
    sampa = [word.translate(str.maketrans("öüiuo", "@{IUO")) for word in harmony.lexicon()["lemma"]]
    assert find_vowels(sampa, {}) == {*"ae@{IUO"}
    stated = wugflow.nonce(results=harmonic, n=30, vowels="a o u e ö ü")
    assert (stated["syllables"] == stated["lemma"].str.count("[aoueöü]")).all()


def test_the_command_writes_a_list_that_design_reads_and_spares_its_inputs(harmonic, tmp_path):
    command("nonce", "--results", harmonic, "-n", 60, "-o", file := tmp_path / "new.csv")
    wugs = wugflow.design(file, results=harmonic, models="mgl,gcm", n=5)
    assert {*wugs["lemma"]} < {*pd.read_csv(file)["lemma"]}
    for own in (["--avoid", file, "-o", file], ["-o", harmonic.parent / "verbs.tsv"]):
        with pytest.raises(InputError, match="is an input"):
            command("nonce", "--results", harmonic, "-n", 5, *own)
