# One language's scores and responses in; its comparison of models and its audit out.


rule evaluate:
    input:
        lambda wildcards: language_markers(wildcards.language),
        FOLDER.description,
        FOLDER.responses,
        FOLDER.individual,
        FOLDER.patterns,
        [FOLDER.scores(model) for model in STUDY.models],
        lambda wildcards: [ancient(str(path)) for path in PLAN.system_files(wildcards.language)],
    output:
        FOLDER.audit,
        FOLDER.evaluation_record,
        [FOLDER.evaluated(table) for table in ("models", "classes", "resamples", "items")],
    log:
        LOGS / "{language}" / "evaluate.log",
    localrule: True
    conda:
        "../envs/core.yaml"
    resources:
        mem_mb=estimate(needs.memory),
        runtime=estimate(needs.minutes),
    params:
        results=str(RESULTS),
        request=request("evaluate"),
    script:
        "../workflow/scripts/evaluate.py"
