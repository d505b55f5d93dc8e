# WUGFLOW_SCHEDULER=pbs snakemake --profile profiles/cluster-generic     (or sge, lsf or local)
executor: cluster-generic
# The workflow sets WUGFLOW_QUEUE to queue.sh in this folder.
cluster-generic-submit-cmd: >-
  sh "$WUGFLOW_QUEUE" submit {threads} {resources.mem_mb} {resources.runtime} {resources.gpu}
cluster-generic-status-cmd: sh "$WUGFLOW_QUEUE" status
jobs: 50
# For all but the LSTMs: the other steps take seconds, and run where Snakemake does.
local-cores: 2
# Each retry asks for more memory and time.
retries: 2
latency-wait: 60
