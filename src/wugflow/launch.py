"""Starting the workflow, and a study, from an installed package."""

import re
import shutil
import sys
from pathlib import Path

import yaml

from wugflow.errors import InputError
from wugflow.settings.base import WORKFLOW

_STARTER = """\
# Run this from its folder with: wugflow run --configfile study.yaml
# Check the files alone with:    wugflow check study.yaml
#
# data/ starts as the example. Replace its files with yours, and delete data/SIMULATED.md.
data: data
results: results
models: [m2, m4, mgl, gcm, maxent, speaker]

# Files named like data/eng.train need no settings. For others, say what they hold:
#
# inputs:
#   deu:
#     lexicon: nouns.tsv
#     responses:
#       rating:
#         file: ratings.xlsx
#         columns: {lemma: singular, form: plural, participant: subject}
#         scale: [1, 5]
#         aggregate: mean
"""


_PROFILE = Path("profiles", "default")
_LISTS = {"--config": "--config", "-C": "--config"}
_LISTS |= {"--configfile": "--configfile", "--configfiles": "--configfile"}
"""Options of which Snakemake keeps only the last, without a word."""


def refuse_repeated_options(arguments: list[str]) -> None:
    given = [_LISTS[option] for option in _apart(arguments) if option in _LISTS]
    for option in {option for option in given if given.count(option) > 1}:
        raise InputError(
            f"{option} is given twice, and Snakemake would drop the first. Put all its values "
            f"after one {option}."
        )


def _apart(arguments: list[str]) -> list[str]:
    """`--option=value` and `-Cvalue` as two words."""
    return [
        part
        for word in arguments
        for part in (word.split("=", 1) if word.startswith("--") else re.split("(?<=^-C)=?", word))
        if part or not word
    ]


def snakemake_command(arguments: list[str], settings: dict[str, Path | None]) -> list[str]:
    """Snakemake with our workflow. Bundled profiles and studies may be given by their names."""
    if arguments and arguments[0].endswith((".yaml", ".yml")):
        arguments = ["--configfile", *arguments]
    options: list[str] = []
    lists: dict[str, list[str]] = {"--configfile": [], "--config": []}
    option = ""
    for word in _apart(arguments):
        option = _LISTS.get(word, word) if word.startswith("-") else option
        if word not in _LISTS:
            lists.get(option, options).append(_bundled(option, word))
    for file in (file for file in lists["--configfile"] if not Path(file).is_file()):
        raise InputError(f"{Path(file).resolve()} does not exist. Correct the study file's name.")
    for name, path in settings.items():
        if path and any(setting.startswith(f"{name}=") for setting in lists["--config"]):
            raise InputError(f"`{name}` is set by both --{name} and --config. Drop one.")
        # In full, since Snakemake reads `data=2021` as a number.
        lists["--config"] += [f"{name}={path.resolve()}"] if path else []
    first = [word for option, values in lists.items() if values for word in (option, *values)]
    if not any(
        option.startswith(("-c", "--cores", "-j", "--jobs", "--profile")) for option in options
    ):
        first += ["--cores", "all"]
    snakefile = ["--snakefile", str(WORKFLOW / "Snakefile")]
    return [sys.executable, "-m", "snakemake", *_our_profile(), *first, *snakefile, *options]


def _our_profile() -> list[str]:
    """As options, so that the user's `profiles/default` adds to it.

    Unless told, Snakemake would also take any folder named `default` for a profile.
    """
    ours = yaml.safe_load((WORKFLOW / _PROFILE / "config.yaml").read_bytes())
    options = [
        f"--{name}" if value is True else f"--{name}={value}" for name, value in ours.items()
    ]
    return [*options, "--workflow-profile", str(_PROFILE) if _PROFILE.is_dir() else "none"]


def _bundled(option: str, value: str) -> str:
    name = Path(value).stem
    place = {"--profile": f"profiles/{name}", "--configfile": f"studies/{name}.yaml"}.get(option)
    # A folder of results may well have the study's name.
    is_theirs = Path(value).is_file() if option == "--configfile" else Path(value).exists()
    if place and not is_theirs and (WORKFLOW / place).exists():
        return str(WORKFLOW / place)
    return value


def write_starter(folder: Path) -> None:
    for path in (folder / "study.yaml", folder / "data"):
        if path.exists():
            raise InputError(f"{path} exists already. Choose another folder.")
    shutil.copytree(
        WORKFLOW / "studies" / "example", folder / "data", copy_function=shutil.copyfile
    )
    (folder / "study.yaml").write_text(_STARTER, encoding="utf-8")
