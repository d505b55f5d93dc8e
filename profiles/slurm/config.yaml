# snakemake --profile profiles/slurm --default-resources slurm_account=A slurm_partition=P
executor: slurm
# This also works where accounting is off. The plugin turns to sacct if squeue forgets jobs early.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
jobs: 50
# For all but the LSTMs: the other steps take seconds, and run where Snakemake does.
local-cores: 2
# Each retry asks for more memory and time.
retries: 2
latency-wait: 60
