"""After any edit, one plain run gives what a clean run would, and trains no more than it must."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
import yaml
from support import EXAMPLE, TINY_NETWORK, copy_checkout, read_tsv, result_files, snakemake

MODELS = ["m2", "m4"]


class Project:
    """A checkout with two small languages, in a folder with an awkward name."""

    def __init__(self, folder):
        self.root = folder / "étude à deux"
        self.data, self.results = self.root / "my data", self.root / "my results"

    def create(self):
        copy_checkout(self.root)
        shutil.copytree(EXAMPLE, self.data)
        settings = {
            "data": "my data",
            "results": "my results",
            "models": MODELS,
            "m2": TINY_NETWORK,
        }
        (self.root / "study.yaml").write_text(yaml.dump(settings))
        self.run()

    def configure(self, **settings):
        file = self.root / "study.yaml"
        file.write_text(yaml.dump(yaml.safe_load(file.read_text()) | settings))

    def append(self, name, text):
        with (self.data / name).open("a") as file:
            file.write(text)

    def rate(self, value):
        first, *rest = (file := self.data / "eng.judgements.dev").read_text().splitlines()
        file.write_text("\n".join([first.rsplit("\t", 1)[0] + f"\t{value}", *rest, ""]))

    def run(self, *arguments):
        """The jobs that ran, by the names of their logs."""
        logs = self.results / "logs"
        before = {log: log.stat().st_mtime_ns for log in logs.rglob("*.log")}
        self.output = snakemake(self.root, "--configfile", "study.yaml", *arguments, root=self.root)
        ran = [log for log in logs.rglob("*.log") if log.stat().st_mtime_ns != before.get(log)]
        return {
            str(log.relative_to(logs).with_suffix(""))
            for log in ran
            if log.stem not in ("digests", "figures")
        }

    def assert_as_clean(self):
        self.run("--config", "results=clean")
        clean, ours = result_files(self.root / "clean"), result_files(self.results)
        assert len(clean) > 50 and not (self.results / "set_aside").exists()
        assert [name for name in clean if ours.get(name) != clean[name]] == []


@pytest.fixture
def project(built, tmp_path):
    finished = built("project", lambda folder: Project(folder).create())
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    return Project(tmp_path)


def english(*stages):
    jobs = [f"{s}.{m}" for s in stages if s in ("train", "score") for m in MODELS]
    jobs += [s for s in stages if s not in ("train", "score")]
    return {f"eng/{job}" for job in [*jobs, "evaluate"]} | {"report"}


def test_nothing_and_touch(project):
    assert project.run() == set()
    for file in [*project.data.iterdir(), *project.root.rglob("*.py")]:
        file.touch()
    assert project.run() == set()
    assert "Nothing to be done" in project.output


def test_a_word(project):
    project.append("eng.train", "z ɪ n\tz æ n\tV;PST\nf ɪ n\tf æ n\tV;PST\n")
    assert project.run() == english("read", "patterns", "train", "score")
    log = (project.results / "logs" / "eng" / "patterns.log").read_text()
    assert "entries changed their FAP; 2 are new and 0 are gone" in log
    assert not log.splitlines()[-1].startswith("0 ")


@pytest.mark.parametrize("metadata", ["kept", "lost"])
def test_a_word_with_an_old_time(project, metadata):
    project.append("eng.dev", "z ɪ p\tz ɪ p t\tV;PST\n")
    os.utime(project.data / "eng.dev", (1e9, 1e9))
    if metadata == "lost":
        shutil.rmtree(project.root / ".snakemake")
    ran = project.run()
    assert {"eng/patterns", "eng/train.m2", "report"} <= ran
    assert not any(job.startswith("deu") for job in ran)
    assert "eng/train.m4" not in ran


def test_a_wug_with_a_new_segment(project):
    project.append("eng.judgements.tst", "x ɒ p\tx ɒ p t\tV;PST\n")
    assert project.run() == english("read", "patterns", "score")
    last = (project.results / "eng" / "scores" / "m2.tst.tsv").read_text().splitlines()[-1]
    assert last.startswith("x ɒ p\tx ɒ p t\tV;PST\t")


def test_a_rating(project):
    before = read_tsv(project.results / "evaluation.tsv")["aic"]
    project.rate(0.5)
    assert project.run() == english("read")
    assert (read_tsv(project.results / "evaluation.tsv")["aic"] != before).sum() == 2


def test_an_edit_run_from_elsewhere_and_then_undone(project):
    before = result_files(project.results)
    originals = {file: file.read_bytes() for file in project.data.glob("eng.*")}
    project.append("eng.train", "z ɪ p\tz ɪ p t\tV;PST\n")
    project.append("eng.judgements.dev", "z ɒ p\tz ɒ p t\tV;PST\t1\n")
    project.run("--config", f"results={project.results}")
    for file, content in originals.items():
        file.write_bytes(content)
    project.run()
    assert result_files(project.results) == before


def test_a_models_setting_and_its_code(project):
    project.configure(inputs={"eng": {"settings": {"m2": {"epochs": 1}}}})
    assert project.run() == english("train.m2", "score.m2")
    with (project.root / "src" / "wugflow" / "models" / "m4.py").open("a") as code:
        code.write("M4.score = lambda self, items: items['tap2'].str.len().to_numpy(float)\n")
    assert {job for job in project.run() if "train" in job} == {"eng/train.m4", "deu/train.m4"}
    first = (
        (project.results / "eng" / "scores" / "m4.dev.tsv").read_text().split("\n")[0].split("\t")
    )
    assert float(first[3]) == len(first[1])


def test_languages_and_models_come_and_go(project):
    def reported():
        table = read_tsv(project.results / "evaluation.tsv")
        return set(table["language"] + "/" + table["model"])

    project.configure(languages=["eng"], models=["m4", "gcm"])
    assert project.run() == english("train.gcm", "score.gcm")
    assert reported() == {"eng/m4", "eng/gcm"}
    assert (project.results / "eng" / "models" / "m2" / "weights.safetensors").exists()
    project.configure(languages=["eng", "deu"], models=MODELS)
    assert project.run() == english()
    assert not list(project.results.glob("figures/*gcm*"))
    assert reported() == {"eng/m2", "eng/m4", "deu/m2", "deu/m4"}


def test_deleted_outputs(project):
    before = result_files(project.results)
    for name in ("eng/patterns.parquet", "deu/scores/m4.tst.tsv", "deu/models/m4/counts.parquet"):
        (project.results / name).unlink()
    assert {job for job in project.run() if "train" in job} == {"deu/train.m4"}
    assert result_files(project.results) == before


def test_changed_outputs_are_set_aside_and_rebuilt(project):
    before = result_files(project.results)
    changed = {"run.json": b"", "eng/scores/m4.dev.tsv": b"mine", "deu/data/digests.json": b"[]"}
    for name in ("eng/patterns.parquet", "deu/models/m4/counts.parquet", "evaluation.tsv"):
        changed[name] = before[name][:100]
    mine = {"figures/thesis.pdf": b"%PDF", "deu/models/m4/notes.txt": b"good", "x.tsv": b"1"}
    for name, content in (changed | mine).items():
        (project.results / name).write_bytes(content)
    assert {job for job in project.run() if "train" in job} == {"deu/train.m4"}
    aside = {f"set_aside/{name}": content for name, content in changed.items()}
    assert result_files(project.results) == before | mine | aside
    assert "set_aside" in "".join(project.output.splitlines()[-12:])


def test_a_dry_run_changes_nothing(project):
    def state():
        return {path: path.stat().st_ctime_ns for path in project.results.rglob("*")}

    (project.results / "deu" / "models" / "m4" / "counts.parquet").unlink()
    (project.results / "run.json").write_text("")
    before = state()
    for options in (["--dry-run"], ["--dry-run", "--forceall"], ["--summary"]):
        project.run(*options)
    project.run("--dry-run", "--config", "results=new")
    project.append("eng.train", "z ɪ p\tz ɪ p t\tV;PST\n")
    project.run("--dry-run")
    assert "eng/score.m2.done" in project.output and "deu/score.m2.log" not in project.output
    assert state() == before and not (project.root / "new").exists()


def test_forcing(project):
    before = result_files(project.results)
    assert project.run("--forcerun", "evaluate") == {"eng/evaluate", "deu/evaluate", "report"}
    project.run("--config", "variants={twin: {model: m4}}", "models=[twin]")
    assert project.run("--forceall", "--config", "verbose=true") >= english(
        "read", "patterns", "train", "score"
    )
    assert project.output.count("] Trained") == 4
    assert result_files(project.results).items() >= before.items()


def test_one_result_as_the_target(project):
    project.append("eng.train", "z ɪ p\tz ɪ p t\tV;PST\n")
    ran = project.run("--", "my results/eng/scores/m4.dev.tsv")
    assert ran == {"eng/read", "eng/patterns", "eng/train.m4", "eng/score.m4"}
    assert project.run("--", "my results/evaluation.tsv") == english("train.m2", "score.m2")


def test_a_measure_pointed_at_another_file_of_the_same_name(project):
    def measures(*folders):
        files = ({"file": f"{name}/ratings.tsv", "scale": [0, 7]} for name in folders)
        project.configure(inputs={"eng": {"responses": dict(zip("abc", files, strict=True))}})
        project.run()
        return read_tsv(project.results / "evaluation.tsv").groupby("measure")["aic"].sum()

    for rating, name in enumerate(("exp1", "exp2"), 1):
        project.rate(rating)
        (project.data / name).mkdir()
        shutil.copy(project.data / "eng.judgements.dev", project.data / name / "ratings.tsv")
    first, second = measures("exp1", "exp2", "exp1"), measures("exp1", "exp2", "exp2")
    assert first["c"] == first["a"] != second["b"] == second["c"]


def test_one_lexicon_trains_each_model_once(project):
    files = {"lexicon": "eng.train", "heldout": "eng.dev", "test": "eng.judgements.tst"}
    same = files | {"wugs": "eng.judgements.dev"}
    project.append("eng.dev", "z ɪ p\tz ɪ p t\tV;PST\n")
    project.configure(inputs={"a": same, "b": same}, languages=["a", "b", "eng"])
    project.run()
    logs = {
        str(log.relative_to(project.results / "logs")): log.read_text()
        for log in project.results.glob("logs/[abe]*/train.*.log")
    }
    # m4 does not learn from dataset (b), so the one that English has will do.
    assert {name for name in logs if "Trained" in logs[name]} == {
        "a/train.m2.log",
        "eng/train.m4.log",
    }
    scores = {
        (project.results / n / "scores" / "m2.dev.tsv").read_text() for n in ("a", "b", "eng")
    }
    assert len(scores) == 1


def test_a_run_killed_in_training(project):
    project.configure(languages=["eng"], m2=TINY_NETWORK | {"epochs": 60, "checkpoints": "last"})
    log = project.results / "logs" / "eng" / "train.m2.log"
    command = [sys.executable, "-m", "snakemake", "--cores", "8", "--configfile", "study.yaml"]
    with subprocess.Popen(command, cwd=project.root, start_new_session=True) as run:
        while not (log.exists() and "epoch 1/60" in log.read_text()):
            assert run.poll() is None
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGKILL)
    assert project.run() == english("train.m2", "score.m2")
    assert "epoch 60/60" in log.read_text()


def test_a_random_series_of_edits(project):
    rng = random.Random(11)

    def word():
        return " ".join(rng.choices("ptkbdg", k=2))

    edits = [
        lambda: project.append("eng.train", f"{(w := word())} ɪ g\t{w} ʌ g\tV;PST\n"),
        lambda: project.append("eng.judgements.tst", f"{(w := word())} iː t\t{w} ɛ t\tV;PST\n"),
        lambda: project.append(
            "eng.judgements.dev", f"{(w := word())} ɪ\t{w} ɪ z\tV;PRS;3;SG\t5\n"
        ),
        lambda: project.rate(rng.randint(1, 6)),
        lambda: project.configure(patterns={"coverage": rng.choice([0.05, 0.1])}),
        lambda: project.configure(models=["m4"]),
        lambda: (project.data / "deu.judgements.tst").unlink(),
        lambda: (project.results / "deu" / "data" / "forms.parquet").unlink(),
    ]
    rng.shuffle(edits)
    for start in range(0, len(edits), 3):
        for edit in edits[start : start + 3]:
            edit()
        project.run()
    project.configure(models=MODELS)
    project.run()
    project.assert_as_clean()
