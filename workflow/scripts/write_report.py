from pathlib import Path

import locate  # noqa: F401

from wugflow.stages.job import job
from wugflow.stages.report import report

with job(snakemake.log[0]):
    report(Path(snakemake.params.results), snakemake.params.request)
