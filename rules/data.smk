# A language's files in; its checked entries and responses out.

if STUDY.download:

    rule download:
        output:
            STUDY.data / "{name}",
        log:
            LOGS / "download" / "{name}.log",
        wildcard_constraints:
            name="|".join(map(re.escape, STUDY.download.files)),
        localrule: True
        conda:
            "../envs/core.yaml"
        resources:
            mem_mb=500,
            runtime=10,
        params:
            url=STUDY.download.url,
            files=STUDY.download.files,
        script:
            "../workflow/scripts/download.py"


# After a checkpoint, Snakemake drops the jobs whose inputs came out the same. It compares only
# small files, so consumers depend on a stamp and take the table itself as `ancient`.
checkpoint read_data:
    input:
        marker("read"),
        # The request has their hashes: times say nothing about content.
        lambda wildcards: [ancient(str(path)) for path in PLAN.files(wildcards.language)],
    output:
        FOLDER.description,
        FOLDER.entries,
        FOLDER.responses,
        FOLDER.individual,
        digests("entries", "features"),
    log:
        LOGS / "{language}" / "read.log",
    # Faults in the files should show before anything trains.
    priority: 90
    localrule: True
    conda:
        "../envs/core.yaml"
    resources:
        mem_mb=estimate(needs.memory),
        runtime=estimate(needs.minutes),
    params:
        results=str(RESULTS),
        request=request("read"),
    script:
        "../workflow/scripts/read_data.py"
