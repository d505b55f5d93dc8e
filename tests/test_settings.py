import shutil

import pytest
from support import EXAMPLE, write

from wugflow.errors import InputError
from wugflow.settings.study import Study, load_study


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            ["seed: 1", "modls: [m4]"],
            "line 2: setting `modls`: no such setting. Did you mean 'models'",
        ),
        (["m2:", "  units: 8", "  epocs: 3"], "line 3: .*Did you mean 'epochs'"),
        (["m2:", "  epochs: many"], "line 2: .*valid integer"),
        (["m2:", "  checkpoints: [9]"], "beyond the last epoch"),
        (["models: [m2, mlg]"], "line 1: .*no model 'mlg'"),
        (["languages: [enq]"], "line 1: .*enq.train does not exist. Did you mean 'eng'"),
        (["variants:", "  small: {model: m2, unit: 3}"], "line 2: .*Did you mean 'units'"),
        (
            ["inputs:", "  eng:", "    lexicon:", "      file: x", "      colums: {}"],
            "line 5: .*'columns'",
        ),
        (["inputs:", "  eng:", "    settings:", "      m2: {epoch: 1}"], "line 4: .*'epochs'"),
        (["m2:", "  units: 8", "  units: 9"], "line 3: `units` is set twice"),
        (["systems:", "  s: {dev: x, languages: [enq]}"], "line 2: .*Did you mean 'eng'"),
        (["variants:", "  b: {model: m4, properties: [sex]}"], "line 2: .*list 'sex' under"),
        (["evaluation:", "  class_table: evaluation"], "line 2: .*a table has this name"),
        (["preset: author"], "line 1: .*Did you mean 'authors'"),
    ],
)
def test_a_faulty_setting_is_placed(tmp_path, lines, message):
    with pytest.raises(InputError, match=f"study.yaml.*{message}"):
        load_study(write(tmp_path / "study.yaml", *lines), EXAMPLE)


def test_values_of_a_table_are_taken_as_written(tmp_path):
    file = "{file: x, drop: {a: [010, 2.10, no], b: null}, recode: {key: {0: left, y: 1.0}}}"
    study = write(tmp_path / "study.yaml", f"inputs: {{eng: {{test: {file}}}}}", "models: null")
    test = load_study(study, EXAMPLE).inputs["eng"].test
    assert test.drop == {"a": ["010", "2.10", "no"], "b": ["null"]}
    assert test.recode == {"key": {"0": "left", "y": "1.0"}}


def test_layers():
    study = Study(
        {
            "preset": "authors",
            "m2": {"epochs": "3"},
            "variants": {"small": {"model": "m2", "units": 5}},
            "inputs": {"deu": {"settings": {"small": {"units": 6}}}},
        }
    )
    sizes = [
        study.model(*key).settings for key in [("eng", "m2"), ("eng", "small"), ("deu", "small")]
    ]
    assert [(s["units"], s["epochs"]) for s in sizes] == [(200, 3), (5, 3), (6, 3)]
    assert study.models[-1] == "small"


@pytest.mark.parametrize(
    "name", ["eng.judgments.dev", "eng.judgements.dev.txt", "ENG.judgements.dev "]
)
def test_a_misspelt_file_is_not_taken_for_an_absent_one(tmp_path, name):
    shutil.copy(EXAMPLE / "eng.train", tmp_path)
    shutil.copy(EXAMPLE / "eng.judgements.dev", tmp_path / name)
    with pytest.raises(InputError, match="looks meant to be eng.judgements.dev"):  # noqa: RUF043
        Study({"data": tmp_path})
