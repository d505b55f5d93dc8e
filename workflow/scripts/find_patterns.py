from pathlib import Path

import locate  # noqa: F401

from wugflow.layout import LanguageFolder
from wugflow.stages.job import job
from wugflow.stages.patterns import patterns

with job(snakemake.log[0], snakemake.wildcards):
    folder = LanguageFolder(Path(snakemake.params.results), snakemake.wildcards.language)
    patterns(
        folder, snakemake.params.request, Path(snakemake.log[0]).with_name("previous_faps.parquet")
    )
