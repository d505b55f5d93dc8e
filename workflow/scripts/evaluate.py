from pathlib import Path

import locate  # noqa: F401

from wugflow.layout import LanguageFolder
from wugflow.stages.evaluate import evaluate
from wugflow.stages.job import job

with job(snakemake.log[0], snakemake.wildcards):
    folder = LanguageFolder(Path(snakemake.params.results), snakemake.wildcards.language)
    evaluate(folder, snakemake.params.request)
