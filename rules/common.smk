# Settings in; the study's plan, and the helpers that rules share, out.
#
# Snakemake orders the jobs and runs them, here or on a cluster. It goes by times, and deletes a
# job's outputs before the job runs. So wugflow's receipts say which jobs are due, and a job's
# declared output is only a flag (docs/developing.md).

import os
import re
import runpy
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

# A module that comes from an address has no files here, and uses the installed package.
if (LOCATE := Path(str(workflow.current_basedir)).parent / "workflow/scripts/locate.py").exists():
    runpy.run_path(str(LOCATE))

from snakemake.exceptions import WorkflowError

from wugflow.errors import InputError
from wugflow.launch import refuse_repeated_options
from wugflow.layout import DETAILS, PREPARED, RECEIPTS, REPORT, SET_ASIDE, SUMMARY, log_of
from wugflow.reruns.guard import check_results, claim
from wugflow.reruns.receipts import ASIDE, forget
from wugflow.settings.base import WORKFLOW as ROOT
from wugflow.settings.study import Study
from wugflow.stages import resources as needs
from wugflow.stages.job import ERROR, logged_since
from wugflow.stages.plan import Plan
from wugflow.stages.schedule import Schedule
from wugflow.stages.workers import SCRIPT, Workers, job_file

# A profile cannot name a file of its own if the path to it has spaces.
os.environ.update(WUGFLOW_QUEUE=str(ROOT / "profiles/cluster-generic/queue.sh"))


@contextmanager
def without_traceback():
    try:
        yield
    except InputError as error:
        sys.exit(f"{ERROR}{error}")


with without_traceback():
    STUDY_FILES = [Path(str(file)) for file in workflow.configfiles]
    # Study lays `config` over config.yaml itself, so a `module` gets the defaults too.
    STUDY = Study(config, STUDY_FILES)
    PLAN = Plan(STUDY)
    RESULTS = STUDY.results
    if workflow.is_main_process:
        refuse_repeated_options(sys.argv)
        check_results(RESULTS, PLAN.steps, sum(PLAN.files.values(), STUDY_FILES))

SCHEDULE = Schedule(PLAN)
MAKERS = SCHEDULE.makers | {Path("figures"): "report"}
STARTED = time.time()
HELD = ExitStack()
WORKERS = Workers()
PREPARE, MODEL, EVALUATE = "{language}/digests", "{language}/score.{model}", "{language}/evaluate"

# A workflow that has this one as a module keeps its own console.
CONSOLE = None
if workflow.is_main_process and (ROOT / "Snakefile").samefile(workflow.main_snakefile):
    if not (STUDY.settings.verbose or workflow.output_settings.verbose):
        from wugflow.console import take_over

        CONSOLE = None if workflow.output_settings.quiet else take_over(logger, SCHEDULE)

# Snakemake takes --cores at its word, and more jobs than processors only slow each other down.
if workflow.resource_settings.nodes is None and hasattr(os, "sched_getaffinity"):
    asked = workflow.resource_settings.cores or 1
    workflow.register_resource("_cores", min(asked, len(os.sched_getaffinity(0))))


def one_of(names):
    return "|".join(re.escape(str(name)) for name in names)


wildcard_constraints:
    language=one_of(STUDY.inputs),
    model=one_of(STUDY.trained),


def flag(job):
    return str(RESULTS / RECEIPTS / f"{job}.done")


def steps(job):
    return lambda wildcards: {
        "results": str(RESULTS),
        "steps": [vars(step) for step in PLAN.jobs[job.format(**wildcards)]],
    }


def do(job, rule):
    """`rule` has what Snakemake tells a rule's body, such as the environment to activate."""
    if rule["conda_env"] or rule["container_img"] or rule["env_modules"]:
        with job_file(job) as file:
            shell("python {SCRIPT:q} < {file:q} > {os.devnull}", **rule)
    elif not WORKERS.run(job):
        raise WorkflowError(f"{job['steps'][-1]['name']} failed.")


def inputs(job):
    """What a job waits for. If it is due, Snakemake is also told to run it."""

    def find(wildcards):
        name = job.format(**wildcards)
        if not workflow.is_main_process:
            return []
        start_run()
        # A dry run does not wait to see what can be spared.
        earlier = [*checkpoints.prepared.get().output] if job != PREPARE and is_running() else []
        earlier += map(flag, SCHEDULE.waits_for(name))
        if SCHEDULE.is_due(name) or not Path(flag(name)).exists():
            workflow.dag.forcefiles.add(flag(name))
        else:
            # Only here: Snakemake overlooks a forced job behind an ancient input that is remade.
            earlier = [ancient(str(file)) for file in earlier]
        return [*earlier, *(ancient(str(file)) for file in PLAN.files[name])]

    return find


def maker(wildcards):
    return flag(MAKERS[Path(wildcards.path)])


def is_running():
    """As opposed to a dry run, --summary and the like, which change nothing."""
    return workflow.executor_plugin is not None and not workflow.dryrun


@cache
def start_run():
    dag, SCHEDULE.prepared = workflow.dag, is_running()
    targets = {SCHEDULE.makers.get(Path(os.path.relpath(f, RESULTS))) for f in dag.forcefiles}
    for job in PLAN.jobs:
        makers = (o for rule in dag.forcerules for o in rule.output)
        if job in targets or any(output.match(flag(job)) for output in makers):
            SCHEDULE.forced.add(job)
    if is_running():
        with without_traceback():
            HELD.enter_context(claim(RESULTS))
        if CONSOLE:
            CONSOLE.is_on = True
        forget(RESULTS, [step for job in SCHEDULE.forced for step in PLAN.jobs[job]], PLAN.steps)


def estimate(need):
    """A resource that grows with the language's files, and again with each retry."""
    return lambda wildcards, attempt: attempt * need(PLAN, **wildcards)


def end_with(lines, stream):
    if lines and CONSOLE:
        CONSOLE.ending = "\n".join(lines), stream
    elif lines:
        print(*lines, sep="\n", file=stream, flush=True)


def print_summary():
    lines = []
    if Path(flag("report")).exists() and Path(flag("report")).stat().st_mtime >= STARTED:
        lines = [
            "\n" + (RESULTS / SUMMARY).read_text(encoding="utf-8").partition(f"\n{DETAILS}")[0],
            f"Report: {RESULTS / REPORT}",
            f"Tables: {RESULTS / 'evaluation.tsv'} and those beside it",
            f"Patterns, models, scores and audit: {RESULTS / 'LANGUAGE'}",
        ]
    end_with([*lines, *set_aside()], sys.stdout)


def set_aside():
    moved = logged_since(STARTED, RESULTS, ASIDE)
    said = f"Files that were edited, or not this version's, are now in {RESULTS / SET_ASIDE}"
    return [said, *moved[:5], *["…"] * (len(moved) > 5)] if moved else []


def print_errors():
    if errors := list(dict.fromkeys(logged_since(STARTED, RESULTS, ERROR))):
        end_with([*set_aside(), *errors], sys.stderr)
    else:
        print(*set_aside(), sep="\n", file=sys.stderr)
