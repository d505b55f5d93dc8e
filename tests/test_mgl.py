import random
from functools import cache
from itertools import combinations, product
from math import sqrt
from pathlib import Path

import lexicons
import numpy as np
import pandas as pd
import pytest
from lexicons import FEATURES, table
from scipy.stats import t as student

from wugflow.data.language import read_language
from wugflow.evaluation.beta import fit_beta
from wugflow.settings.base import WORKFLOW
from wugflow.settings.inputs import DEV, TRAIN
from wugflow.settings.study import load_study

DATA = Path(__file__).parents[2] / "shared" / "data"
SIMPLE = {"repair": "none", "impugnment": None}
ANY = "any"


def fitted(train, features=FEATURES, **settings):
    return lexicons.fitted("mgl", train, features, **settings)


class Literal:
    """Pairwise generalisation of the change a → o until nothing is new.

    A side is a tuple, read outward, of segments, perhaps a set of features, then "#" or ANY.
    """

    def __init__(self, lexicon, features):
        self.features = features
        self.sites = [
            (self.site(lemma, i), form == lemma[:i] + "o" + lemma[i + 1 :], weight)
            for lemma, form, weight in lexicon
            for i in range(len(lemma))
            if lemma[i] == "a"
        ]
        words = {site for site, hit, _ in self.sites if hit}
        rules, new = set(), {self.both(a, b) for a, b in combinations(words, 2)}
        while new:
            rules |= new
            new = {self.both(a, b) for a, b in product(new, words)} - rules
        self.counts = {rule: self.count(rule) for rule in rules}
        self.words = {site: w for site, hit, w in self.sites if hit}
        self.warrant = cache(self.warrant)

    def site(self, lemma, i):
        return (*lemma[:i][::-1], "#"), (*lemma[i + 1 :], "#")

    def bundle(self, item):
        return (
            item if isinstance(item, frozenset) else frozenset(self.features.get(item, {}).items())
        )

    def side(self, a, b):
        if a[0] == b[0] == "#":
            return ("#",)
        if {a[0], b[0]} & {"#", ANY}:
            return (ANY,)
        if a[0] == b[0] and isinstance(a[0], str):
            return a[0], *self.side(a[1:], b[1:])
        shared = self.bundle(a[0]) & self.bundle(b[0])
        if a[1] == b[1] == "#":
            return shared, "#"
        return (shared, ANY) if shared else (ANY,)

    def both(self, a, b):
        return self.side(a[0], b[0]), self.side(a[1], b[1])

    def count(self, rule):
        covered = [(hit, w) for site, hit, w in self.sites if self.both(rule, site) == rule]
        return sum(hit * w for hit, w in covered), sum(w for _, w in covered)

    def warrant(self, rule):
        """What it gets right beyond the best of its words and of the rules within it."""
        parts = self.words | {part: hits for part, (hits, _) in self.counts.items()}
        within = [hits for p, hits in parts.items() if p != rule and self.both(rule, p) == rule]
        return min(1, self.counts[rule][0] - max(within))

    def score(self, lemma, i, impugnment):
        scores = [0]
        for rule, (hits, scope) in self.counts.items():
            if self.both(rule, self.site(lemma, i)) == rule:
                caps = [
                    bound(hits - part_hits, scope - part_scope, impugnment)
                    for part, (part_hits, part_scope) in self.counts.items()
                    if impugnment and scope - part_scope > 1.999 and self.both(rule, part) == rule
                ]
                scores.append(min([bound(hits, scope, 0.45), *caps]) * self.warrant(rule))
        return max(scores)


@cache
def bound(hits, scope, level):
    p = (hits + 0.5) / (scope + 1)
    return p + student.ppf(level, max(1, scope - 1)) * sqrt(p * (1 - p) / scope)


@pytest.mark.parametrize("weights", [[1], [0.001, 0.3, 0.7, 1, 2.5]])
@pytest.mark.parametrize("features", [FEATURES, {}])
@pytest.mark.parametrize("seed", range(4))
def test_matches_pairwise_generalisation(features, seed, weights):
    rng = random.Random(seed)

    def side():
        return "".join(rng.choices("ptdsni", k=rng.randint(0, 2)))

    words = sorted({side() + "a" + side() for _ in range(160)})
    rng.shuffle(words)
    lemmas, wugs = words[:70], words[60:100]
    changes = [rng.random() < (0.95 if "an" in word else 0.08) for word in lemmas]
    lexicon = [
        (w, w.replace("a", "o") if c else w + "u") for w, c in zip(lemmas, changes, strict=True)
    ]
    train = table(lexicon, weight=rng.choices(weights, k=len(lexicon)))
    literal = Literal([(*p, w) for p, w in zip(lexicon, train["weight"], strict=True)], features)
    items = table((wug, wug.replace("a", "o")) for wug in wugs)
    scores = {}
    for level in (None, 0.75):
        scores[level] = fitted(train, features, repair="none", impugnment=level).score(items)
        assert scores[level] == pytest.approx([literal.score(w, w.index("a"), level) for w in wugs])
    assert (scores[0.75] < scores[None]).any()


def test_the_lowest_level_of_impugnment_leaves_a_rule_without_exceptions_standing():
    model = fitted(table("pan>pand ban>band"), {}, impugnment=0.5)
    assert model.score(table("dan>dand")) == pytest.approx([bound(2, 2, 0.45)])


def test_smoothing():
    model = fitted(table("pan>pand ban>band man>men"), {}, smoothing=10, **SIMPLE)
    assert model.score(table("lan>land"))[0] == pytest.approx(2 / 13)


def test_repair_lets_one_rule_cover_an_affixs_variants():
    train = table("ban>band pal>pald dob>dobd mo>mod luk>lukt pik>pikt bat>bated")
    items = table("zak>zakt zak>zakd zot>zoted")
    scopes = {
        repair: list(fitted(train, {}, repair=repair).explain(items)["hits"])
        for repair in ("none", "assimilation", "epenthesis")
    }
    assert scopes == {"none": [2, 4, 0], "assimilation": [6, 0, 0], "epenthesis": [7, 0, 7]}


def test_circumfixes_and_particles():
    train = table(
        "lakan>gelakt pokan>gepokt makan>gemakt umlakan>umgelakt umpikan>umgepikt zakan>gezakt"
    )
    items = table("dokan>gedokt umdokan>umgedokt dokan>dokt umdokan>geumdokt")
    scores = fitted(train).score(items)
    assert scores[:2] == pytest.approx([bound(6, 6, 0.45)] * 2)
    assert (scores[2:] < 0.1).all()
    stripped = fitted(train, circumfixes="strip", **SIMPLE).score(items)
    assert stripped[0] == stripped[2] < scores[0]


def test_explain():
    train = table("ab>abd bag>bagd aman>amand kolan>koland pan>pun pat>pata")
    features = {s: {"voice": 1 if s in "bgnz" else -1} for s in "bgnzt"}
    model = fitted(train, features, **SIMPLE)
    found = model.explain(table("baz>bazd baz>biz").set_axis([7, 3]))
    assert found.loc[7].to_dict() == {
        "rule": "∅ → d / X [+voice] _ #",
        "hits": 4,
        "scope": 5,
        "support": "bag → bagd, ab → abd, aman → amand, kolan → koland",
        "oppose": "pan → pun",
    }
    assert list(found.loc[3]) == ["", 0, 0, "", ""]


@pytest.mark.skipif(not DATA.exists(), reason="needs the task's data")
def test_reproduces_the_tasks_winner():
    study = load_study(WORKFLOW / "studies" / "sigmorphon2021.yaml", DATA / "sigmorphon2021")
    winner = {
        "eng": {"syncretism": 0.99},
        "deu": {"circumfixes": "strip"},
        "nld": {"smoothing": 10},
    }
    aic = 0
    for name, settings in winner.items():
        language = read_language(study.inputs[name])
        train, wugs = (
            language.rows[language.rows["dataset"] == d].assign(weight=1.0) for d in (TRAIN, DEV)
        )
        features = language.conventions.transcription.features
        scores = fitted(train, features, **SIMPLE, **settings).score(wugs)
        published = pd.read_csv(
            DATA / "published_scores" / f"{name}.mingen.dev.tsv", sep="\t", header=None
        )
        assert np.corrcoef(scores, published.iloc[:, -1])[0, 1] >= 0.95
        aic += fit_beta(language.responses["value"] / 7, wugs["tap1"], scores).aic
    assert aic <= -285


def test_a_prefix_is_one_change_however_the_stem_begins():
    model = fitted(table([(stem, "mu" + stem) for stem in ["pat", "kol", "sin", "maz", "mumaz"]]))
    wugs = table("mizan>mumizan tizan>mutizan")
    assert model.explain(wugs)[["hits", "scope"]].to_numpy().tolist() == [[5, 5], [5, 5]]
