"""The pattern table in; trained models and score files out. These rules serve every model."""


def learnt_parts(wildcards):
    folder = LanguageFolder(RESULTS, wildcards.language)
    parts = PLAN.kind(**wildcards).parts(STUDY.model(**wildcards).settings)
    return [str(folder.digest(part)) for part in parts]


def model_environment(wildcards):
    return "../envs/torch.yaml" if PLAN.kind(**wildcards).neural else "../envs/core.yaml"


def model_threads(wildcards):
    return STUDY.model(**wildcards).settings.get("threads", 1)


def model_gpus(wildcards):
    return needs.gpus(PLAN, **wildcards)


def queue_group(wildcards):
    return needs.group(PLAN, **wildcards)


rule train:
    input:
        marker("train"),
        learnt_parts,
        ancient(FOLDER.patterns),
        ancient(FOLDER.description),
    output:
        directory(FOLDER.model("{model}")),
    log:
        LOGS / "{language}" / "train.{model}.log",
    group:
        queue_group
    priority: 10
    conda:
        model_environment
    threads: model_threads
    resources:
        mem_mb=estimate(needs.memory),
        runtime=estimate(needs.training_minutes),
        gpu=model_gpus,
    params:
        results=str(RESULTS),
        request=request("train"),
    script:
        "../workflow/scripts/train.py"


rule score:
    input:
        marker("score"),
        FOLDER.model("{model}"),
        FOLDER.patterns,
        FOLDER.candidates,
    output:
        [FOLDER.submission("{model}", dataset) for dataset in WUG_SETS],
        FOLDER.scores("{model}"),
        FOLDER.scores_record("{model}"),
    log:
        LOGS / "{language}" / "score.{model}.log",
    group:
        queue_group
    conda:
        model_environment
    threads: model_threads
    resources:
        mem_mb=estimate(needs.memory),
        runtime=estimate(needs.minutes),
        gpu=model_gpus,
    params:
        results=str(RESULTS),
        request=request("score"),
    script:
        "../workflow/scripts/score.py"
