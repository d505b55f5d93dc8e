"""pyproject.toml, requirements.txt and envs/ agree with each other and with the code."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
CONDA_NAMES = {"pytorch": "torch", "matplotlib-base": "matplotlib"}


def bounds(lines):
    wanted = {canonicalize_name(r.name): r.specifier for r in map(Requirement, lines)}
    return {CONDA_NAMES.get(name, name): bound for name, bound in wanted.items()}


NEEDED = bounds(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["lm"])


def test_the_dependencies_are_what_the_code_imports():
    code = "".join(file.read_text("utf-8") for file in (ROOT / "src").rglob("*.py"))
    statement = r"^ *(?:import (\w+)[\w. ]*$|from (\w+)[\w.]* import )"
    modules = {"".join(found) for found in re.findall(statement, code, re.MULTILINE)}
    providers = packages_distributions()
    imported = {
        canonicalize_name(providers[module][0])
        for module in modules - sys.stdlib_module_names - {"wugflow"}
    }
    assert imported | {"snakemake"} == {name for name in NEEDED if "-executor-" not in name}


def test_each_dependency_is_pinned_within_its_bounds():
    lines = re.findall(r"^([\w.-]+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
    pins = {canonicalize_name(name): version for name, version in lines}
    wanted = NEEDED | bounds(PROJECT["optional-dependencies"]["dev"])
    del wanted["wugflow"]
    assert [name for name in wanted if name not in pins or pins[name] not in wanted[name]] == []


@pytest.mark.parametrize("file", sorted((ROOT / "envs").glob("*.yaml")), ids=lambda file: file.stem)
def test_conda_has_the_same_bounds(file):
    items = yaml.safe_load(file.read_text())["dependencies"]
    listed = bounds(line for i in items for line in (i["pip"] if isinstance(i, dict) else [i]))
    ours = NEEDED | bounds([f"python{PROJECT['requires-python']}", "pip", "packaging"])
    assert listed == {name: ours[name] for name in listed}
