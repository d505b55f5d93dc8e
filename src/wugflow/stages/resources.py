"""What a job asks a cluster for: a few times what it needs on a current core."""

from math import ceil

from wugflow.stages.plan import Plan


def memory(plan: Plan, language: str, model: str | None = None) -> int:
    torch = 3500 if plan.settings.gpu else 600
    base = 600 + (torch if model and plan.kind(language, model).neural else 0)
    return ceil(base + 80 * plan.megabytes(language))


def minutes(plan: Plan, language: str) -> int:
    return ceil(5 + plan.megabytes(language) * plan.settings.patterns.variables**2 / 2)


def model_minutes(plan: Plan, language: str, model: str) -> int:
    if not plan.kind(language, model).neural:
        return minutes(plan, language)
    trainings = len(plan.jobs[f"{language}/score.{model}"]) - 1
    settings = plan.study.model(language, model).settings
    size = max(1.0, (settings["units"] / 64) ** 2) * max(1.0, 128 / settings["batch_size"]) ** 0.5
    passes: int = settings["epochs"] * settings["seeds"] * trainings
    return minutes(plan, language) + ceil(
        5 + 0.15 * plan.megabytes(language) * passes * float(size)
    )
