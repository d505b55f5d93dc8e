"""What the tests share: places, small made-up data, and running the workflow."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from wugflow.data.language import read_language
from wugflow.settings.inputs import Inputs
from wugflow.settings.study import Study
from wugflow.settings.validation import validate
from wugflow.stages.job import run_step
from wugflow.stages.plan import Plan

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE = ROOT / "studies" / "example"
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no folder of public data")

TINY_NETWORK = {"units": 8, "embedding": 8, "epochs": 2, "seeds": 1, "min_batches": 4}


def read(lexicon=EXAMPLE / "eng.train", **inputs):
    return read_language(validate(Inputs, {"lexicon": lexicon, "holdout": 0} | inputs))


def findings(language):
    return {finding.topic: finding for finding in language.audit}


def values(language, column="value"):
    """What was measured, by form."""
    forms = language.responses["item"].map(language.items.set_index("id")["form"])
    return dict(zip(forms, language.responses[column], strict=True))


def run(results, **config):
    """A study's steps in this process, which is quicker than Snakemake."""
    plan = Plan(Study({"results": results, **config}))
    for step in plan.steps:
        run_step(Path(results), step)
    return Path(results)


def write(path, *lines):
    """Bars stand for tabs."""
    path.write_text("".join(line.replace("|", "\t") + "\n" for line in lines), encoding="utf-8")
    return path


def read_tsv(path, **options):
    return pd.read_table(path, keep_default_na=False, na_values=[""], **options)


def copy_checkout(target):
    target.mkdir(parents=True)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy2(ROOT / name, target)
    for name in ("src", "rules", "workflow", "profiles", "envs"):
        shutil.copytree(ROOT / name, target / name)


def python(*arguments, cwd=None, fails=False, traceback=False, **options):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )
    assert (done.returncode != 0) == fails, done.stdout[-4000:]
    assert ("Traceback" in done.stdout) == traceback, done.stdout[-4000:]
    return done.stdout


def snakemake(cwd, *arguments, root=ROOT, **options):
    start = ["-m", "snakemake", "--snakefile", root / "Snakefile", "--cores", "8"]
    return python(*start, *arguments, cwd=cwd, **options)


def result_files(results):
    """The content of every result, by its path."""
    names = (path.relative_to(results) for path in results.rglob("*") if path.is_file())
    return {
        str(name): (results / name).read_bytes()
        for name in names
        if not any(part == "logs" or part.startswith(".") for part in name.parts)
    }
