from pathlib import Path

import locate  # noqa: F401

from wugflow.layout import LanguageFolder
from wugflow.stages.job import job
from wugflow.stages.score import score

with job(snakemake.log[0], snakemake.wildcards):
    folder = LanguageFolder(Path(snakemake.params.results), snakemake.wildcards.language)
    score(folder, snakemake.wildcards.model, snakemake.params.request)
