"""Which jobs are due, and what each must wait for."""

from wugflow.reruns.receipts import is_current
from wugflow.reruns.records import fingerprint
from wugflow.stages.plan import Plan


class Schedule:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.results = plan, plan.study.results
        self.makers = {
            path: job for job, steps in plan.jobs.items() for step in steps for path in step.writes
        }
        self.forced: set[str] = set()
        self.prepared = True
        """Whether all languages will have been prepared before any other job is asked about."""
        self._due: dict[str, bool] = {}
        self._trainers: dict[str, str] = {}

    def is_due(self, job: str) -> bool:
        if job not in self._due:
            self._due[job] = (
                job in self.forced
                or any(map(self.is_due, self._needs(job)))
                or not all(
                    is_current(self.results, step, step.request(self.results))
                    for step in self.plan.jobs[job]
                )
            )
        return self._due[job]

    def spared(self) -> set[str]:
        """The jobs that have so far been found not to be due."""
        return {job for job, due in list(self._due.items()) if not due}

    def waits_for(self, job: str) -> list[str]:
        """The jobs whose results it reads, and any that trains the very same model before it."""
        trainings = self._trainings(job) if self.is_due(job) else []
        if trainings and not self._trainers:
            for other in reversed(self.plan.jobs):
                self._trainers |= dict.fromkeys(self._trainings(other), other)
        twins = [self._trainers[request] for request in trainings]
        return [other for other in dict.fromkeys([*self._needs(job), *twins]) if other != job]

    def _needs(self, job: str) -> list[str]:
        makers = (self.makers.get(path, job) for step in self.plan.jobs[job] for path in step.reads)
        needs = [maker for maker in dict.fromkeys(makers) if maker != job]
        return [m for m in needs if not (self.prepared and self.plan.jobs[m][0].stage == "read")]

    def _trainings(self, job: str) -> list[str]:
        return [
            fingerprint(s.request(self.results)) for s in self.plan.jobs[job] if s.stage == "train"
        ]
