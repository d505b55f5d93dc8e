# wugflow: files -> entries -> patterns -> models -> scores -> evaluation -> report.
# config.yaml lists the settings; docs/workflow.md says what reruns when.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/patterns.smk"
include: "rules/models.smk"
include: "rules/evaluation.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        # Snakemake rebuilds a deleted file only if the target lists it.
        every_output(),
    localrule: True


onstart:
    start_run()


onsuccess:
    print_summary()


onerror:
    print_errors()
