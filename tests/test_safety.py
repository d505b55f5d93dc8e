"""No file of the user's is lost, and no result claims to come from bytes that it did not read."""

import shutil

import pytest
from support import EXAMPLE, ROOT, python, result_files, snakemake, write

import wugflow
from wugflow.errors import InputError
from wugflow.reruns.code import code_hash
from wugflow.reruns.receipts import is_current
from wugflow.settings.study import Study
from wugflow.stages import read
from wugflow.stages.job import run_step
from wugflow.stages.plan import Plan

SMALL = ["--config", "languages=[eng]", "models=[m4]"]


def test_a_first_run_names_the_files_in_its_way_and_leaves_the_others(tmp_path):
    (tmp_path / "out" / "figures").mkdir(parents=True)
    names = ["summary.txt", "report.html", "figures/eng.judgements.dev.rating.m4.svg"]
    for name in [*names, "figures/thesis.pdf"]:
        write(tmp_path / "out" / name, "mine")
    before = result_files(tmp_path / "out")
    for _ in range(2):
        output = snakemake(tmp_path, *SMALL, "results=out", fails=True)
        assert all(f"out/{name}" in output for name in names) and "thesis" not in output
    assert result_files(tmp_path / "out") == before
    for name in names:
        (tmp_path / "out" / name).unlink()
    snakemake(tmp_path, *SMALL, "results=out")
    assert (tmp_path / "out" / "figures" / "thesis.pdf").read_text() == "mine\n"


def test_an_input_is_no_output_even_after_an_earlier_run(tmp_path):
    shutil.copy(EXAMPLE / "eng.train", tmp_path)
    shutil.copy(EXAMPLE / "eng.judgements.dev", tmp_path / "evaluation.tsv")
    (tmp_path / ".wugflow").mkdir()
    write(tmp_path / "s.yaml", "results: .", "inputs: {eng: {responses: {r: evaluation.tsv}}}")
    assert "evaluation.tsv is an input" in snakemake(tmp_path, "--configfile", "s.yaml", fails=True)


@pytest.mark.parametrize(
    "line",
    [
        "score wugs.tsv --results res --model m4 -o ./wugs.tsv",
        "score wugs.tsv --results res --model m4 -o res/eng/models/m4/counts.parquet",
        "patterns wugs.tsv -o link.tsv",
        "evaluate wugs.tsv scores.tsv -o scores.tsv",
        "evaluate w*.tsv scores.tsv -o wugs.tsv",
        "design wugs.tsv --results res --models m4,m4 -n 1 -o wugs.tsv",
        "inflect zɪp --results res -o res/eng/patterns.parquet",
        "check s.yaml -o wugs.tsv",
    ],
)
def test_no_command_writes_over_its_input(tmp_path, line):
    for name in ("wugs.tsv", "scores.tsv"):
        shutil.copy(EXAMPLE / "eng.judgements.dev", tmp_path / name)
    (tmp_path / "link.tsv").symlink_to("wugs.tsv")
    write(tmp_path / "s.yaml", "inputs: {x: {lexicon: wugs.tsv}}")
    shutil.copytree(ROOT / "tests" / "stored" / "format1", tmp_path / "res")
    before = result_files(tmp_path)
    assert "is an input" in python("-m", "wugflow", *line.split(), cwd=tmp_path, fails=True)
    assert result_files(tmp_path) == before


def test_scores_do_not_replace_the_lexicon_that_they_come_from(tmp_path):
    lexicon = shutil.copy(EXAMPLE / "eng.train", tmp_path)
    wugflow.train(lexicon, "m4", results=tmp_path / "res", language="x")
    line = ["score", EXAMPLE / "eng.judgements.tst", "--results", "res", "--model", "m4"]
    assert "is an input" in python("-m", "wugflow", *line, "-o", lexicon, cwd=tmp_path, fails=True)


def test_training_from_python_is_as_careful(tmp_path):
    (tmp_path / "x").mkdir()
    mine = write(tmp_path / "x" / "patterns.parquet", "mine")
    with pytest.raises(InputError, match="No earlier run wrote"):
        wugflow.train(EXAMPLE / "eng.train", "m4", results=tmp_path, language="x")
    assert mine.read_text() == "mine\n"


@pytest.mark.parametrize("moment", ["before the step", "within the step"])
def test_an_edit_during_a_run_that_is_then_undone(tmp_path, monkeypatch, moment):
    lexicon = write(tmp_path / "x.train", "a|ab|V", "c|cb|V")
    step = Plan(Study({"data": tmp_path})).steps[0]
    results, original = tmp_path / "results", read.read_language

    def edit():
        write(lexicon, "a|ab|V", "c|cb|V", "d|db|V")

    if moment == "before the step":
        edit()
    else:
        monkeypatch.setattr(read, "read_language", lambda *given: edit() or original(*given))
    run_step(results, step)
    write(lexicon, "a|ab|V", "c|cb|V")
    saw_the_edit = '"entries": 3' in (results / "x" / "data" / "language.json").read_text()
    assert saw_the_edit == (moment == "before the step")
    assert is_current(results, step, step.request(results)) != saw_the_edit


@pytest.mark.parametrize("again", [["--config", "seed=1"], ["-Cseed=1"], ["--config=seed=1"]])
def test_settings_given_twice_are_refused(tmp_path, again):
    assert "--config is given twice" in snakemake(tmp_path, *SMALL, *again, fails=True)


@pytest.mark.parametrize(
    "line",
    [
        "import pack.sub.b",
        "import os, pack.sub.b as c",
        "from pack.sub import b",
        "from .sub import (\n    b,\n)",
        "def f():\n    try:\n        pass\n    except OSError:\n        from .sub.b import x",
        "from . import sub",
    ],
)
def test_the_code_hash_follows_every_form_of_import(tmp_path, line):
    hashes = []
    for version, (used, unused) in enumerate(["11", "12", "21"]):
        (sub := tmp_path / str(version) / "pack" / "sub").mkdir(parents=True)
        write(sub.parent / "a.py", line)
        write(sub / "__init__.py", "from . import b" if line.endswith("import sub") else "")
        write(sub / "b.py", f"x = {used}")
        write(sub / "other.py", f"x = {unused}")
        main = write(tmp_path / str(version) / "main.py", "import pack.a")
        hashes.append(code_hash("wugflow.errors", str(main)))
    assert hashes[0] == hashes[1] != hashes[2]
