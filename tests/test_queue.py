"""The cluster profiles, against mock schedulers and the `local` one."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import ROOT, TINY_NETWORK, result_files, snakemake

PROFILE = ROOT / "profiles" / "cluster-generic"
SETTINGS = ["--config", "languages=[eng]", "models=[m2,m4]", f"m2={TINY_NETWORK}"]


class Queue:
    """queue.sh, with mock commands that leave their arguments in COMMAND.args."""

    def __init__(self, folder, scheduler):
        self.folder, self.scheduler = folder, scheduler
        self.env = os.environ | {
            "PATH": f"{folder}:{os.environ['PATH']}",
            "WUGFLOW_SCHEDULER": scheduler,
        }
        self.mock("qsub", "cat > queued; echo " + ("7" if scheduler == "sge" else "7.head"))
        self.mock("bsub", "cat > queued; echo 'Job <7> is submitted to queue <normal>.'")
        self.mock("qdel bkill", "")

    def mock(self, names, body):
        for name in names.split():
            (self.folder / name).write_text(f'#!/bin/sh\necho "$@" >> {name}.args\n{body}\n')
            (self.folder / name).chmod(0o755)

    def answers(self, text, code=0):
        self.mock("qstat bjobs", f"echo '{text}'; exit {code}")

    def arguments(self, *names):
        files = (self.folder / f"{name}.args" for name in names)
        return "".join(file.read_text() for file in files if file.exists())

    def call(self, *arguments):
        command = ["sh", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, text=True, capture_output=True
        )
        self.said = done.stderr
        return None if done.returncode else done.stdout.strip()

    def submit(self, body="", threads=2, resources='"gpu": 1'):
        script = self.folder / "job"
        properties = '{"params": {"gpu": 5}, "resources": {"mem_mb": 900, ' + resources + "}}"
        script.write_text(f"# properties = {properties}\n{body}\n")
        self.job = self.call(PROFILE / "queue.sh", "submit", self.run.pid, threads, 900, 65, script)
        return self.job

    def status(self):
        return self.call(PROFILE / "queue.sh", "status", self.job)

    def status_much_later(self):
        for file in self.folder.glob(".snakemake/queue/*/*"):
            os.utime(file, (0, 0))
        return self.status()


@pytest.fixture
def queue(tmp_path, scheduler):
    (folder := tmp_path / "it's é").mkdir()
    queue = Queue(folder, scheduler)
    # It stands for Snakemake.
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as queue.run:
        yield queue


def soon(condition, seconds=10):
    end = time.monotonic() + seconds
    while not condition() and time.monotonic() < end:
        time.sleep(0.05)
    return condition()


def sge(state, number=7):
    return f"job-ID prior name user state\n-----\n  {number} 0.5 wugflow eve {state} 01/02/2026"


def pbs(state, comment="Not Running"):
    return f"Job Id: 7.head\n    job_state = {state}\n    comment = {comment}"


@pytest.mark.parametrize(
    ("scheduler", "asked"),
    [
        ("pbs", "-l walltime=1:05:00 -l select=1:ncpus=2:mem=900mb:ngpus=1 -q short"),
        ("torque", "-l walltime=1:05:00 -l nodes=1:ppn=2:gpus=1,mem=900mb -q short"),
        ("sge", "-l h_rt=1:05:00,mem_free=900M,gpu=1 -pe smp 2 -q short"),
        ("lsf", "-n 2 -W 1:05 -M 900MB -R span[hosts=1] rusage[mem=900MB] -gpu num=1 -q short"),
    ],
)
def test_each_scheduler_is_asked_in_its_own_words(queue, asked):
    queue.env["WUGFLOW_SUBMIT_OPTIONS"] = "-q short"
    queue.submit()
    queue.submit(threads=1, resources='"gpu_model": "a100"')
    large, small = queue.arguments("qsub", "bsub").splitlines()
    assert large.endswith(asked)
    assert "gpu" not in small and "-pe" not in small


@pytest.mark.parametrize("scheduler", ["pbs", "sge", "lsf", "slurm"])
@pytest.mark.parametrize("code", [0, 1])
def test_a_refused_job_is_an_error(queue, code):
    queue.mock("qsub bsub", f"echo No such queue; exit {code}")
    assert queue.submit() is None


@pytest.mark.parametrize("scheduler", ["sge"])
@pytest.mark.parametrize(("code", "status"), [(0, "success"), (3, "failed")])
def test_a_job_has_the_users_path_and_leaves_its_exit_code(queue, code, status):
    queue.submit(f'echo "$PATH"; exit {code}')
    subprocess.run(["sh", queue.folder / "queued"], check=True)
    assert queue.status() == status
    log = Path(queue.job).with_name("log")
    assert (queue.folder / log).read_text().strip() == queue.env["PATH"]
    assert (str(log) in queue.said) == bool(code)
    queue.call(queue.job)
    assert not queue.arguments("qdel")


@pytest.mark.parametrize(
    ("scheduler", "answer"),
    [
        *(("pbs", pbs(state)) for state in "QRHE"),
        *(("sge", sge(state)) for state in ("qw", "hqw", "r", "Rr", "s")),
        *(("lsf", state) for state in ("PEND", "RUN", "SSUSP", "UNKWN")),
    ],
)
def test_a_live_job_is_waited_for(queue, answer):
    queue.submit()
    queue.answers(answer)
    assert (queue.status(), queue.said, queue.status_much_later()) == ("running", "", "running")


@pytest.mark.parametrize(
    ("scheduler", "answer", "code"),
    [
        ("pbs", "qstat: Unknown Job Id 7.head", 153),
        ("pbs", "qstat: 7.head Job has finished, use -x or -H to obtain historical job", 35),
        ("torque", pbs("C"), 0),
        ("torque", "qstat: Unknown Job Id Error 7.head", 153),
        ("sge", "", 0),
        ("sge", sge("r", 77), 0),
        ("lsf", "EXIT", 0),
        ("lsf", "Job <7> is not found", 255),
    ],
)
def test_a_job_that_ends_without_an_exit_code_fails_after_a_while(queue, answer, code):
    queue.submit()
    queue.answers(answer, code)
    assert [queue.status(), queue.status()] == ["running", "running"]
    assert queue.status_much_later() == "failed" and "out of time or memory" in queue.said


@pytest.mark.parametrize("scheduler", ["pbs", "torque", "sge", "lsf"])
def test_a_job_outlasts_a_queue_that_does_not_answer(queue):
    queue.submit()
    queue.answers("cannot connect to server", 1)
    assert queue.status() == "running" and "cannot connect to server" in queue.said
    assert (queue.status_much_later(), queue.said) == ("running", "")
    # The time without an answer does not count towards the wait for the exit code.
    queue.answers("Unknown Job Id EXIT")
    assert [queue.status(), queue.status_much_later()] == ["running", "failed"]


@pytest.mark.parametrize(
    ("scheduler", "answer", "reason"),
    [
        ("sge", sge("Eqw") + "\nerror reason 1: no home", "no home"),
        ("pbs", pbs("H", "job held, too many failed attempts to run"), "too many failed"),
    ],
)
def test_a_job_that_cannot_start_is_deleted_and_fails(queue, answer, reason):
    queue.submit()
    queue.answers(answer)
    assert queue.status() == "failed" and reason in queue.said
    assert queue.arguments("qdel").split() == [Path(queue.job).name]


@pytest.mark.parametrize(
    ("scheduler", "command", "job"),
    [("pbs", "qdel", "7.head"), ("torque", "qdel", "7.head"), ("lsf", "bkill", "7")],
)
def test_a_job_is_cancelled_once(queue, command, job):
    queue.submit()
    queue.call(queue.job)
    queue.call(queue.job)
    assert queue.arguments(command).split() == [job]


@pytest.mark.parametrize("scheduler", ["local"])
def test_a_job_does_not_outlive_a_killed_run(queue):
    queue.submit("sleep 60 & echo $! > child; wait")
    child = queue.folder / "child"
    assert soon(lambda: child.exists() and child.read_text()) and queue.status() == "running"
    queue.run.kill()
    queue.run.wait()
    assert soon(lambda: queue.call("-c", f"kill -0 {child.read_text()}") is None)


@pytest.mark.parametrize("scheduler", ["sge"])
def test_ctrl_c_cancels_the_jobs(queue):
    queue.answers(sge("r"))
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-d", queue.folder]
    command += ["--profile", PROFILE.relative_to(ROOT), *SETTINGS, "models=[m2]", "gpu=true"]
    options = {"env": queue.env, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    # Tests that run in the background inherit a deafness to Ctrl-C.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*command, "verbose=true"], cwd=ROOT, **options) as run:
        is_queued = soon(lambda: any(queue.folder.glob(".snakemake/queue/*/7")), 120)
        time.sleep(3)
        cancelled_early = queue.arguments("qdel")
        os.killpg(run.pid, signal.SIGINT)
        try:
            said = run.communicate(timeout=90)[1]
        finally:
            run.kill()
    assert "--cluster-cancel" not in said and "Traceback" not in said, said
    assert is_queued and not cancelled_early and ",gpu=1" in queue.arguments("qsub")
    assert soon(lambda: queue.arguments("qdel") == "7\n")


@pytest.mark.parametrize("scheduler", ["slurm"])
def test_a_gpu_model_alone_asks_slurm_for_one_gpu(queue):
    queue.mock("sbatch", "exit 1")
    queue.mock("sacct sacctmgr scontrol sinfo squeue", "")
    options = ["--profile", ROOT / "profiles" / "slurm", "--retries", "0"]
    options += ["--slurm-init-seconds-before-status-checks", "1"]
    options += ["--seconds-between-status-checks", "1", "--default-resources", "gpu_model=a100"]
    snakemake(queue.folder, *options, *SETTINGS, "models=[m2]", env=queue.env, fails=True)
    assert "--gpus=a100:1 " in queue.arguments("sbatch")


def test_queued_jobs_give_a_local_runs_results(tmp_path):
    snakemake(tmp_path, *SETTINGS, "results=here")
    options = ["--profile", PROFILE, "--seconds-between-status-checks", "1"]
    env = os.environ | {"WUGFLOW_SCHEDULER": "local"}
    snakemake(tmp_path, *options, *SETTINGS, "results=in queue", env=env)
    assert [file.read_text() for file in tmp_path.glob(".snakemake/queue/*/exit")] == ["0\n"]
    assert result_files(tmp_path / "in queue") == result_files(tmp_path / "here")
