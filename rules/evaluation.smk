# Scores and responses in; each language's comparison of models, then the tables and report, out.


rule evaluate:
    input:
        inputs(EVALUATE),
    output:
        touch(flag(EVALUATE)),
    log:
        RESULTS / log_of(EVALUATE),
    localrule: True
    conda:
        "../envs/core.yaml"
    resources:
        mem_mb=estimate(needs.memory),
        runtime=estimate(needs.minutes),
    params:
        job=steps(EVALUATE),
    run:
        do(params.job, locals())


rule write_report:
    input:
        inputs("report"),
    output:
        touch(flag("report")),
    log:
        RESULTS / log_of("report"),
    localrule: True
    conda:
        "../envs/core.yaml"
    resources:
        mem_mb=lambda wildcards, attempt: attempt * 2000,
        runtime=lambda wildcards, attempt: attempt * 10,
    params:
        job=steps("report"),
    run:
        do(params.job, locals())
