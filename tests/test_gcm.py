import random
from itertools import combinations
from math import exp

import pandas as pd
import pytest
from lexicons import fitted, table

from wugflow.phonology.features import ipa_features

FEATURES = ipa_features("ptdsnai")


def natural_classes(features):
    """Each set of segments that some bundle of features picks out."""
    groups = (group for n in range(len(features)) for group in combinations(features, n + 1))
    bundles = (set.intersection(*(set(features[s].items()) for s in group)) for group in groups)
    return {frozenset(s for s in features if b <= features[s].items()) for b in bundles}


def distance(a, b, classes, indel):
    row = [j * indel for j in range(len(b) + 1)]
    for x in a:
        above, row = row, [row[0] + indel]
        for j, y in enumerate(b):
            either = [c for c in classes if x in c or y in c]
            alike = x == y or sum(x in c and y in c for c in either) / max(len(either), 1)
            row.append(min(above[j] + 1 - alike, above[j + 1] + indel, row[j] + indel))
    return row[-1]


@pytest.mark.parametrize("features", [FEATURES, {}])
@pytest.mark.parametrize("weights", [[1], [0.001, 0.3, 1, 40]])
@pytest.mark.parametrize("indel", [0.3, 0.6, 1.5])
def test_matches_the_literal_definition(features, indel, weights):
    rng = random.Random(0)
    words = sorted({"".join(rng.choices("ptdsnaiq", k=rng.randint(1, 7))) for _ in range(70)})
    suffix = {word: rng.choice("XY") for word in words[::2]}
    weight = {word: rng.choice(weights) for word in suffix}
    classes = natural_classes(features)
    expected = []
    for wug in words:
        near = {w: weight[w] * exp(-distance(wug, w, classes, indel) / 0.4) for w in suffix}
        expected.append(sum(near[w] for w in near if suffix[w] == "X") / sum(near.values()))
    train = table([(w, w + end) for w, end in suffix.items()], weight=list(weight.values()))
    model = fitted("gcm", train, features, indel=indel)
    assert model.score(table((w, w + "X") for w in words)) == pytest.approx(expected, rel=1e-4)


def test_an_unattested_change_scores_nothing():
    model = fitted("gcm", table([("pat", "pats")]), FEATURES)
    assert list(model.score(table([("tap", "taps"), ("tap", "tip"), ("tap", "stap")]))) == [1, 0, 0]


@pytest.mark.parametrize(
    ("shared", "differing", "pooled"), [(120, 0, True), (120, 5, False), (3, 0, False)]
)
def test_cells_are_pooled_only_on_ample_evidence_of_syncretism(shared, differing, pooled):
    lemmas = [f"a{number}" for number in range(shared)]
    own = table((lemma, lemma + "d") for lemma in lemmas)
    other = [(lemma, lemma + "dt"[n < differing]) for n, lemma in enumerate(lemmas)]
    train = pd.concat([own, table([*other, ("sin", "san")]).assign(cell="Y")])
    assert (
        fitted("gcm", train, {}, syncretism=0.99).score(table([("pin", "pan")]))[0] > 0
    ) == pooled
