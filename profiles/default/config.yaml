# Snakemake applies this to every run, over any --profile, so it holds no cores or resources.
rerun-incomplete: true
# A killed run would leave Snakemake's lock behind. The workflow locks its results itself.
nolock: true
scheduler: greedy
# Receipts say which jobs are due. Snakemake's other triggers would only start idle ones.
rerun-triggers: mtime
# Otherwise each job would start Snakemake anew, only to hand its work to a waiting process.
force-use-threads: true
