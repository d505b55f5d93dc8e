import random
import shlex

import numpy as np
import pandas as pd
import pytest
from support import EXAMPLE, ROOT, python, read, read_tsv, write
from typer.testing import CliRunner

import wugflow
from wugflow.cli import app
from wugflow.errors import InputError
from wugflow.evaluation.arrays import standardise
from wugflow.launch import snakemake_command


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_help_imports_nothing_heavy():
    imported = python("-X", "importtime", "-m", "wugflow", "--help")
    assert "evaluate" in imported
    assert not {"pandas", "torch", "numpy", "snakemake"} & set(imported.split())


def test_errors_have_no_traceback(tmp_path):
    output = python("-m", "wugflow", "patterns", write(tmp_path / "x", "a|b|V", "c"), fails=True)
    assert output.startswith(f"Error: {tmp_path}/x, line 2")


@pytest.mark.parametrize("model", ["m2", "m4", "mgl", "speaker"])
def test_scoring_afterwards_repeats_the_run(example, model):
    found = command(
        "score",
        EXAMPLE / "deu.judgements.dev",
        "--results",
        example,
        "--language",
        "deu",
        "--model",
        model,
    )
    expected = read_tsv(example / "deu" / "scores" / f"{model}.dev.tsv", header=None)
    rows = [line.split("\t") for line in found.splitlines()]
    assert [row[:3] for row in rows] == expected[[0, 1, 2]].to_numpy().tolist()
    assert [float(row[3]) for row in rows] == pytest.approx(expected[3].tolist(), rel=1e-4)


def test_results_align_with_the_callers_rows(example):
    wugs = read_tsv(EXAMPLE / "eng.judgements.tst", names=["lemma", "form", "tag"]).sort_values(
        "form"
    )
    place = {"results": example, "language": "eng"}
    assert wugflow.score(wugs, model="m4", **place)["form"].equals(wugs["form"])
    assert wugflow.explain(wugs, models="m4", **place)["form"].equals(wugs["form"])


def test_spreadsheets_get_text_and_parquet_gets_it_as_it_is(tmp_path):
    lexicon = write(tmp_path / "x", "=1|=1d|V;PST", "@a|-ad|V;PST", "c++|c++d|V;PST")
    for name in ("p.tsv", "p.parquet"):
        command("patterns", lexicon, "-o", tmp_path / name)
    cells = read_tsv(tmp_path / "p.tsv").astype(str).to_numpy().ravel()
    assert "'+ d" in cells and not any(cell[0] in "=+-@" for cell in cells)
    table = pd.read_parquet(tmp_path / "p.parquet")
    assert table["lemma"].tolist() == ["=1", "@a", "c++"] and table["bap2"][2] == "+ d"


def test_inflect(example):
    forms = wugflow.inflect("splɪŋ", results=example, language="eng", tag="PST;V", top=5)
    assert {"s p l ɪ ŋ d", "s p l ʌ ŋ", "s p l æ ŋ"} <= set(forms["form"])
    assert forms["speaker"].is_monotonic_decreasing and {"m1", "m2", "mgl"} <= set(forms)
    other = wugflow.inflect("z ɒ p", results=example, language="eng", tag="V;PRS;3;SG")
    assert other["form"][0] == "z ɒ p s" and "m3" not in other
    german = wugflow.inflect(
        "aʊfplaːrən", results=example, language="deu", tag="V.PTCP;PST", models=["mgl"]
    )
    assert german["form"][0] == "aʊ f g ə p l aː r t"


def test_explain(example):
    wug = pd.DataFrame({"lemma": ["s p l ɪ ŋ"], "form": "s p l ʌ ŋ", "tag": "V;PST"})
    found = wugflow.explain(wug, results=example, language="eng", models=["mgl"]).iloc[0]
    assert (found["bap"], found["fap"]) == ("+ ɪ + / + ʌ +", "+ ɪ ŋ / + ʌ ŋ")
    assert 2 <= found["mgl_hits"] <= found["mgl_scope"] and "flɪŋ → flʌŋ" in found["mgl_support"]


def nonce_lemmas():
    onsets = ["b l", "k r", "s p l", "z", "θ r", "g l", "s n", "f", "s", "d r"]
    vowels, codas = (
        ["ɪ", "iː", "aɪ", "ɛ", "ɒ", "eɪ"],
        ["ŋ", "d", "t", "p", "k", "m", "z", "l", "n d"],
    )
    return pd.DataFrame({"lemma": [f"{o} {v} {c}" for o in onsets for v in vowels for c in codas]})


def test_a_design_is_a_balanced_wug_file_without_real_words(example, tmp_path):
    lemmas = write(tmp_path / "lemmas", *nonce_lemmas()["lemma"], "z ɪ ŋ")
    options = ["--results", example, "--language", "eng", "--tag", "V;PST", "--models", "mgl,gcm"]
    command("design", lemmas, *options, "-n", 30, "-o", tmp_path / "wugs")
    rows = read(heldout=EXAMPLE / "eng.dev", test=tmp_path / "wugs").rows
    wugs, real = (rows[(rows["dataset"] == "judgements.tst") == wanted] for wanted in (True, False))
    assert wugs["lemma"].value_counts().tolist() == [2] * 30
    assert not {*wugs["tap1"], *wugs["tap2"]} & {*real["tap1"], *real["tap2"]}


def test_a_design_tells_models_apart_better_than_a_random_set(example):
    def design(n):
        return wugflow.design(
            nonce_lemmas(), results=example, language="eng", tag="V;PST", models=["mgl", "gcm"], n=n
        )

    pool, chosen = design(None), design(10)
    assert chosen.drop_duplicates("lemma")["favours"].value_counts().tolist() == [5, 5]
    pool[["mgl", "gcm"]] = pool[["mgl", "gcm"]].apply(standardise)
    rng = np.random.default_rng(0)

    def right(lemmas):
        items = pool[pool["lemma"].isin(lemmas)]
        true, false = rng.permutation(["mgl", "gcm"])
        ratings = items[true] + rng.normal(0, 1.5, len(items))
        return ratings.corr(items[true]) > ratings.corr(items[false])

    lemmas, draw = list(pool["lemma"].unique()), random.Random(0)
    designed = np.mean([right(chosen["lemma"]) for _ in range(300)])
    assert designed > np.mean([right(draw.sample(lemmas, 20)) for _ in range(300)])


def test_a_model_of_an_older_lexicon_is_not_used(tmp_path):
    wugs = EXAMPLE / "eng.judgements.tst"
    wugflow.train(EXAMPLE / "eng.train", "m4", results=tmp_path, language="eng")
    assert wugflow.score(wugs, results=tmp_path, model="m4")["score"].max() > 10
    with pytest.raises(InputError, match="need token counts"):
        wugflow.train(EXAMPLE / "eng.dev", "gcm", results=tmp_path, language="eng", min_count=2)
    with pytest.raises(InputError, match="learnt from data that has changed"):
        wugflow.score(wugs, results=tmp_path, model="m4")


def test_two_known_forms_settle_what_one_cannot(tmp_path):
    stems = [c + v + d for c in "ptk" for v in "aio" for d in "lmn"]
    classes = {stem: random.Random(stem).choice(["ex", "uz"]) for stem in stems}
    rows = [
        (s, s + form, tag) for s, c in classes.items() for form, tag in ((c[0], "SG"), (c, "PL"))
    ]
    lexicon = pd.DataFrame(rows, columns=["lemma", "form", "tag"])
    wugflow.train(lexicon, "mgl", results=tmp_path, language="x", predict_from=["lemma", "SG"])
    for ending in ("ex", "uz"):
        forms = wugflow.inflect("pol", results=tmp_path, tag="PL", known={"SG": "pol" + ending[0]})
        assert forms["form"][0] == "pol" + ending


def test_run_merges_its_options_with_snakemakes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"more\.yaml does not exist"):
        snakemake_command(["more.yaml"], {})
    (tmp_path / "more.yaml").touch()
    (tmp_path / "sigmorphon2021").mkdir()
    given = ["--profile=slurm", "--configfile", "sigmorphon2021", "--config", "seed=1", "-n"]
    given += ["-Cgpu=true", "--configfile=more.yaml", "--config=holdout=0"]
    made = shlex.join(snakemake_command(given, {"data": tmp_path, "results": None}))
    assert (
        f"2021.yaml more.yaml --config seed=1 gpu=true holdout=0 data={tmp_path} --snakef" in made
    )
    assert made.endswith(f"--profile {ROOT}/profiles/slurm -n")


def test_run_beside_the_users_profile_and_a_folder_named_default(tmp_path):
    for folder in ("default", "profiles/default"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "profiles/default/config.yaml").write_text("quiet: all")
    target = tmp_path / "r" / "eng" / "scores" / "m4.dev.tsv"
    said = python("-m", "wugflow", "run", target, "--results", "r", cwd=tmp_path)
    assert target.exists() and "jobs done" not in said
    assert "--force-use-threads" in snakemake_command([], {})


def test_init_writes_a_study_that_checks_and_overwrites_nothing(tmp_path, monkeypatch):
    command("init", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert "912 lexicon rows" in command("check", "study.yaml")
    with pytest.raises(InputError, match="exists already"):
        command("init", tmp_path)
