"""Models that version 0.1.0 stored, for a simulated language with brackets, dots and a known form.

`tests/test_stored.py` has whole results folders.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from lexicons import fitted, table

from wugflow.learning.migration import upgraded, with_sources
from wugflow.learning.store import load_model

STORED = Path(__file__).parent / "stored" / "format1_known_forms"
SOURCES = {"PL.PST.V": "V;PST;PL"}


@pytest.mark.parametrize("kind", ["m1", "m2", "m3", "m4", "mgl", "gcm"])
def test_a_model_of_format_1_scores_as_it_did(kind):
    before = {file: file.read_bytes() for file in (STORED / kind).iterdir()}
    model = load_model(STORED / kind, SOURCES)
    items = pd.read_table(STORED / "scores.tsv")
    assert list(model.score(items)) == pytest.approx(list(items[kind]), rel=1e-4, abs=0)
    assert before == {file: file.read_bytes() for file in (STORED / kind).iterdir()}


def test_its_speaker_is_todays_from_the_stored_lexicon_and_the_settings_that_remain(tmp_path):
    folder = shutil.copytree(STORED / "speaker", tmp_path / "speaker")
    record = json.loads((folder / "model.json").read_text())
    record["model"]["settings"] |= {"rarity": 0.9, "sensitivity": 5, "rules": 1}
    (folder / "model.json").write_text(json.dumps(record))
    train = with_sources(pd.read_parquet(folder / "lexicon.parquet"), SOURCES).assign(weight=1.0)
    features = json.loads((folder / "features.json").read_text())["features"]
    items = pd.read_table(STORED / "scores.tsv")
    expected = fitted("speaker", train, features, rarity=0.9).score(items)
    assert list(load_model(folder, SOURCES).score(items)) == list(expected)
    assert list(load_model(STORED / "speaker", SOURCES).score(items)) != list(expected)


def test_a_model_of_todays_format_is_left_as_it_is(tmp_path):
    fitted("m4", table("pat>pats", source="V;PST")).save(tmp_path)
    (tmp_path / "model.json").write_text('{"format": 2}')
    with upgraded(tmp_path, {}) as folder:
        assert folder == tmp_path
