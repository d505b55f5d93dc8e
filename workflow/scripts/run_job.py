import locate  # noqa: F401

from wugflow.stages.job import run_job

run_job(**snakemake.params.job)
