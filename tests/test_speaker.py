"""`speaker`, and what it has in common with the other models that reason from real words."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lexicons import FEATURES, fitted, new, stems, table

from wugflow.data.language import read_language
from wugflow.evaluation.beta import fit_beta
from wugflow.learning.analogy.changes import Changes
from wugflow.models.speaker import PARTS
from wugflow.settings.base import WORKFLOW
from wugflow.settings.inputs import DEV, TRAIN
from wugflow.settings.study import load_study

TASK = Path(__file__).parents[2] / "shared" / "data" / "sigmorphon2021"
each_model = pytest.mark.parametrize("name", ["mgl", "gcm", "speaker"])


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


def test_a_near_miss_beats_a_remote_one_though_no_rule_derives_either():
    parts = fitted("speaker", LEXICON).explain(table([("lolin", "lolon"), ("lolin", "lolsk")]))
    assert (parts["rules"] == 0).all()
    assert (parts.loc[0, ["analogy", "shape"]] > parts.loc[1, ["analogy", "shape"]]).all()


def test_a_rival_that_nobody_listed_lowers_a_form():
    items = table([("lolin", "lolinde"), ("lolom", "lolomde")])
    kept = (
        fitted("speaker", LEXICON).explain(items)["rules"]
        / fitted("speaker", LEXICON, competition=0).explain(items)["rules"]
    )
    assert kept[0] < 0.85 < kept[1]


def test_the_score_is_the_weighted_sum_of_the_parts():
    model = fitted("speaker", LEXICON, analogy=1, rules=2, shape=4)
    assert model.score(ITEMS) == pytest.approx(model.explain(ITEMS)[PARTS].to_numpy() @ [1, 2, 4])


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
    assert sum(aic.values()) <= -320

    lemma, cell = "s p l ɪ ŋ", wugs["cell"].iloc[0]
    forms = np.array(Changes(train).forms(lemma, cell, 20))
    scores = model.score(
        pd.DataFrame({"tap1": lemma, "tap2": forms, "cell": cell, "source": "lemma"})
    )
    assert {"s p l ɪ ŋ d", "s p l ʌ ŋ", "s p l a ŋ"} <= set(forms[np.argsort(-scores)[:5]])
