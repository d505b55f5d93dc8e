"""What a job asks a cluster for: a few times what it needs on a current core."""

from math import ceil

from wugflow.settings.declaration import Needs
from wugflow.settings.neural import NetworkSettings
from wugflow.stages.plan import Plan


def memory(plan: Plan, language: str, model: str | None = None) -> int:
    needs = plan.study.kinds[model].declared.needs if model else Needs()
    cuda = 2900 * (needs.queue and plan.settings.gpu)
    return ceil(600 + needs.memory_mb + cuda + 80 * plan.megabytes(language))


def minutes(plan: Plan, language: str) -> int:
    return ceil(5 + plan.megabytes(language) * plan.settings.patterns.variables**2 / 2)


def model_minutes(plan: Plan, language: str, model: str) -> int:
    declared = plan.study.kinds[model].declared
    if not issubclass(declared.Settings, NetworkSettings):
        return minutes(plan, language) + 60 * declared.needs.queue
    trainings = len(plan.jobs[f"{language}/score.{model}"]) - 1
    settings = plan.study.model(language, model).settings
    size = max(1.0, (settings["units"] / 64) ** 2) * max(1.0, 128 / settings["batch_size"]) ** 0.5
    passes: int = settings["epochs"] * settings["seeds"] * trainings
    return minutes(plan, language) + ceil(
        5 + 0.15 * plan.megabytes(language) * passes * float(size)
    )
