# Settings in; the study, each job's request and the helpers that rules share out.

import os
import re
import runpy
import sys
import time
from functools import cache
from itertools import product
from pathlib import Path

ROOT = Path(str(workflow.current_basedir)).parent
runpy.run_path(str(ROOT / "workflow/scripts/locate.py"))
# A profile cannot name a file of its own if the path to it has spaces.
os.environ["WUGFLOW_QUEUE"] = str(ROOT / "profiles/cluster-generic/queue.sh")

from wugflow.errors import InputError
from wugflow.layout import DESCRIPTION, REQUESTS, SUMMARY_TABLES, LanguageFolder
from wugflow.provenance import fingerprint, is_damaged
from wugflow.settings.study import Study
from wugflow.stages import resources as needs
from wugflow.stages.job import errors_since, lock
from wugflow.stages.plan import Plan

try:
    # Study lays `config` over config.yaml itself, so a `module` gets the defaults too.
    STUDY = Study(config, [Path(str(file)) for file in workflow.configfiles])
    PLAN = Plan(STUDY)
except InputError as error:
    sys.exit(f"Error: {error}")

RESULTS = STUDY.results
LOGS = RESULTS / "logs"
FOLDER = LanguageFolder(RESULTS, "{language}")
STARTED = time.time()

# Snakemake takes --cores at its word, and more jobs than processors only slow each other down.
if workflow.resource_settings.nodes is None and hasattr(os, "sched_getaffinity"):
    asked = workflow.resource_settings.cores or 1
    workflow.register_resource("_cores", min(asked, len(os.sched_getaffinity(0))))


wildcard_constraints:
    language="|".join(map(re.escape, STUDY.inputs)),
    model="|".join(map(re.escape, STUDY.models)),


def request(stage):
    return lambda wildcards: getattr(PLAN, stage)(**wildcards)


def marker(stage):
    """A file named after a job's request, so that a new request is a new input.

    Snakemake tracks `params` too, but in .snakemake/, which is lost when results are copied to
    another machine or run from another folder. A changed file would then go unnoticed.
    """
    return lambda wildcards: marker_path(stage, **wildcards)


@cache
def marker_path(stage, language=None, model=None):
    names = [name for name in (language, model) if name]
    job = ".".join([stage, *names])
    return str(RESULTS / REQUESTS / job / fingerprint(getattr(PLAN, stage)(*names)))


def language_markers(language):
    return [marker_path(stage, language) for stage in ("read", "patterns", "evaluate")] + [
        marker_path(stage, language, model)
        for stage in ("train", "score")
        for model in STUDY.models
    ]


def digests(*parts):
    return [file for part in parts for file in (FOLDER.digest(part), FOLDER.stamp(part))]


# Snakemake misses a file deleted from a folder output, so the job that made it loses its marker.
if workflow.is_main_process:
    made = {marker_path("report"): (RESULTS / "figures", RESULTS / "run.json")}
    for language, model in product(STUDY.inputs, STUDY.models):
        folder = LanguageFolder(RESULTS, language).model(model)
        made[marker_path("train", language, model)] = (folder, folder / DESCRIPTION)
    for path, (folder, record) in made.items():
        if is_damaged(folder, record):
            Path(path).unlink(missing_ok=True)


rule note_request:
    output:
        RESULTS / REQUESTS / "{job}" / "{fingerprint}",
    wildcard_constraints:
        job="[^/]+",
        fingerprint="[0-9a-f]+",
    priority: 100
    localrule: True
    params:
        folder=subpath(output[0], parent=True),
    shell:
        # Without the old markers, going back to an earlier request is a change as well.
        # Its content is new each time, so that no checksum from an earlier run can match it.
        "rm -f {params.folder:q}/* && echo $(date +%s) $$ > {output:q}"


def estimate(need):
    """A resource that grows with the language's files, and again with each retry."""
    return lambda wildcards, attempt: attempt * need(PLAN, **wildcards)


def every_output():
    per_language = [*rules.read_data.output, *rules.find_patterns.output, *rules.evaluate.output]
    per_model = [FOLDER.model("{model}"), *FOLDER.score_files("{model}")]
    patterns = [str(file) for file in per_language + per_model]
    files = expand(patterns, language=STUDY.inputs, model=STUDY.models)
    markers = [path for language in STUDY.inputs for path in language_markers(language)]
    summary = [marker_path("report"), *map(str, rules.write_report.output)]
    return [*dict.fromkeys(files), *markers, *summary]


def start_run():
    try:
        lock(RESULTS)
    except InputError as error:
        sys.exit(f"Error: {error}")


def print_summary():
    summary = RESULTS / "summary.txt"
    if summary.exists() and summary.stat().st_mtime >= STARTED:
        print(f"\n{summary.read_text(encoding='utf-8')}")
        print(f"Report: {RESULTS / 'report.html'}")
        print(f"Tables: {RESULTS / 'evaluation.tsv'} and those beside it")
        print(f"Patterns, models, scores and audit: {RESULTS / 'LANGUAGE'}", flush=True)


def print_errors():
    print(*errors_since(STARTED, LOGS), sep="\n", file=sys.stderr)
