# wugflow: files -> tables -> patterns -> models -> scores -> evaluation -> report.
# config.yaml lists the settings; docs/workflow.md says what reruns when.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/models.smk"
include: "rules/evaluation.smk"
include: "rules/results.smk"


rule all:
    default_target: True
    input:
        RESULTS / REPORT,
    localrule: True


onsuccess:
    print_summary()


onerror:
    print_errors()
