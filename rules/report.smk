# Every language's evaluation in; the summary tables, the figures and the report out.

TABLES = [*SUMMARY_TABLES, *filter(None, [STUDY.settings.evaluation.class_table])]


rule write_report:
    input:
        marker("report"),
        [language_markers(language) for language in STUDY.inputs],
        expand([str(file) for file in rules.evaluate.output], language=STUDY.inputs),
        expand(str(FOLDER.scores_record("{model}")), language=STUDY.inputs, model=STUDY.models),
    output:
        RESULTS / "report.html",
        RESULTS / "summary.txt",
        RESULTS / "run.json",
        [RESULTS / f"{table}.tsv" for table in TABLES],
        [RESULTS / "latex" / f"{table}.tex" for table in TABLES],
        directory(RESULTS / "figures"),
    log:
        LOGS / "report.log",
    localrule: True
    conda:
        "../envs/core.yaml"
    resources:
        mem_mb=lambda wildcards, attempt: attempt * 2000,
        runtime=lambda wildcards, attempt: attempt * 10,
    params:
        results=str(RESULTS),
        request=request("report"),
    script:
        "../workflow/scripts/write_report.py"
