# A language's files in; its checked tables, its patterns and their digests out.

if DOWNLOADS := STUDY.to_download():

    rule download:
        output:
            STUDY.data / "{name}",
        log:
            RESULTS / log_of("download/{name}"),
        wildcard_constraints:
            name=one_of(DOWNLOADS),
        localrule: True
        conda:
            "../envs/core.yaml"
        resources:
            mem_mb=500,
            runtime=10,
        params:
            pinned=lambda wildcards: list(DOWNLOADS[wildcards.name]),
        script:
            str(ROOT / "workflow/scripts/download.py")


rule prepare:
    input:
        inputs(PREPARE),
    output:
        touch(flag(PREPARE)),
    log:
        RESULTS / log_of(PREPARE),
    localrule: True
    conda:
        "../envs/core.yaml"
    resources:
        mem_mb=estimate(needs.memory),
        runtime=estimate(needs.minutes),
    params:
        job=steps(PREPARE),
    run:
        do(params.job, locals())


# Only now can we tell which models must train. Faults in any file also show before one does.
checkpoint prepared:
    input:
        expand(flag(PREPARE), language=STUDY.inputs),
    output:
        touch(RESULTS / PREPARED),
    localrule: True
