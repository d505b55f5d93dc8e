# The pattern table in; a trained model and its score files out. These rules serve every model.

# An LSTM is a queue job. The other models take seconds, and run in place.
for neural, name, environment in [(True, "network", "torch"), (False, "model", "core")]:
    names = [m for m in STUDY.models if PLAN.kind(next(iter(STUDY.inputs)), m).neural == neural]
    if not names:
        continue

    rule:
        name:
            name
        input:
            inputs(MODEL),
        output:
            touch(flag(MODEL)),
        log:
            RESULTS / log_of(MODEL),
        wildcard_constraints:
            model=one_of(names),
        # The longest jobs start first.
        priority: 10 * neural
        localrule: not neural
        conda:
            f"../envs/{environment}.yaml"
        threads: lambda wildcards: STUDY.model(**wildcards).settings.get("threads", 1)
        resources:
            mem_mb=estimate(needs.memory),
            runtime=estimate(needs.model_minutes),
            gpu=int(neural and STUDY.settings.gpu),
        params:
            job=steps(MODEL),
        script:
            "../workflow/scripts/run_job.py"
