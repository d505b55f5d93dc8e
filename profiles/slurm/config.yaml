# snakemake --profile profiles/slurm --default-resources slurm_account=A slurm_partition=P
executor: slurm
jobs: 50
# The most that one queue job asks for. Raise it with a model's `threads`.
cores: 2
# For reading, patterns and evaluation, which take seconds and run where Snakemake does.
local-cores: 2
# Each retry asks for more memory and time.
retries: 2
latency-wait: 60
# This many quick models share a queue job.
group-components:
  quick: 8
