"""Properties such as gender. The language is simulated: *die* nouns take -en, and the rest -o."""

import random
from math import exp

import numpy as np
import pandas as pd
import pytest
from lexicons import LEARNER, NETWORKS, fitted, reloaded, stacked, stems, suffixed, table

LEMMAS, WUGS = stems(240, 0), stems(12, 9)
DIE, DER = LEMMAS[::2], LEMMAS[1::2]
NOUNS = stacked(suffixed(DIE, "en", gender="die"), suffixed(DER, "o", gender="der"))
ANALOGICAL = ["mgl", "gcm", "maxent", "speaker"]


def blind(train):
    return train.drop(columns=train.filter(like="property:").columns).drop_duplicates()


def trained(kind, train):
    return fitted(kind, train, **LEARNER if kind in NETWORKS else {})


def share_of_en(model, wugs=WUGS, **properties):
    en, o = (model.score(suffixed(wugs, end, **properties)) for end in ("en", "o"))
    return en / (en + o)


def with_noise(rows, count, values):
    rng = np.random.default_rng(0)
    noise = {f"property:n{n}": rng.choice(list(values), len(rows)) for n in range(count)}
    return rows.join(pd.DataFrame(noise))


@pytest.mark.parametrize("kind", ["m2", "m4", *ANALOGICAL])
def test_a_value_decides_and_a_blank_does_not(kind, tmp_path):
    model = reloaded(trained(kind, NOUNS), tmp_path)
    # Even an absurd form scores above 0 with `speaker`.
    sure = 0.65 if kind == "speaker" else 0.85
    assert share_of_en(model, gender="die").mean() > sure
    assert share_of_en(model, gender="der").mean() < 1 - sure
    blank = share_of_en(model, gender="")
    assert 0.3 < blank.mean() < 0.7
    assert (share_of_en(model) == blank).all()
    assert (share_of_en(model, gender="le", animate="yes") == blank).all()


def test_m1_takes_properties_where_its_patterns_do_not_give_the_form_away():
    lemmas = ["pa", "ti", "ko"] * 20
    train = stacked(suffixed(lemmas, "en", gender="die"), suffixed(lemmas, "o", gender="der"))
    scores = trained("m1", train := train.assign(bap2="+", fap2="+")).score(train)
    assert scores.min() > 0.8


def test_m3_judges_a_form_with_its_properties():
    other_cell = stacked(
        suffixed(DIE, "o", "Y", gender="die"), suffixed(DER, "en", "Y", gender="der")
    )
    m3 = trained("m3", stacked(NOUNS, other_cell))
    die, der = (suffixed(WUGS, "en", gender=gender) for gender in ("die", "der"))
    assert m3.score(die).mean() > 0.8 and m3.score(der).mean() < 0.2


@pytest.mark.parametrize("kind", ["m4", *ANALOGICAL])
def test_a_wug_without_values_scores_as_it_does_blind(kind):
    train = stacked(NOUNS, suffixed(DIE[:40], "en", gender="das"))
    items = suffixed(WUGS, "en")
    assert (fitted(kind, train).score(items) == fitted(kind, blind(train)).score(items)).all()


def test_m4_counts_the_words_that_agree_or_are_blank():
    train = stacked(
        suffixed(["pa", "ta"], "n", gender="die", animate="yes"),
        suffixed(["ka"], "n", weight=0.25, gender="die", animate=""),
        suffixed(["ma"], "n", gender="", animate="no"),
        suffixed(["la", "pa"], "n", gender="der", animate="yes"),
    )
    wugs = suffixed(
        ["sa"] * 4, "n", gender=["die", "die", "der", ""], animate=["yes", "no", "", "yes"]
    )
    assert list(fitted("m4", train).score(wugs)) == [2.25, 1.25, 3, 3.25]


def test_for_exemplars_another_value_is_one_substitution_away():
    blanks = suffixed(stems(20, 5), "o", gender="")
    farther = NOUNS.assign(weight=np.where(NOUNS["property:gender"] == "die", 1, exp(-1 / 0.4)))
    expected = share_of_en(fitted("gcm", blind(stacked(farther, blanks))))
    found = share_of_en(fitted("gcm", stacked(NOUNS, blanks)), gender="die")
    assert found == pytest.approx(expected, rel=1e-4)


def test_a_rule_names_the_value_and_counts_the_words_with_it_or_a_blank():
    train = stacked(
        table("pa>pan ti>tin ko>kon", gender="die"),
        table("pu>pus te>tes ka>kas", gender="der"),
        table("mi>mis", gender=""),
    )
    reasons = fitted("mgl", train, {}, repair="none").explain(
        table("lo>lon lo>lon", gender=["die", ""])
    )
    assert reasons[["rule", "hits", "scope"]].to_numpy().tolist() == [
        ["∅ → n / X _ # (gender: die)", 3, 4],
        ["∅ → n / X _ #", 3, 7],
    ]


def test_a_good_rule_loses_its_confidence_for_a_rare_value_whose_words_defy_it():
    train = stacked(
        suffixed(LEMMAS[5:], "o", origin="native"), suffixed(LEMMAS[:5], "s", origin="loan")
    )
    native, loan = fitted("mgl", train).score(
        suffixed(["dalan"] * 2, "o", origin=["native", "loan"])
    )
    assert native > 0.9 and loan < 0.1


@pytest.mark.parametrize("kind", ANALOGICAL)
def test_a_value_can_pull_different_ways_after_different_segments(kind):
    def nouns(last, die, der):
        return [
            suffixed([s + last for s in lemmas], end, gender=gender)
            for lemmas, end, gender in [(DIE, die, "die"), (DER, der, "der")]
        ]

    model = fitted(kind, stacked(*nouns("l", "en", "o"), *nouns("k", "o", "en")))
    after_l, after_k = (share_of_en(model, [w + last for w in WUGS], gender="die") for last in "lk")
    assert after_l.mean() > 0.6 and after_k.mean() < 0.4


def test_two_properties_combine_and_a_copy_adds_nothing():
    groups = [("die", "yes", "en"), ("die", "no", "s"), ("der", "yes", "o"), ("der", "no", "o")]
    train = stacked(
        *(
            suffixed(LEMMAS[n::4], end, gender=gender, genus=gender, animate=animate)
            for n, (gender, animate, end) in enumerate(groups)
        )
    )
    wug = table("dalan>dalanen", gender="die", genus="die", animate="yes")
    reason = fitted("mgl", train, {}).explain(wug).iloc[0]
    assert reason["rule"].count(":") == 2 and reason["hits"] == reason["scope"]


@pytest.mark.parametrize("kind", ANALOGICAL)
@pytest.mark.parametrize(("count", "values"), [(100, "ab"), (1, list(map(str, range(80))))])
def test_irrelevant_properties_change_few_scores(kind, count, values):
    items = suffixed(stems(60, 9), "en", gender="die")
    noisy = fitted(kind, with_noise(NOUNS, count, values)).score(with_noise(items, count, values))
    assert np.mean(noisy == fitted(kind, NOUNS).score(items)) > 0.9


def test_a_score_depends_neither_on_the_other_rows_nor_on_the_lexicons_order():
    items = suffixed(WUGS, "en", gender=random.Random(0).choices(["die", "der", ""], k=len(WUGS)))
    together = fitted("speaker", NOUNS).score(items)
    model = fitted("speaker", NOUNS[::-1])
    assert list(together) == [model.score(items.iloc[[row]])[0] for row in range(len(items))]
