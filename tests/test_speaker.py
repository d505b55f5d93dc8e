"""`speaker`, and what it has in common with the other models that reason from real words."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lexicons import FEATURES, fitted, new, stems, table
from rapidfuzz.distance.Levenshtein import distance
from scipy.special import expit

from wugflow.data.language import read_language
from wugflow.errors import InputError
from wugflow.evaluation.beta import fit_beta
from wugflow.learning.analogy.changes import Changes
from wugflow.models.speaker import PARTS
from wugflow.settings.base import WORKFLOW
from wugflow.settings.inputs import DEV, TRAIN
from wugflow.settings.study import Study, load_study

TASK = Path(__file__).parents[2] / "shared" / "data" / "sigmorphon2021"
each_model = pytest.mark.parametrize("name", ["mgl", "gcm", "maxent", "speaker"])


def past(stem):
    """-in ablauts; else the suffix agrees in voicing."""
    return (
        stem[:-2] + "an" if stem.endswith("in") else stem + ("te" if stem[-1] in "ptks" else "de")
    )


LEXICON = pd.concat(
    [
        table((stem, past(stem)) for stem in stems(600, 0)),
        table(((stem, f"ge{stem}o") for stem in stems(40, 1)), "Y"),
    ]
)
ITEMS = pd.concat(
    table(((s, form) for s in stems(12, 2) for form in (past(s), f"ge{s}o", s, s + "ʘ")), cell)
    for cell in "XY"
)


@each_model
@pytest.mark.parametrize("features", [FEATURES, {}])
def test_a_rows_score_depends_on_that_row_alone(name, features):
    together = fitted(name, LEXICON, features).score(ITEMS)
    model = fitted(name, LEXICON.sample(frac=1, random_state=0), features)
    alone = [model.score(ITEMS.iloc[[row]])[0] for row in reversed(range(len(ITEMS)))]
    assert list(together) == alone[::-1]
    assert len(set(together)) > 2


@each_model
def test_saving_is_deterministic_and_loading_restores_the_scores(name, tmp_path):
    model = fitted(name, LEXICON)
    model.save(tmp_path / "a")
    scores = model.score(ITEMS)
    model.save(tmp_path / "b")
    for file in (tmp_path / "a").iterdir():
        assert file.read_bytes() == (tmp_path / "b" / file.name).read_bytes()
    loaded = new(name)
    loaded.load(tmp_path / "a")
    assert list(loaded.score(ITEMS)) == list(scores)


@each_model
@pytest.mark.parametrize(
    "lexicon", [LEXICON, table([("a", "b")]), table([("pa" * 100, "pa" * 100 + "t")])]
)
def test_odd_items_get_finite_scores(name, lexicon):
    odd = [("ta" * 100, "ta" * 99 + "tot"), ("ʘʘ", "ʘʘde"), ("a", "a"), ("#", "#$"), ("pat", "g")]
    items = pd.concat([table(odd * 2), table(odd, "no such cell")])
    model = fitted(name, lexicon)
    scores = model.score(items)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert len(model.explain(items)) == len(items)
    assert len(model.score(items[:0])) == len(model.explain(items[:0])) == 0


@pytest.mark.parametrize("features", [FEATURES, {}])
def test_speaker_prefers_the_form_that_the_language_would_have(features):
    wugs = sorted(set(stems(200, 3)) - set(stems(600, 0)))
    model = fitted("speaker", LEXICON, features)
    right = model.score(table((s, past(s)) for s in wugs))
    wrong = model.score(table((s, s + ("de" if s[-1] in "ptks" else "te")) for s in wugs))
    assert (right > wrong).all()


def test_a_near_miss_beats_a_remote_one_though_no_word_has_either_change():
    parts = fitted("speaker", LEXICON).explain(table([("lolin", "lolon"), ("lolin", "lolsk")]))
    assert (parts["analogy"] == 0).all()
    assert (parts.loc[0, ["constraints", "shape"]] > parts.loc[1, ["constraints", "shape"]]).all()


def test_the_parts_are_what_the_manual_says():
    words = [("pata", "patak", 1), ("piti", "pitik", 0.5), ("tata", "tatas", 1), ("ki", "kik", 2)]
    train = table([word[:2] for word in words], weight=[word[2] for word in words])
    # With this sharpness, and no features, two different segments are not alike at all.
    settings = {"sharpness": 1e6, "indel": 1, "sensitivity": 2, "shape_sensitivity": 0.5}
    item = table("kata>katak")
    found = fitted("speaker", train, {}, vowels=0.5, rarity=1, **settings).explain(item).iloc[0]

    def similarities(wug, side, sensitivity):
        vowels = partial(re.sub, "[^ai]", "")
        distances = [
            distance(wug, w[side]) + 0.5 * distance(vowels(wug), vowels(w[side])) for w in words
        ]
        return np.exp(-np.array(distances) / sensitivity) * [1 / 3.5, 0.5 / 3.5, 1, 2 / 3.5]

    wide = similarities("kata", 0, 2)
    form, lemma = (similarities(*word, 0.5).sum() ** 0.5 for word in [("katak", 1), ("kata", 0)])
    # The forms' consonants are #ptk# (1.5), #tts# (1) and #kk# (2): 16 pairs in all.
    observed = {"#k": 2, "kt": 0, "tk": 1.5, "k#": 3.5}
    counts = {"#": 4.5, "k": 5.5, "t": 3.5}
    fit = {p: np.log((n + 1) / (counts[p[0]] * counts[p[1]] / 16 + 1)) for p, n in observed.items()}
    assert found.to_dict() == pytest.approx(
        {
            "constraints": fitted("maxent", train, {}).score(item)[0] ** 0.5,
            "analogy": (1 - wide[2] / wide.sum()) ** 0.5,
            "shape": form / (form + lemma),
            "phonotactics": expit(np.mean(list(fit.values())) + (fit["tk"] + fit["k#"]) / 2),
        },
        rel=1e-5,
    )


def test_the_score_is_the_weighted_sum_of_the_parts():
    model = fitted("speaker", LEXICON, constraints=1, analogy=2, shape=4, phonotactics=8)
    parts = model.explain(ITEMS)[PARTS].to_numpy()
    assert model.score(ITEMS) == pytest.approx(parts @ [1, 2, 4, 8])


@pytest.mark.parametrize("setting", ["rules", "smoothing", "competition", "tolerance"])
def test_a_setting_that_has_gone_says_what_to_do(setting):
    for config in (
        {"speaker": {setting: 1}},
        {"variants": {"v": {"model": "speaker", setting: 1}}},
    ):
        with pytest.raises(InputError, match=rf"{setting}`: .* now .*\. (Set|Remove) "):
            Study(config)


@pytest.mark.skipif(not TASK.exists(), reason="needs the task's data")
def test_speaker_beats_the_tasks_winner():
    study = load_study(WORKFLOW / "studies" / "sigmorphon2021.yaml", TASK)
    aic = {}
    for name in ("nld", "deu", "eng"):
        language = read_language(study.inputs[name])
        train, wugs = (
            language.rows[language.rows["dataset"] == d].assign(weight=1.0) for d in (TRAIN, DEV)
        )
        model = fitted("speaker", train, language.conventions.transcription.features)
        aic[name] = fit_beta(language.responses["value"] / 7, wugs["tap1"], model.score(wugs)).aic
    assert aic["eng"] < -103.1 and aic["deu"] < -127.6 and aic["nld"] < -58.5
    assert sum(aic.values()) <= -330

    lemma, cell = "s p l ɪ ŋ", wugs["cell"].iloc[0]
    forms = np.array(Changes(train).forms(lemma, cell, 20))
    scores = model.score(
        pd.DataFrame({"tap1": lemma, "tap2": forms, "cell": cell, "source": "lemma"})
    )
    assert {"s p l ɪ ŋ d", "s p l ʌ ŋ", "s p l a ŋ"} <= set(forms[np.argsort(-scores)[:5]])
