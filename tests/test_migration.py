"""Models that version 0.1.0 stored, for a simulated language with brackets, dots and a known form.

`tests/test_stored.py` has whole results folders.
"""

import json
from pathlib import Path

import pandas as pd
import pytest
from lexicons import fitted, new, table

from wugflow.learning.migration import upgraded

STORED = Path(__file__).parent / "stored" / "format1_known_forms"


@pytest.mark.parametrize("kind", ["m1", "m2", "m3", "m4", "mgl", "gcm", "speaker"])
def test_a_model_of_format_1_scores_as_it_did(kind):
    before = {file: file.read_bytes() for file in (STORED / kind).iterdir()}
    model = new(kind, **json.loads(before[STORED / kind / "model.json"])["model"]["settings"])
    with upgraded(STORED / kind, {"PL.PST.V": "V;PST;PL"}) as folder:
        model.load(folder)
    items = pd.read_table(STORED / "scores.tsv")
    assert list(model.score(items)) == pytest.approx(list(items[kind]), rel=1e-4, abs=0)
    assert before == {file: file.read_bytes() for file in (STORED / kind).iterdir()}


def test_a_model_of_todays_format_is_left_as_it_is(tmp_path):
    fitted("m4", table("pat>pats", source="V;PST")).save(tmp_path)
    (tmp_path / "model.json").write_text('{"format": 2}')
    with upgraded(tmp_path, {}) as folder:
        assert folder == tmp_path
