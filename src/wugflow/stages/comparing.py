"""From a measure's tables to what the statistics take, for the workflow and for `evaluate`."""

from collections.abc import Collection

import pandas as pd

from wugflow.columns import COVARIATE, RESPONSE_COLUMNS, prefixed
from wugflow.data.audit import Audit
from wugflow.data.responses.measures import Measured
from wugflow.data.table import BLANK, as_numbers
from wugflow.evaluation.designs import MARGIN
from wugflow.evaluation.measurement import Measurement, Scores
from wugflow.evaluation.tables import Comparison


def measurement(measured: Measured, classes: pd.Series, models: Collection[str]) -> Measurement:
    """`classes` are by item, for those that the user gave none."""
    facts, responses, trials = measured
    stated = responses["class"]
    responses = responses.assign(
        **{"class": stated.mask(stated == "", responses["item"].map(classes))}
    ).set_index("response_id")

    def free(name: str) -> str:
        """A formula and `trials.tsv` must mean the same column by a name, such as `trial`."""
        return f"{name}.covariate" if name in RESPONSE_COLUMNS or name in models else name

    def with_covariates(table: pd.DataFrame) -> pd.DataFrame:
        own = {c.removeprefix(COVARIATE): table[c] for c in prefixed(COVARIATE, table)}
        # The columns of another measure, with which this one was stored, are empty.
        own = {name: text for name, text in own.items() if text.notna().any()}
        for name in own.keys() & facts["covariates"]:
            text = own[name].mask(own[name].isin(BLANK))
            own[name] = as_numbers(text.fillna("")) if name in facts["numeric"] else text
        named = {COVARIATE + free(name): values for name, values in own.items()}
        return table.drop(columns=prefixed(COVARIATE, table)).assign(**named)

    return Measurement(
        facts["kind"],
        tuple(facts["scale"]) if facts["scale"] else None,
        facts["aggregate"] or "mean",
        with_covariates(responses),
        with_covariates(trials),
        list(map(free, facts["covariates"])),
        list(map(free, facts["interactions"])),
    )


def given_scores(name: str, table: pd.DataFrame, logarithms: bool | None, audit: Audit) -> Scores:
    """Scores from a file. Negative ones have no shares, unless they are logarithms."""
    if logarithms is None and (logarithms := bool((table["score"] < 0).any())):
        audit.read(f"scores of {name} taken as logarithms", len(table), "some are negative")
    return Scores(table, bool(logarithms))


def audit_ends(comparison: Comparison, measure: str, audit: Audit) -> None:
    if moved := max(comparison.models["items_at_ends"], default=0):
        detail = f"for the AIC of {measure}, they are kept {MARGIN:.1%} inside it"
        audit.read("ratings at an end of the scale", moved, detail)
