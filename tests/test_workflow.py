import contextlib
import functools
import http.server
import os
import pty
import shutil
import subprocess
import sys
import threading
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import yaml
from filelock import FileLock
from support import EXAMPLE, ROOT, SHARED, needs_shared, python, read_tsv, snakemake, write

import wugflow
from wugflow.data.files import blob_id
from wugflow.settings.models import DEFAULT_MODELS


def test_the_example_scores_every_wug_with_every_model(example):
    for language in ("eng", "deu"):
        for dataset in ("dev", "tst"):
            wugs = read_tsv(EXAMPLE / f"{language}.judgements.{dataset}", header=None)
            for model in DEFAULT_MODELS:
                scores = read_tsv(
                    example / language / "scores" / f"{model}.{dataset}.tsv", header=None
                )
                assert scores[[0, 1, 2]].equals(wugs[[0, 1, 2]])
                assert np.isfinite(scores[3]).all() and scores[3].nunique() > 1


def test_the_examples_tables_agree_with_its_score_files(example, example_run):
    evaluation = read_tsv(example / "evaluation.tsv").set_index(["language", "model"])
    assert len(evaluation) == 2 * len(DEFAULT_MODELS)
    assert evaluation["note"].str.contains("simulated ratings").all()
    files = {model: example / "deu" / "scores" / f"{model}.dev.tsv" for model in DEFAULT_MODELS}
    again = wugflow.evaluate(EXAMPLE / "deu.judgements.dev", files)
    assert again["aic"].to_numpy() == pytest.approx(evaluation.loc["deu", "aic"].to_numpy())
    pair = (
        read_tsv(example / "differences.tsv").query("language == 'all' and model == 'm3'").iloc[0]
    )
    fits = read_tsv(example / "regressions.tsv").query("family == 'beta'")
    evaluation["slope"] = fits.set_index(["language", "model"])["slope"]
    summed = evaluation["aic"].groupby("model").sum()
    earned = evaluation["delta_aic"].mask(evaluation["slope"] < 0, 2).groupby("model").sum()
    assert pair["aic_difference"] == pytest.approx(earned["m3"] - earned[pair["versus"]])
    assert pair["aic_low"] < pair["aic_difference"] < pair["aic_high"]
    terminal = (example_run / "terminal").read_text()
    assert f"{summed['m4']:.1f}" in terminal and "report.html" in terminal


def test_the_examples_models_learn(example):
    english = read_tsv(example / "evaluation.tsv").query("language == 'eng'").set_index("model")
    assert (english.loc[["m2", "mgl", "speaker"], "accuracy"] > english.at["m4", "accuracy"]).all()
    for model in ("m1", "m2", "m3"):
        losses = read_tsv(example / "eng" / "models" / model / "training.tsv")["heldout_loss"]
        assert losses.iloc[-1] < 0.9 * losses.iloc[0]


def test_m4_counts_training_entries_within_the_tag(example):
    table = pd.read_parquet(example / "deu" / "patterns.parquet")
    keys = list(zip(table["bap1"], table["bap2"], table["tag"], strict=True))
    counts = Counter(keys[i] for i in table.query("dataset == 'train'").index)
    expected = [counts[keys[i]] for i in table.query("dataset == 'judgements.dev'").index]
    assert read_tsv(example / "deu" / "scores" / "m4.dev.tsv", header=None)[3].tolist() == expected


def test_faults_stop_the_run_with_a_message(tmp_path):
    data = shutil.copytree(EXAMPLE, tmp_path / "data")
    assert "Did you mean 'models'" in snakemake(tmp_path, "--config", "modls=[m4]", fails=True)
    write(data / "eng.dev", "a|a d|V;PST", "b|b d")
    output = snakemake(tmp_path, "--config", "data=data", fails=True)
    assert "data/eng.dev, line 2: the tag is missing" in "".join(output.splitlines()[-8:])
    assert not list(tmp_path.glob("results/data/*/models/*"))
    (data / "eng.train").unlink()
    assert "eng.train does not exist" in snakemake(tmp_path, "--config", "data=data", fails=True)


def test_two_runs_cannot_share_results(tmp_path):
    with FileLock(tmp_path / "results" / "example" / ".lock"):
        assert "Another run is writing" in snakemake(tmp_path, fails=True)


def test_a_lexicon_alone_as_a_module(tmp_path):
    shutil.copy(EXAMPLE / "eng.train", tmp_path)
    (tmp_path / "Snakefile").write_text(
        f"module wugs:\n    snakefile: {str(ROOT / 'Snakefile')!r}\n"
        "    config: {'data': '.', 'results': 'out', 'models': ['m4'],"
        " 'evaluation': {'class_table': 'by_class'}}\n"
        "use rule * from wugs as wugs_*\n"
    )
    python("-m", "snakemake", "--cores", "2", cwd=tmp_path)
    assert "No responses were given" in (tmp_path / "out" / "report.html").read_text()
    assert set(pd.read_parquet(tmp_path / "out" / "eng" / "patterns.parquet")["dataset"]) == {
        "train",
        "dev",
    }


@pytest.fixture
def server(tmp_path):
    served = shutil.copytree(EXAMPLE, tmp_path / "served")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as http_server:
        threading.Thread(target=http_server.serve_forever).start()
        yield served, f"http://127.0.0.1:{http_server.server_port}"
        http_server.shutdown()


def test_downloads_are_verified(tmp_path, server):
    served, url = server
    files = {name: blob_id(EXAMPLE / name) for name in ("eng.train", "eng.judgements.dev")}
    study = {"download": {"url": url, "files": files}, "models": ["m4"], "results": "out"}
    (tmp_path / "study.yaml").write_text(yaml.dump(study))
    with (served / "eng.train").open("a") as file:
        file.write("z ɪ p\tz ɪ p t\tV;PST\n")
    output = snakemake(tmp_path, "--configfile", "study.yaml", fails=True)
    assert (
        "not that of the official file" in output
        and f"as {tmp_path}/out/downloads/eng.train" in output
    )
    assert not (tmp_path / "out" / "downloads" / "eng.train").exists()

    snakemake(tmp_path, "--configfile", "study.yaml", "--config", "data=served")
    assert "not the official eng.train" in read_tsv(tmp_path / "out" / "evaluation.tsv")["note"][0]
    shutil.copy(EXAMPLE / "eng.train", served)
    snakemake(tmp_path, "--configfile", "study.yaml")
    assert read_tsv(tmp_path / "out" / "evaluation.tsv")["note"].isna().all()
    assert "Nothing to be done" in snakemake(tmp_path, "--configfile", "study.yaml")


@needs_shared
def test_table_3(tmp_path):
    data = SHARED / "data" / "albright_hayes2003"
    study = ROOT / "studies" / "albright_hayes2003.yaml"
    snakemake(
        tmp_path, "--configfile", study, "--config", f"data={data}", "models=[m2]", "results=r"
    )
    table = read_tsv(tmp_path / "r" / "table3.tsv").set_index("model")
    assert list(table) == [
        f"{m}_{c}" for m in ("ratings", "production") for c in ("regular", "irregular")
    ]
    assert list(table.loc["published_mgl"]) == pytest.approx([0.744, 0.571, 0.693, 0.333], abs=6e-4)
    assert list(table.loc["published_gcm"]) == pytest.approx([0.447, 0.488, 0.474, 0.517], abs=6e-4)
    # The seed-to-seed spread, which other processors' rounding can also bring out, is about 0.03.
    assert (table.loc["m2"] > np.array([0.583, 0.595, 0.611, 0.560]) - 0.03).all()


def test_the_example_says_little_and_ends_with_the_verdict(example_run):
    lines = (example_run / "terminal").read_text().splitlines()
    assert len(lines) <= 80 and max(map(len, lines)) <= 120
    assert sum("jobs done" in line for line in lines) > 10 and "fits best" in " ".join(lines[-50:])
    assert "jobid" in next(example_run.glob(".snakemake/log/*")).read_text()


def test_a_terminal_gets_one_live_display_and_a_killed_job_a_remedy(tmp_path):
    code = ["import os, time, wugflow", "class Dies(wugflow.Model):", "    score = None"]
    write(tmp_path / "own.py", *code, "    def fit(*_): time.sleep(1); os.kill(os.getpid(), 9)")
    settings = ["--config", "languages=[eng]", "models=[d]", "variants={d: {model: 'own.py:Dies'}}"]
    command = [sys.executable, "-m", "wugflow", "run", *settings]
    screen, terminal = pty.openpty()
    env = os.environ | {"TERM": "xterm"}
    shown = b""
    with subprocess.Popen(command, cwd=tmp_path, stdout=terminal, stderr=terminal, env=env) as run:
        os.close(terminal)
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    assert run.returncode and b"\x1b[2K" in shown and b"jobs done" in shown
    assert b"eng, d" in shown and b"eng/score.d ended without a message" in shown.splitlines()[-1]


def test_as_a_module_from_an_address_and_with_a_lock(tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=ROOT)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as served:
        threading.Thread(target=served.serve_forever, daemon=True).start()
        write(
            tmp_path / "Snakefile",
            "module wugs:",
            f"    snakefile: 'http://127.0.0.1:{served.server_port}/workflow/Snakefile'",
            "    config: {'results': 'out', 'models': ['m4'], 'languages': ['eng']}",
            "use rule * from wugs",
        )
        command = ["-m", "snakemake", "--cores", "2", "--force-use-threads"]
        with FileLock(tmp_path / "out" / ".lock"):
            assert "Another run is writing" in python(*command, cwd=tmp_path, fails=True)
        assert "jobid" in python(*command, cwd=tmp_path)
        served.shutdown()
    assert (tmp_path / "out" / "report.html").exists()
