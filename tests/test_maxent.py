"""`maxent`, on simulated languages. What it shares with `speaker` is in test_speaker.py."""

import random
import re

import numpy as np
import pandas as pd
import pytest
from lexicons import FEATURES, fitted, stacked, stems, suffixed, table
from scipy.special import expit

from wugflow.learning.analogy.vocabulary import sample
from wugflow.learning.constraints.alternations import parts
from wugflow.phonology.alphabet import Alphabet
from wugflow.phonology.features import ipa_features
from wugflow.phonology.inventory import Inventory
from wugflow.phonology.tiers import Tiers

LEMMAS = stems(300, 0)
WUGS = sorted(set(stems(40, 9)) - set(LEMMAS))
both_models = pytest.mark.parametrize("kind", ["maxent", "speaker"])


def options(stem):
    """Two suffixes for any stem, and for some a change of vowel or of the last consonant."""
    forms = [stem + "ta", stem + "u"]
    forms += [stem[:3] + "o" + stem[4:]] * (stem[3] == "i")
    return forms + [stem[:-1] + "du"] * stem.endswith("t")


def test_the_fit_is_that_of_newtons_method_on_whole_tableaux():
    rng, lemmas = random.Random(0), LEMMAS[::10]
    shares = {s: np.array([rng.random() ** 3 for _ in options(s)]) for s in lemmas}
    shares = {stem: own / own.sum() for stem, own in shares.items()}
    train = table([(s, form) for s in lemmas for form in options(s)])
    train["weight"] = np.concatenate([shares[stem] for stem in lemmas])
    model = fitted("maxent", train, variance=1.5)
    [(cell, _, pairs)] = model.by_cell(train)
    contexts = cell.grammar.constraints.contexts

    # The model supplies the contexts and the parts. The rest follows docs/maxent.md.
    changes = pd.Series([cell.grammar.analyse(*pair).change for pair in pairs])
    met = [
        {
            (context, part): 1.5 * variance
            for aspect in contexts.aspects(lemma)
            for context, variance in contexts.of(aspect).items()
            for part in parts(change)
        }
        for (lemma, _), change in zip(pairs, changes, strict=True)
    ]
    variances = {constraint: v for own in met for constraint, v in own.items()}
    x = np.array([[constraint in own for constraint in variances] for own in met], dtype=float)
    y = train["weight"].to_numpy()
    induced = y @ x >= 1.5
    x = x[:, induced] * np.sqrt(np.array(list(variances.values()))[induced])
    by_change = train["weight"].groupby(changes.factorize()[0])
    base = np.log(by_change.transform("sum") / (by_change.transform("size") + 1)).to_numpy()
    same_lemma = train["tap1"].to_numpy()[:, None] == train["tap1"].to_numpy()

    weights = np.zeros(x.shape[1])
    for _ in range(12):
        p = np.exp(base + x @ weights)
        p /= same_lemma @ p
        curvature = x.T @ (np.diag(p) - np.outer(p, p) * same_lemma) @ x + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, x.T @ (p - y) + weights)
    assert changes.nunique() == 4 and np.abs(x @ weights).max() > 1
    assert model.score(train) == pytest.approx(p, abs=2e-4)


def test_a_lemmas_forms_share_a_probability_of_one():
    train = table((s, random.Random(s).choice(options(s))) for s in LEMMAS)
    items = table((s, form) for s in WUGS for form in options(s))
    scores = fitted("maxent", train).score(items)
    assert pd.Series(scores).groupby(items["tap1"]).sum().to_numpy() == pytest.approx(1)
    assert fitted("maxent", train, power=0.5).score(items) == pytest.approx(np.sqrt(scores))


def harmony(stem):
    """A back vowel anywhere in the stem's last two takes -nak, so i and e are transparent."""
    return stem + ("nak" if set(stem) & set("aou") else "nek")


def infix(stem):
    return stem[0] + ("um" if stem[0] in "ptks" else "in") + stem[1:]


def circumfix(stem):
    return "ge" + stem + ("t" if stem[-1] in "ptks" else "da")


def raising(stem):
    return stem[:3] + "i" + stem[4:] if stem[3] in "ae" and stem[-1] in "mn" else stem + "s"


LANGUAGES = {
    "harmony": (harmony, lambda s: [s + "nak", s + "nek"]),
    "prefix": (lambda s: ("im" if s[0] in "pbm" else "an") + s, lambda s: ["im" + s, "an" + s]),
    "infix": (infix, lambda s: [s[0] + "um" + s[1:], s[0] + "in" + s[1:]]),
    "circumfix": (circumfix, lambda s: [f"ge{s}t", f"ge{s}da", s + "t", s + "da"]),
    "stem change": (raising, lambda s: [s[:3] + "i" + s[4:], s + "s"]),
}


def share_right(model, inflect, rivals, wugs):
    items = table((wug, form) for wug in wugs for form in rivals(wug))
    best = items.loc[pd.Series(model.score(items)).groupby(items["tap1"]).idxmax()]
    return np.mean([f == " ".join(inflect(s.replace(" ", ""))) for s, f in best.to_numpy()[:, :2]])


@both_models
@pytest.mark.parametrize("features", [FEATURES, {}], ids=["ipa", "spelling"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_it_learns_the_language(kind, language, features):
    inflect, rivals = LANGUAGES[language]
    model = fitted(kind, table((s, inflect(s)) for s in stems(1000, 0)), features)
    wugs = sorted(set(stems(300, 9)) - set(stems(1000, 0)))
    # Only the words that do not take the commonest change are a test.
    unusual = {"harmony": "[^aou]*$", "prefix": "[pbm]", "stem change": "...[ae][mn]"}
    assert share_right(model, inflect, rivals, wugs) > 0.95
    wugs = [wug for wug in wugs if re.match(unusual.get(language, ""), wug)]
    assert share_right(model, inflect, rivals, wugs) > 0.85


def word(rng, syllables, mark=lambda position, vowel: [vowel]):
    found = [[rng.choice("ptkmns"), *mark(n, rng.choice("aiu"))] for n in range(syllables)]
    return [segment for syllable in found for segment in syllable] + [rng.choice("tkn")]


def stressed(attached):
    def build(rng, final):
        size = rng.randint(2, 4)
        place = size - 1 if final else rng.randrange(size - 1)
        marked = (lambda v: ["ˈ" + v]) if attached else (lambda v: ["ˈ", v])
        return word(rng, size, lambda n, vowel: marked(vowel) if n == place else [vowel])

    return build


def toned(attached):
    def build(rng, high):
        def mark(n, vowel):
            tone = "˩˥"[high] if n == 2 else rng.choice("˩˥")
            return [vowel + tone] if attached else [vowel, tone]

        return [*word(rng, 3, mark), "s", "t"]

    return build


@both_models
@pytest.mark.parametrize(
    "build",
    [
        lambda rng, short: word(rng, rng.randint(1, 2) if short else rng.randint(3, 5)),
        *(prosody(attached) for prosody in (stressed, toned) for attached in (True, False)),
    ],
    ids=["size", "stress on vowels", "stress marks", "tones on vowels", "tone marks"],
)
def test_it_sees_size_stress_and_tone(kind, build):
    rng = random.Random(0)
    words = [(build(rng, n % 2), "eo"[n % 2], "oe"[n % 2]) for n in range(260)]
    right = pd.DataFrame(
        [(" ".join(s), " ".join([*s, own]), " ".join([*s, other])) for s, own, other in words],
        columns=["tap1", "tap2", "wrong"],
    ).assign(cell="X", source="lemma", weight=1.0)
    features = ipa_features(" ".join(right["tap2"]).split())
    model, wugs = fitted(kind, right[:200].drop_duplicates("tap1"), features), right[200:]
    assert np.mean(model.score(wugs) > model.score(wugs.assign(tap2=wugs["wrong"]))) > 0.95


def test_a_feature_carries_over_to_a_segment_that_no_stem_ends_in():
    train = table((s, s + ("ta" if s[-1] in "ptks" else "da")) for s in LEMMAS if s[-1] not in "kg")
    scores = fitted("maxent", train).score(table("lolok>lolokta lolog>lologta"))
    assert scores[0] > 0.6 > 0.4 > scores[1]


def test_derived_words_share_their_bases_vote():
    prefixes, bases = ["un", "be", "ma", "ko", "ze", "pli"], LEMMAS[::25]
    derived = suffixed([p + base for base in bases for p in ["", *prefixes]], "o")
    train = stacked(derived, suffixed([s for s in LEMMAS if s not in bases], "a"))
    rhymes = suffixed(["sl" + base[1:] for base in bases], "o")
    shared, each = (fitted("maxent", train, family_bases=n).score(rhymes) for n in (8, None))
    assert (shared < 0.7 * each).all()


def weights_in(listed):
    return [
        float(constraint.split()[-1].strip("()")) for constraint in listed.split("; ") if constraint
    ]


def test_explain_names_the_deciding_constraint_and_its_weights_give_the_score():
    train = table((s, s + ("nak" if s[3] in "aou" else "nek")) for s in LEMMAS)
    model = fitted("maxent", train, {})
    items = table("lilon>lilonnak lilon>lilonnek")
    good, bad = (reason for _, reason in model.explain(items).iterrows())
    assert good["change"] == bad["rival"] == "∅ → n a k / _ #"
    # In this language the last vowel is always the last segment but one.
    heaviest = {constraint.rpartition(" ")[0] for constraint in good["for"].split("; ")[:2]}
    assert heaviest == {"-nak / o C₀ #", "-nak / o [] #"}
    assert good["for"] == bad["against"] and "*-nek (" in good["for"]
    margin = sum(weights_in(good["for"])) - sum(weights_in(good["against"]))
    assert margin == pytest.approx(good["margin"], abs=0.05)
    assert model.score(items) == pytest.approx(expit([good["margin"], bad["margin"]]))


def test_explain_names_a_property_and_a_circumfix():
    train = stacked(
        table(((s, f"ge{s}en") for s in LEMMAS[::2]), gender="die"),
        table(((s, f"ge{s}o") for s in LEMMAS[1::2]), gender="der"),
    )
    reason = fitted("maxent", train).explain(table("lolom>gelolomen", gender="die")).iloc[0]
    assert reason["change"] == "∅ → e n / _ #, with ∅ → g e / # _ (× 1)"
    assert reason["for"].startswith("-en / (gender: die) (")


@both_models
def test_a_sample_of_a_large_cell_scores_much_as_all_of_it(kind):
    train = table((s, harmony(s)) for s in stems(3000, 0))
    items = suffixed(WUGS, "nak")
    whole, some = (fitted(kind, train, vocabulary=n).score(items) for n in (None, 1000))
    assert 0 < np.abs(whole - some).mean() < 0.04


def test_a_sample_keeps_each_classs_size_and_small_classes_whole():
    classes = random.Random(0).choices("abcd", [500, 100, 5, 1], k=2000)
    kept = pd.Series(sample(classes, 300))
    by_class = kept.groupby(np.array(classes)[kept.index])
    assert len(kept) == 300 and by_class.max()["c"] == 1
    assert by_class.sum().round().to_dict() == pd.Series(classes).value_counts().to_dict()


@pytest.mark.parametrize("letters", ["aiuptkmns", "აიუპტკმნს", "IU@SZTDNG", "аиупткйнс"])
def test_vowels_are_found_in_any_alphabet(letters):
    rng, alphabet = random.Random(0), Alphabet()
    cipher = str.maketrans("aiuptkmns", letters)
    words = [word(rng, rng.randint(1, 3)) + list("nsat") for _ in range(60)]
    encoded = [(alphabet.encode(" ".join(w).translate(cipher)), 1.0) for w in words]
    tiers = Tiers(encoded, Inventory({}, alphabet))
    assert tiers.skeleton(alphabet.encode(" ".join(letters))) == "VVVCCCCCC"
