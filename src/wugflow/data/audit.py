"""What was read, and what in it deserves a look."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import pandas as pd

_EXAMPLES = 12


class Finding(NamedTuple):
    topic: str
    number: int
    detail: str
    look: bool


class Audit(list[Finding]):
    @classmethod
    def from_json(cls, findings: Iterable[list[Any]]) -> Self:
        return cls(Finding(*finding) for finding in findings)

    def read(self, topic: str, number: int, detail: str = "") -> None:
        self.append(Finding(topic, int(number), detail, look=False))

    def flag(
        self, topic: str, examples: Iterable[str], advice: str = "", every: bool = False
    ) -> None:
        """Record something that deserves a look, if there is any of it."""
        if cases := list(examples):
            distinct = list(dict.fromkeys(cases))
            most = len(distinct) if every else _EXAMPLES
            shown = "; ".join(distinct[:most]) + ("; …" if len(distinct) > most else "")
            self.append(Finding(topic, len(cases), f"{advice}: {shown}" if advice else shown, True))

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self, columns=["topic", "count", "detail", "look"])

    def line(self) -> str:
        read = ", ".join(f"{f.number:,} {f.topic}" for f in self if not f.look)
        return f"{read}. Look at: {self.looks()}." if self.looks() else f"{read}."

    def looks(self) -> str:
        return ", ".join(f"{f.topic} ({f.number:,})" for f in self if f.look)


def pairs(rows: pd.DataFrame) -> list[str]:
    return list((rows["lemma"] + " → " + rows["form"]).tolist())
