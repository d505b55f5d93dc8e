"""Starting the workflow, and a study, from an installed package."""

import shutil
import sys
from itertools import pairwise
from pathlib import Path

from wugflow.errors import InputError
from wugflow.settings.base import WORKFLOW

_STARTER = """\
# Run this from its folder with: wugflow run --configfile study.yaml
# Check the files alone with:    wugflow check study.yaml
#
# data/ starts as the example. Replace its files with yours, and delete data/SIMULATED.md.
data: data
results: results
models: [m2, m4, mgl, gcm, speaker]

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


def snakemake_command(options: list[str], settings: dict[str, Path | None]) -> list[str]:
    """Snakemake with our workflow. Bundled profiles and studies may be given by their names."""
    options = [part for o in options for part in (o.split("=", 1) if o.startswith("--") else [o])]
    if options and options[0].endswith((".yaml", ".yml")):
        options.insert(0, "--configfile")
    options[1:] = [_bundled(option, value) for option, value in pairwise(options)]
    # Snakemake keeps only the last --config, and reads `data=2021` as a number.
    config = [f"{name}={path.resolve()}" for name, path in settings.items() if path]
    if config:
        given = [i for i, option in enumerate(options) if option in ("--config", "-C")]
        if given:
            options[given[-1] + 1 : given[-1] + 1] = config
        else:
            options += ["--config", *config]
    if not any(
        option.startswith(("-c", "--cores", "-j", "--jobs", "--profile")) for option in options
    ):
        options += ["--cores", "all"]
    return [sys.executable, "-m", "snakemake", *options, "--snakefile", str(WORKFLOW / "Snakefile")]


def _bundled(option: str, value: str) -> str:
    name = Path(value).stem
    place = {"--profile": f"profiles/{name}", "--configfile": f"studies/{name}.yaml"}.get(option)
    if place and not Path(value).exists() and (WORKFLOW / place).exists():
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
