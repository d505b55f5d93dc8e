# Snakemake applies this to every run, over any --profile, so it holds no cores or resources.
rerun-incomplete: true
# A killed run would leave Snakemake's lock behind. The workflow locks its results itself.
nolock: true
scheduler: greedy
# Settings and code reach jobs as marker files (rules/common.smk). Snakemake's own triggers would
# also retrain everything after a fresh clone or install, whose scripts have new times.
rerun-triggers: mtime
