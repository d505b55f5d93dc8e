# WUGFLOW_SCHEDULER=pbs snakemake --profile profiles/cluster-generic  (or torque, sge, lsf or local)
executor: cluster-generic
# The workflow sets WUGFLOW_QUEUE to queue.sh in this folder.
cluster-generic-submit-cmd: >-
  sh "$WUGFLOW_QUEUE" submit $PPID {threads} {resources.mem_mb} {resources.runtime}
cluster-generic-status-cmd: sh "$WUGFLOW_QUEUE" status
# This one runs without a shell or arguments, so it cannot name queue.sh. A job's id is a script.
cluster-generic-cancel-cmd: sh
cluster-generic-cancel-nargs: 1
jobs: 50
# For all but the LSTMs: the other steps take seconds, and run where Snakemake does.
local-cores: 2
# Each retry asks for more memory and time.
retries: 2
latency-wait: 60
