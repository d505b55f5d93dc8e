"""The cluster-generic profile: with a local submit command, and against mock schedulers."""

import os
import subprocess

import pytest
from support import ROOT, TINY_NETWORK, result_files, snakemake

PROFILE = ROOT / "profiles" / "cluster-generic"


def queue(folder, scheduler, *arguments):
    env = os.environ | {"PATH": f"{folder}:{os.environ['PATH']}", "WUGFLOW_SCHEDULER": scheduler}
    command = ["sh", PROFILE / "queue.sh", *arguments]
    return subprocess.check_output(command, cwd=folder, env=env, text=True).strip()


def mock(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("scheduler", "submit", "reply", "asked"),
    [
        ("pbs", "qsub", "7.head", "walltime=1:05:00 -l select=1:ncpus=2:mem=900mb:ngpus=1"),
        ("sge", "qsub", "7", "-pe smp 2 -l h_rt=1:05:00,mem_free=900M,gpu=1"),
        ("lsf", "bsub", "Job <7> is submitted.", "-n 2 -W 1:05 -M 900MB"),
    ],
)
def test_schedulers(tmp_path, scheduler, submit, reply, asked):
    (folder := tmp_path / "it's é").mkdir()
    mock(folder / submit, f'echo "$@" > asked; cat > queued; echo "{reply}"')
    mock(folder / "job", "exit 3")
    for status in ("qstat", "bjobs"):
        mock(folder / status, "test -e queued && echo PEND")
    job = queue(folder, scheduler, "submit", "2", "900", "65", "1", folder / "job")
    assert job.startswith("7") and asked in (folder / "asked").read_text()
    assert queue(folder, scheduler, "status", job) == "running"

    # A job that vanishes has failed, once it has been gone for a while.
    script = (folder / "queued").rename(folder / "gone")
    assert queue(folder, scheduler, "status", job) == "running"
    os.utime(next(folder.glob(".snakemake/queue/*/missing")), (0, 0))
    assert queue(folder, scheduler, "status", job) == "failed"
    for code, status in ((3, "failed"), (0, "success")):
        mock(folder / "job", f"exit {code}")
        subprocess.run(["sh", script], check=True)
        assert queue(folder, scheduler, "status", job) == status


def test_queued_jobs_give_a_local_runs_results(tmp_path):
    settings = ["--config", "languages=[eng]", "models=[m2,m4]", f"m2={TINY_NETWORK}"]
    snakemake(tmp_path, *settings, "results=here")
    options = ["--profile", PROFILE, "--seconds-between-status-checks", "1"]
    env = os.environ | {"WUGFLOW_SCHEDULER": "local"}
    output = snakemake(tmp_path, *options, *settings, "results=in queue", env=env)
    assert output.count("Submitted ") == 1
    assert result_files(tmp_path / "in queue") == result_files(tmp_path / "here")
