import itertools

import numpy as np
import pandas as pd
import pytest
import torch
from support import EXAMPLE, TINY_NETWORK, read

from wugflow.errors import InputError
from wugflow.learning.lexicon import lexicon_of
from wugflow.learning.neural.examples import END
from wugflow.learning.store import load_model, new_model, save_model
from wugflow.patterns.table import find_patterns
from wugflow.settings.base import defaults
from wugflow.settings.models import ModelSpec
from wugflow.settings.patterns import PatternSettings


@pytest.fixture(scope="module")
def table():
    rows = read(heldout=EXAMPLE / "eng.dev", wugs=EXAMPLE / "eng.judgements.dev").rows
    return find_patterns(rows, PatternSettings(**defaults()["patterns"]))[0]


def spec(kind, seed=0, **settings):
    return ModelSpec(kind=kind, settings=defaults()[kind] | TINY_NETWORK | settings, seed=seed)


def fitted(table, *arguments, **settings):
    model = new_model(chosen := spec(*arguments, **settings))
    model.fit(lexicon_of(table, {}), chosen.seed)
    return model


def wugs(table):
    return table.query("dataset == 'judgements.dev'")


@pytest.mark.parametrize("kind", ["m1", "m2"])
def test_a_score_is_the_joint_probability_step_by_step(table, kind):
    model = fitted(table, kind, checkpoints="last")
    network = model.network().eval()
    network.load_state_dict(*model.checkpoints.values())
    sources, targets = model.sequences(table)
    scores = model.score(table)
    for row in range(0, len(table), 37):
        source, target = (
            model.vocabulary.encode(side.iloc[[row]])[0] for side in (sources, targets)
        )
        tag = network.cell_features[model.vocabulary.cells.index(table["cell"][row])] @ network.tag
        _, states = network.encoder.lstm(network.encoder.embedding(torch.tensor(source)) + tag)
        state, probability = tuple(s.reshape(1, -1) for s in states), 1.0
        for previous, symbol in itertools.pairwise([END, *target, END]):
            output, state = network.decoder(network.embedding(torch.tensor([previous])), state)
            probability *= network.output(output)[0].softmax(0)[symbol - 1].item()
        assert scores[row] == pytest.approx(probability, rel=1e-3, abs=0)


@pytest.mark.parametrize("kind", ["m1", "m2", "m3"])
def test_seeded_and_stored(table, kind, tmp_path):
    model = fitted(table, kind)
    scores = model.score(wugs(table))
    assert (fitted(table[::-1], kind).score(wugs(table)) == scores).all()
    assert (fitted(table, kind, seed=1).score(wugs(table)) != scores).all()
    save_model(model, spec(kind), {}, tmp_path / "model")
    assert (load_model(tmp_path / "model").score(wugs(table)) == scores).all()


def test_probabilities_are_averaged_over_checkpoints_and_seeds(table):
    single = [
        fitted(table, "m2", seeds=2, checkpoints=[n]).score_by_seed(wugs(table)) for n in (1, 2)
    ]
    both = fitted(table, "m2", seeds=2, checkpoints=[1, 2]).score(wugs(table))
    assert both == pytest.approx(np.mean(single, axis=(0, 1)))


def test_the_best_checkpoint_is_that_of_dataset_b(table):
    model = fitted(table, "m3", epochs=5, learning_rate=0.2, checkpoints="best")
    assert list(model.checkpoints) == [(0, min(model.curve, key=lambda point: point[3])[1])]


def test_m3_counts_a_syncretic_form_as_a_positive_only(table):
    model = fitted(table, "m3")
    entries = pd.DataFrame(
        {"tap2": ["k ʌ t", "k ʌ t", "k ʌ t s"], "cell": ["NFIN", "PST;V", "NFIN"]}
    )
    batches = model.training_examples(entries).batches(9, torch.device("cpu"))
    assert [batch.target.tolist() for batch in batches] == [[[2]], [[1]]]


def test_m3_has_nothing_to_say_about_a_lexicon_of_one_cell(table):
    assert (fitted(table.query("cell == 'PST;V'"), "m3").score(wugs(table)) == 1).all()


def test_learning_the_tested_cell_alone(table):
    model = fitted(table, "m2", cells="tested")
    assert model.training_examples(table).count == (table["cell"] == "PST;V").sum()
    with pytest.raises(InputError, match="has not learnt the cell"):
        model.score(table)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
def test_a_model_trained_on_a_gpu_scores_alike_on_a_cpu(table, tmp_path, monkeypatch):
    model = fitted(table, "m2")
    scores = model.score(wugs(table))
    save_model(model, spec("m2"), {}, tmp_path / "model")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert load_model(tmp_path / "model").score(wugs(table)) == pytest.approx(scores, rel=0.02)
