"""What users stored opens in every later release."""

import json
import shutil

import pandas as pd
import pytest
from support import ROOT, read_tsv, result_files, snakemake

import wugflow
from wugflow.errors import InputError
from wugflow.settings.models import DEFAULT_MODELS
from wugflow.storage import FORMAT, atomic

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize("model", DEFAULT_MODELS)
@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_stored_models_score_as_they_did(version, model):
    results = STORED / f"format{version}"
    expected = read_tsv(results / "scores.tsv")
    found = wugflow.score(expected, results=results, model=model)["score"]
    assert found.tolist() == pytest.approx(expected[model].tolist(), rel=1e-3, abs=0)


def test_a_folder_of_format_1_inflects_explains_and_takes_a_new_run(tmp_path):
    results = shutil.copytree(STORED / "format1", tmp_path / "results")
    before = result_files(results)
    forms = wugflow.inflect("s p l ɪ ŋ", results=results, tag="V;PST")
    reasons = wugflow.explain(forms, results=results)
    assert forms["mgl"].max() > 0.5 and reasons["mgl"].equals(forms["mgl"])
    assert result_files(results) == before

    snakemake(tmp_path, "--config", "results=results", "languages=[eng]", "models=[m4,mgl]")
    after = result_files(results)
    assert all(old in (after.get(n), after.get(f"set_aside/{n}")) for n, old in before.items())
    assert json.loads(after["eng/models/mgl/model.json"])["format"] == FORMAT


def test_a_later_format_is_refused(tmp_path):
    results = shutil.copytree(STORED / "format1", tmp_path / "results")
    file = results / "eng" / "models" / "m4" / "model.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format": FORMAT + 1}))
    with pytest.raises(InputError, match="Upgrade wugflow"):
        wugflow.score(pd.read_table(results / "scores.tsv"), results=results, model="m4")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "table").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
