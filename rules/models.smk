# The pattern table in; a trained model and its score files out. These rules serve every model.

# Rules differ in where they run: a slow model is a queue job, and the others run in place.
PLACES = {}
for model in STUDY.trained:
    own = STUDY.kinds[model].declared.needs
    PLACES.setdefault((own.queue, own.environment), []).append(model)

for number, ((queue, environment), names) in enumerate(PLACES.items()):
    bundled = ROOT / "envs" / f"{environment}.yaml"

    rule:
        name:
            ("queued_model" if queue else "model")
            + f"_{environment if bundled.exists() else number}"
        input:
            inputs(MODEL),
        output:
            touch(flag(MODEL)),
        log:
            RESULTS / log_of(MODEL),
        wildcard_constraints:
            model=one_of(names),
        # The longest jobs start first.
        priority: 10 * queue
        localrule: not queue
        conda:
            str(bundled if bundled.exists() else Path(environment).resolve())
        threads: lambda wildcards: STUDY.model(**wildcards).settings.get("threads", 1)
        resources:
            mem_mb=estimate(needs.memory),
            runtime=estimate(needs.model_minutes),
            gpu=int(queue and STUDY.settings.gpu),
        params:
            job=steps(MODEL),
        run:
            do(params.job, locals())
