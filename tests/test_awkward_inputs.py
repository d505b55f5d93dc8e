"""Public folders that each differ from a clean one in one way."""

import numpy as np
import pandas as pd
import pytest
import support
from support import SHARED, TINY_NETWORK, needs_shared, read_tsv

import wugflow
from wugflow.errors import InputError

pytestmark = needs_shared


@pytest.fixture
def run(built):
    def stages(name, results):
        tiny = dict.fromkeys(["m1", "m2", "m3"], TINY_NETWORK)
        support.run(results, data=SHARED / "inputs" / name, **tiny)

    return lambda name: built(f"awkward_{name}", lambda results: stages(name, results))


def scores(results):
    return pd.concat(read_tsv(f, header=None) for f in sorted(results.glob("eng/scores/*.tsv")))


@pytest.mark.parametrize("name", ["repeated_rows", "script_g", "tag_order"])
def test_the_scores_of_the_clean_folder(run, name):
    found = scores(run(name))
    assert found[3].tolist() == scores(run("clean"))[3].tolist()
    assert found[0].str.contains("ɡ").any() == (name == "script_g")


@pytest.mark.parametrize(
    ("name", "audited"),
    [
        ("unseen_segment", "ʒ read as dʒ"),
        ("long_wug", ""),
        ("wug_in_lexicon", "wugs that are real words"),
        ("ratings_at_the_ends", "ratings at an end of the scale"),
    ],
)
def test_finite_results(run, name, audited):
    results = run(name)
    assert np.isfinite(scores(results)[3]).all()
    assert np.isfinite(read_tsv(results / "evaluation.tsv")["aic"]).all()
    assert audited in (results / "eng" / "audit.tsv").read_text()


def test_odd_words(run):
    table = pd.read_parquet(run("odd_words") / "eng" / "patterns.parquet").query(
        "dataset == 'train'"
    )
    assert table["lemma"].tail(4).tolist() == ["k . (", '" n ʌ l', "nan", "NA"]


def test_constant_scores(run):
    m4 = read_tsv(run("constant_scores") / "evaluation.tsv").set_index("model").loc["m4"]
    assert m4["aic"] == m4["aic_intercept"] and "intercept only" in m4["note"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("unknown_tag", "tst, line 1: .*'V;PAST'.*'V;PST'"),
        ("rating_off_scale", "dev, line 3: .*0 to 7"),
    ],
)
def test_errors(name, message):
    with pytest.raises(InputError, match=message):
        wugflow.check(SHARED / "inputs" / name)
