from pathlib import Path

import locate  # noqa: F401

from wugflow.layout import LanguageFolder
from wugflow.stages.job import job
from wugflow.stages.read import read

with job(snakemake.log[0], snakemake.wildcards):
    folder = LanguageFolder(Path(snakemake.params.results), snakemake.wildcards.language)
    read(folder, snakemake.params.request)
