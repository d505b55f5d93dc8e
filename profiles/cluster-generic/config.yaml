# WUGFLOW_SCHEDULER=pbs snakemake --profile profiles/cluster-generic     (or sge, lsf or local)
executor: cluster-generic
# The workflow sets WUGFLOW_QUEUE to queue.sh in this folder.
cluster-generic-submit-cmd: >-
  sh "$WUGFLOW_QUEUE" submit {threads} {resources.mem_mb} {resources.runtime} {resources.gpu}
cluster-generic-status-cmd: sh "$WUGFLOW_QUEUE" status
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
