# Entries in; the pattern table, and digests of what models learn from it, out.


checkpoint find_patterns:
    input:
        marker("patterns"),
        FOLDER.stamp("entries"),
        ancient(FOLDER.entries),
    output:
        FOLDER.patterns,
        FOLDER.patterns_record,
        FOLDER.candidates,
        digests("train", "heldout", "faps", "tested"),
    log:
        LOGS / "{language}" / "patterns.log",
    priority: 80
    localrule: True
    conda:
        "../envs/core.yaml"
    resources:
        mem_mb=estimate(needs.memory),
        runtime=estimate(needs.minutes),
    params:
        results=str(RESULTS),
        request=request("patterns"),
    script:
        "../workflow/scripts/find_patterns.py"
