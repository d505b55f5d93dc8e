# The pattern table in; trained models and score files out. These rules serve every model.


def learnt_parts(wildcards):
    folder = LanguageFolder(RESULTS, wildcards.language)
    parts = PLAN.kind(**wildcards).parts(STUDY.model(**wildcards).settings)
    return [str(folder.stamp(part)) for part in parts]


def model_threads(wildcards):
    return STUDY.model(**wildcards).settings.get("threads", 1)


# An LSTM trains and scores in one queue job. The other models take seconds, and run in place.
# Bundling them with `group-components` would keep jobs that a checkpoint has found needless.
for neural, suffix, environment in [(True, "_network", "torch"), (False, "", "core")]:
    names = [m for m in STUDY.models if PLAN.kind(next(iter(STUDY.inputs)), m).neural == neural]
    if not names:
        continue
    gpus = int(neural and STUDY.settings.gpu)

    rule:
        name:
            f"train{suffix}"
        input:
            marker("train"),
            learnt_parts,
            ancient(FOLDER.patterns),
            ancient(FOLDER.description),
        output:
            directory(FOLDER.model("{model}")),
        log:
            LOGS / "{language}" / "train.{model}.log",
        wildcard_constraints:
            model="|".join(map(re.escape, names)),
        # The longest jobs start first.
        priority: 10 * neural
        group:
            "network" if neural else None
        localrule: not neural
        conda:
            f"../envs/{environment}.yaml"
        threads: model_threads
        resources:
            mem_mb=estimate(needs.memory),
            runtime=estimate(needs.training_minutes),
            gpu=gpus,
        params:
            results=str(RESULTS),
            request=request("train"),
        script:
            "../workflow/scripts/train.py"

    rule:
        name:
            f"score{suffix}"
        input:
            marker("score"),
            lambda wildcards: marker_path("patterns", wildcards.language),
            FOLDER.stamp("entries"),
            FOLDER.model("{model}"),
            FOLDER.patterns,
            FOLDER.candidates,
            # A checkpoint spares only the jobs that depend on it directly.
            ancient(FOLDER.description),
        output:
            FOLDER.score_files("{model}"),
        log:
            LOGS / "{language}" / "score.{model}.log",
        wildcard_constraints:
            model="|".join(map(re.escape, names)),
        group:
            "network" if neural else None
        localrule: not neural
        conda:
            f"../envs/{environment}.yaml"
        threads: model_threads
        resources:
            mem_mb=estimate(needs.memory),
            runtime=estimate(needs.minutes),
            gpu=gpus,
        params:
            results=str(RESULTS),
            request=request("score"),
        script:
            "../workflow/scripts/score.py"
