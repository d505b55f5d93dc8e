"""The manual's examples, run as they are written."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import yaml
from support import EXAMPLE, ROOT, read, values, write

from wugflow.settings.study import Study, load_study

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.fixture
def checkout(example, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE, tmp_path / "studies" / "example")
    shutil.copytree(example, tmp_path / "results" / "example")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return tmp_path


def test_commands(checkout):
    output = subprocess.check_output(
        ["bash", "-ec", "".join(blocks("commands.md", "sh"))], text=True
    )
    assert "mgl_support" in output and "m2.dev" in output


def test_designing(checkout):
    subprocess.check_output(["bash", "-ec", "".join(blocks("designing.md", "sh"))])
    assert len((checkout / "eng.judgements.tst").read_text().splitlines()) == 8
    assert len((checkout / "experiment" / "list2.csv").read_text().splitlines()) == 21
    assert "Told apart" in (checkout / "power.svg").read_text()
    assert (checkout / "power.pdf").read_bytes().startswith(b"%PDF")
    exec(*blocks("designing.md", "python"), names := {})
    assert len(names["wugs"]) == 40 and len(names["power"]) == 4


def test_python(checkout):
    exec(*blocks("commands.md", "python"), names := {})
    assert (names["comparison"]["delta_aic"] < -10).all()
    assert len(names["wugs"]) == 20 and len(names["reasons"]) == len(names["forms"])


def test_the_worked_study(tmp_path):
    page = (ROOT / "docs" / "inputs.md").read_text()
    for name, content in re.findall(r"^`([\w.]+)`.*\n```\w+\n([^`]*)```", page, re.MULTILINE):
        (tmp_path / name).write_text(content)
    language = read(**dict(load_study(tmp_path / "study.yaml", tmp_path).inputs["deu"]))
    assert language.responses["value"].tolist() == [3, 5, 0, 0.5]


RECIPES = re.findall(
    r"^### (.*?)\n(.*?)```yaml\n(.*?)```", (ROOT / "docs" / "responses.md").read_text(), re.M | re.S
)


@pytest.mark.parametrize(("title", "files", "settings"), RECIPES, ids=[r[0] for r in RECIPES])
def test_recipes(tmp_path, title, files, settings):
    (tmp_path / "raw").mkdir()
    for name, content in re.findall(r"^`(.+)`\n```csv\n([^`]*)```", files, re.MULTILINE):
        (tmp_path / name).write_text(content)
    write(tmp_path / "x.train", "dalp|dalpen|PL", "gika|gikas|PL")
    study = "inputs:\n x:\n  responses:\n   m:\n" + textwrap.indent(settings, " " * 4)
    inputs = load_study(write(tmp_path / "study.yaml", study), tmp_path).inputs["x"]
    found = values(read(**dict(inputs)))
    assert (found["glorken"], found["glorks"]) == (
        (0.75, 0.25) if "kind:" in settings else (5, 2.5)
    )


def test_settings_in_the_manual_are_valid(tmp_path):
    for name in ("eng.train", "nld.train"):
        (tmp_path / name).touch()
    studies = [
        yaml.safe_load(b) for page in ("comparisons.md", "inputs.md") for b in blocks(page, "yaml")
    ]
    assert len(studies) == 7
    assert all(Study(study | {"data": tmp_path}).inputs for study in studies)


def test_the_tutorial(checkout):
    shutil.copytree(ROOT / "studies" / "tutorial", "my-study")
    page = (ROOT / "docs" / "tutorial.md").read_text()
    for name, start in re.findall(r"^`(.+)`\n```csv\n([^`]*)```", page, re.MULTILINE):
        assert Path("my-study", name).read_text().startswith(start)
    Path("my-study/study.yaml").write_text(*blocks("tutorial.md", "yaml"))
    said = subprocess.check_output(["bash", "-ec", blocks("tutorial.md", "sh")[1]], cwd="my-study")
    assert b"12 participants" in said and b"English past tenses: choices. Within classes" in said


def test_the_new_experiment(tmp_path):
    (tmp_path / "nld").mkdir()
    write(tmp_path / "nld" / "study.yaml", *blocks("collection.md", "yaml"))
    assert len(Study({"experiments": tmp_path}).to_download()) == 2


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                ]
