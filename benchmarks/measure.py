"""Timing things, each in a process of its own so that its peak memory is its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "benchmarks" / "work"
RELEASE = "41ea2dd"
LANGUAGES = ("eng", "deu", "nld")
_ENVIRONMENT = {
    "PYTHONPATH": str(ROOT / "benchmarks"),
    "OMP_NUM_THREADS": "1",
    # pip compiles the alternatives once, and a checkout should be compiled only once too.
    "PYTHONDONTWRITEBYTECODE": "",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest single process."""
    value: Any = None

    def __str__(self) -> str:
        digits = 0 if self.seconds >= 20 else 1 if self.seconds >= 2 else 2
        shown = (
            f"{self.seconds:.{digits}f} s"
            if self.seconds >= 0.1
            else f"{self.seconds * 1e3:.1f} ms"
        )
        return f"{shown}, {self.megabytes:,.0f} MB"


def command(*words: object, cores: int = 1) -> Cost:
    """Wall time on `cores` cores. A last line of JSON may give a `value`, and finer `seconds`."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, words)),
            cwd=WORK,
            stdout=out,
            stderr=errors,
            env=os.environ | _ENVIRONMENT,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        if status:
            raise RuntimeError(f"{words} failed:\n{errors.read()[-3000:]}")
        last = "".join(out.readlines()[-1:])
    told = json.loads(last) if last.startswith("{") else {}
    return Cost(told.get("seconds", seconds), usage.ru_maxrss / 1024, told.get("value"))


def call(function: str, *arguments: object) -> Cost:
    """A function of `jobs.py`, which may return the JSON for `command`."""
    result = f"jobs.{function}(*{list(map(str, arguments))})"
    code = f"import jobs, json; print(json.dumps({result} or {{}}))"
    return command(sys.executable, "-c", code)


def wugflow(*arguments: object, cores: int = 1) -> Cost:
    return command(sys.executable, "-m", "wugflow", *arguments, cores=cores)


def paper(data: Path, results: str, *options: str) -> Cost:
    """Run the paper's study on two cores."""
    study = ["--configfile", "sigmorphon2021", "--data", data, "--results", results]
    return wugflow("run", *study, "--cores", 8, *options, cores=2)


def released(*arguments: object, cores: int = 1) -> Cost:
    """Runs version 0.1.0, which gets an environment of its own on first use."""
    home = WORK / "released"
    python = home / "env" / "bin" / "python"
    if not (home / "ready").exists():
        subprocess.run(["git", "clone", "--quiet", ROOT, home], check=True)
        subprocess.run(["git", "-C", home, "checkout", "--quiet", RELEASE], check=True)
        subprocess.run([sys.executable, "-m", "venv", home / "env"], check=True)
        pins = ["--constraint", home / "requirements.txt"]
        subprocess.run([python, "-m", "pip", "install", "--quiet", *pins, home], check=True)
        (home / "ready").touch()
    return command(python, "-m", "wugflow", *arguments, cores=cores)


def collection(data: Path, results: str, *options: object) -> Cost:
    study = ["--data", data / "collection" / "raw", "--results", results, "-c8"]
    return wugflow("run", "--configfile", "collection", *options, *study, cores=2)


def yoyodyne(*arguments: object) -> Cost:
    """Runs yoyodyne, which gets an environment of its own on first use."""
    python = WORK / "yoyodyne" / "bin" / "python"
    if not (ready := WORK / "yoyodyne" / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", ready.parent], check=True)
        pip = [python, "-m", "pip", "install", "--quiet"]
        needs = [
            "lightning<3",
            "jsonargparse[signatures]<5",
            "maxwell",
            "omegaconf",
            "rich",
            "wandb",
        ]
        subprocess.run(
            [*pip, "--constraint", ROOT / "requirements.txt", "torch", *needs], check=True
        )
        # Its torchvision and torchaudio go unused, and would bring another torch.
        subprocess.run([*pip, "--no-deps", "yoyodyne==0.5.27"], check=True)
        ready.touch()
    return command(python, ROOT / "benchmarks" / "with_yoyodyne.py", *arguments)
