"""Variants' shares and frequencies. The tests of `mgl` and `gcm` have their literal definitions."""

import numpy as np
import pytest
from lexicons import LEARNER, NETWORKS, fitted, reloaded, stacked, stems, suffixed, table

from wugflow.learning.analogy.changes import Changes

LEMMAS, WUGS = stems(200, 0), stems(12, 9)
ANALOGICAL = ["mgl", "gcm", "maxent", "speaker"]


def varying(share, cell="X", lemmas=LEMMAS):
    """Every lemma takes -a for this share of its tokens, and else -o."""
    return stacked(
        suffixed(lemmas, "a", cell, weight=share), suffixed(lemmas, "o", cell, weight=1 - share)
    )


def both(model):
    return [model.score(suffixed(WUGS, end)) for end in "ao"]


@pytest.mark.parametrize(
    ("kind", "times"), [("m2", 50), ("m4", 998), ("mgl", 50), ("gcm", 998), ("maxent", 500)]
)
@pytest.mark.parametrize("share", [0.999, 0.001])
def test_a_thousand_to_one_is_no_tie(kind, times, share, tmp_path):
    model = fitted(kind, varying(share), **LEARNER if kind in NETWORKS else {})
    common, rare = both(reloaded(model, tmp_path))[:: 1 if share > 0.5 else -1]
    assert (common > times * rare).all()


@pytest.mark.parametrize("kind", ["m2", "m4", "mgl", "gcm", "maxent"])
def test_shares_are_matched(kind):
    a, o = both(fitted(kind, varying(0.75), **LEARNER if kind in NETWORKS else {}))
    assert (a / (a + o)).mean() == pytest.approx(0.75, abs=0.05)


def test_m1_learns_little_from_a_rare_variant():
    a, o = both(fitted("m1", varying(0.999), **LEARNER))
    assert np.median(a / o) > 5


def test_m3_gives_a_form_to_the_cell_where_it_is_common():
    train = stacked(varying(0.999), varying(0.001, "Y"))
    a, o = both(fitted("m3", train, tested=("X",), **LEARNER))
    assert (a > 0.9).all() and (o < 0.1).all()


def test_the_loss_on_dataset_b_is_weighted():
    model = fitted("m2", varying(0.5), heldout=(heldout := varying(0.9, lemmas=WUGS)), epochs=1)
    expected = np.average(-np.log(model.score(heldout)), weights=heldout["weight"])
    assert model.curve[0][3] == pytest.approx(expected)


@pytest.mark.parametrize("kind", ["m4", *ANALOGICAL])
def test_as_variants_vanish_the_scores_become_those_without_them(kind):
    voiced = [s for s in LEMMAS if s[-1] not in "ptks"]
    voiceless = [s for s in LEMMAS if s[-1] in "ptks"]
    plain = stacked(suffixed(voiced, "d"), suffixed(voiceless, "t"), table("lin>lan"))
    rare = stacked(
        suffixed(voiceless, "d"),
        suffixed(voiced[:9], "t"),
        table("pin>pan"),
        table((s, f"ge{s}o") for s in LEMMAS[::3]),
    )
    items = stacked(
        *(suffixed(WUGS, end) for end in "dt"), table([("din", "dan"), ("dapak", "gedapako")])
    )
    expected = fitted(kind, plain).score(items)
    found = fitted(kind, stacked(plain, rare.assign(weight=1e-9))).score(items)
    assert found == pytest.approx(expected, abs=1e-3)
    assert fitted(kind, stacked(plain, rare)).score(items) != pytest.approx(expected, abs=0.1)


def test_each_part_of_speaker_prefers_the_common_variant():
    train = stacked(suffixed(LEMMAS, "k", weight=0.999), suffixed(LEMMAS, "p", weight=0.001))
    model = fitted("speaker", train)
    common, rare = (model.explain(suffixed(WUGS, end)) for end in "kp")
    assert (common > rare).all(axis=None)


def test_one_word_makes_no_rule_however_frequent():
    train = stacked(suffixed(LEMMAS, "a"), table("pin>pan", weight=50.0))
    assert fitted("mgl", train).score(table("lin>lan"))[0] == 0


def test_explain_has_whole_numbers_where_it_can():
    shares = {"a": 0.7, "o": 0.2, "u": 0.1}
    train = stacked(*(suffixed(["pan", "ban"], end, weight=w) for end, w in shares.items()))
    reason = fitted("mgl", train, {}).explain(table("dan>dana")).astype(str).iloc[0]
    assert list(reason[["hits", "scope"]]) == ["1.4", "2"]
    assert reason["support"] == "ban → bana (0.7), pan → pana (0.7)"


def test_candidates_are_ranked_by_weight():
    for share, first in [(0.999, "a"), (0.001, "o")]:
        assert Changes(varying(share)).forms("p a k", "X", 1) == [f"p a k {first}"]


def test_pooling_counts_a_pair_once_and_keeps_the_cells_own_shares():
    own, others = LEMMAS[:150], LEMMAS[150:]
    train = stacked(
        varying(0.999, lemmas=own),
        *(varying(0.998, cell, own) for cell in "YZ"),
        *(varying(share, cell, others) for share, cell in [(0.2, "Y"), (0.4, "Z")]),
    )
    expected = fitted("gcm", stacked(varying(0.999, lemmas=own), varying(0.3, lemmas=others)))
    assert both(fitted("gcm", train, syncretism=0.99))[0] == pytest.approx(both(expected)[0])


def test_cells_that_prefer_different_variants_are_not_pooled():
    train = stacked(varying(0.999), varying(0.001, "Y"), table("sin>san", "Y"))
    assert fitted("gcm", train, syncretism=0.99).score(table("pin>pan"))[0] == 0
