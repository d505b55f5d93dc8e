import itertools
import json

import numpy as np
import pytest
import torch
from lexicons import LEARNER, NETWORKS, fitted, reloaded, stacked, stems, suffixed, table
from support import TINY_NETWORK, run

from wugflow.errors import InputError
from wugflow.learning.device import compute_device, using
from wugflow.learning.neural.vocabulary import END


def language(lemmas):
    """The lemmas differ in length, and a few forms are far longer than the rest."""
    lemmas = [lemma[: 3 + n % 3] for n, lemma in enumerate(lemmas)]
    past = [
        (s, s + ("edelemeno" if s[0] == "z" else "te" if s[-1] in "ptks" else "de")) for s in lemmas
    ]
    return stacked(table(past, "PST;V"), suffixed(lemmas, "s", "PRS;V"))


TRAIN, HELDOUT, WUGS = language(stems(200, 0)), language(stems(20, 1)), language(stems(5, 2))


@pytest.mark.parametrize("kind", ["m1", "m2"])
def test_a_score_is_the_joint_probability_step_by_step(kind):
    model = fitted(kind, TRAIN, checkpoints="last")
    network = model.network().eval()
    network.load_state_dict(*model.checkpoints.values())
    sources, targets = model.sequences(TRAIN)
    scores = model.score(TRAIN)
    for row in range(0, len(TRAIN), 7):
        source, target = (
            model.vocabulary.encode(side.iloc[[row]])[0] for side in (sources, targets)
        )
        cell = model.vocabulary.directions.index((TRAIN["cell"][row], "lemma"))
        tag = network.cell_features[cell] @ network.tag
        _, states = network.encoder.lstm(network.encoder.embedding(torch.tensor(source)) + tag)
        state, probability = tuple(s.reshape(1, -1) for s in states), 1.0
        for previous, symbol in itertools.pairwise([END, *target, END]):
            output, state = network.decoder(network.embedding(torch.tensor([previous])), state)
            probability *= network.output(output)[0].softmax(0)[symbol - 1].item()
        assert scores[row] == pytest.approx(probability, rel=1e-3, abs=0)


@pytest.mark.parametrize("kind", NETWORKS)
def test_seeded_and_stored(kind, tmp_path):
    model = fitted(kind, TRAIN)
    scores = model.score(WUGS)
    assert (fitted(kind, TRAIN).score(WUGS) == scores).all()
    assert (fitted(kind, TRAIN, seed=1).score(WUGS) != scores).all()
    assert (reloaded(model, tmp_path).score(WUGS) == scores).all()


def test_probabilities_are_averaged_over_checkpoints_and_seeds():
    single = [fitted("m2", TRAIN, seeds=2, checkpoints=[n]).score_by_seed(WUGS) for n in (1, 2)]
    both = fitted("m2", TRAIN, seeds=2, checkpoints=[1, 2]).score(WUGS)
    assert both == pytest.approx(np.mean(single, axis=(0, 1)))


@pytest.mark.parametrize(
    "cells", [["V;NOM(1;SG);ACC(3;PL)", "V;NOM(1;PL);ACC(3;SG)"], ["1.sg.2.pl", "2.sg.1.pl"]]
)
def test_cells_with_the_same_words_in_other_places_are_different_inputs(cells):
    suffixes = dict(zip(cells, "ao", strict=True))
    train = stacked(*(suffixed(stems(150, 0), end, cell) for cell, end in suffixes.items()))
    model = fitted("m2", train, **LEARNER)
    for cell, end in suffixes.items():
        assert model.score(suffixed(stems(10, 9), end, cell)).min() > 0.9


def test_the_best_checkpoint_is_that_of_dataset_b():
    model = fitted("m3", TRAIN, heldout=HELDOUT, epochs=5, learning_rate=0.2, checkpoints="best")
    assert list(model.checkpoints) == [(0, min(model.curve, key=lambda point: point[3])[1])]


@pytest.mark.parametrize("kind", ["m2", "m3"])
def test_without_dataset_b_held_out_rows_choose_the_epoch_and_then_all_are_learnt(kind):
    # The more a network learns of the rest, the worse it does on these.
    contrary = stacked(suffixed(stems(9, 1), "s", "PST;V"), suffixed(stems(9, 1), "zde", "PRS;V"))
    whole = stacked(TRAIN.assign(held_out=False), contrary.assign(held_out=True))
    settings = {"epochs": 6, "learning_rate": 0.1, "checkpoints": "best"}
    trial = fitted(kind, TRAIN, heldout=contrary, **settings)
    [(_, epoch)] = trial.checkpoints
    assert epoch < 6
    model = fitted(kind, whole, **settings)
    assert model.curve == trial.curve
    expected = fitted(kind, whole, **settings | {"epochs": epoch, "checkpoints": "last"})
    assert (model.score(WUGS) == expected.score(WUGS)).all()


def test_the_best_checkpoint_needs_some_held_out_rows():
    with pytest.raises(InputError, match="Raise `holdout`"):
        fitted("m2", TRAIN.assign(held_out=False), checkpoints="best")


def test_m3_counts_a_syncretic_form_as_a_positive_only():
    model = fitted("m3", TRAIN, tested=("PST;V",))
    entries = stacked(table("kat>kat kat>kats", "PRS;V"), table("kat>kat", "PST;V"))
    batches = model.training_examples(entries).batches(9, torch.device("cpu"))
    assert [batch.target.tolist() for batch in batches] == [[[2]], [[1]]]


def test_m3_has_nothing_to_say_about_a_lexicon_of_one_cell(tmp_path):
    model = reloaded(fitted("m3", TRAIN.query("cell == 'PST;V'")), tmp_path)
    assert (model.score(WUGS.query("cell == 'PST;V'")) == 1).all()


def test_learning_the_tested_cell_alone():
    model = fitted("m2", TRAIN, tested=("PST;V",), cells="tested")
    assert model.training_examples(TRAIN).count == (TRAIN["cell"] == "PST;V").sum()
    assert model.knows("PST;V") and not model.knows("PRS;V")
    with pytest.raises(InputError, match="has not learnt the cell PRS;V"):
        model.score(WUGS)


def test_a_gpu_that_is_listed_but_unusable_is_left_alone(monkeypatch):
    def start(*_):
        raise RuntimeError("The NVIDIA driver on your system is too old")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_rng_state", start)
    before = torch.get_rng_state()
    fitted("m3", TRAIN).score(WUGS)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
def test_a_model_trained_on_a_gpu_scores_alike_on_a_cpu(tmp_path, monkeypatch):
    model = fitted("m2", TRAIN)
    scores = model.score(WUGS)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert reloaded(model, tmp_path).score(WUGS) == pytest.approx(scores, rel=0.02)


def test_the_device_is_a_setting_and_is_recorded(tmp_path, monkeypatch):
    study = {"languages": ["eng"], "models": ["m3"], "m3": TINY_NETWORK}
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="torch can use no GPU"):
        run(tmp_path, device="cuda", **study)
    stages = json.loads((run(tmp_path, **study) / "run.json").read_text())["stages"]["eng"]
    assert stages["models"]["m3"]["device"] == stages["scores"]["m3"]["device"] == "cpu"
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    with using("cpu", {}), compute_device(1) as device:
        assert device.type == "cpu"
