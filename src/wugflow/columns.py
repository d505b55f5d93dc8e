"""The columns that the tables share."""

from collections.abc import Iterable

ITEM = ["lemma", "form", "tag"]
"""A word as its file wrote it."""
SPELLINGS = ["spelling", "spelled_form"]
DIRECTION = ["cell", "source"]
"""The cell that is predicted, and what it is predicted from: `lemma`, or a tag."""
ENTRY = ["tap1", "tap2", *DIRECTION]
BAP, FAP = ["bap1", "bap2"], ["fap1", "fap2"]
PATTERNS = [*BAP, *FAP]

# The user names these columns, so a prefix keeps them apart from ours.
PROPERTY, KNOWN, COVARIATE = "property:", "known:", "covariate:"
PREDICTION = "prediction:"
RESPONSE_COLUMNS = {*ITEM, "language", "dataset", "measure", "item", "prompt", "class", "value"}
RESPONSE_COLUMNS |= {"n", "trial", "participant", "response", "answer", "prediction", "fold"}
"""Those of `items.tsv` and `trials.tsv`, which no model or covariate may be named."""


def prefixed(prefix: str | tuple[str, ...], columns: Iterable[str]) -> list[str]:
    return [column for column in columns if column.startswith(prefix)]
