"""How much a prediction lowers the AIC of a regression."""

from typing import Any

import numpy as np
import pandas as pd

from wugflow.evaluation.intervals import MIN_LEMMAS, earned_aic, interval, root_deviations
from wugflow.evaluation.mixed.fit import FITTED
from wugflow.evaluation.mixed.inference import without_each_lemma
from wugflow.evaluation.regression import Regression, Result
from wugflow.evaluation.tables import EARNED


def gain(regression: Regression, result: Result) -> tuple[dict[str, Any], pd.Series | None]:
    """The AIC's columns, and each lemma's deviation in `signed_root`.

    The AIC rewards a slope of either sign. What is earned is the AIC with the slope kept from
    falling below 0, so a reversed model pays for its slope and gains nothing.
    """
    null, fit = regression.null.fit, result.fit
    status = fit.status if null.status == FITTED else null.status
    found = {
        "aic_family": regression.design.family,
        "aic_status": status,
        "aic_intercept": null.aic,
    }
    if status != FITTED:
        return found, None
    delta, root = fit.aic - null.aic, np.sqrt(max(2 * (fit.loglik - null.loglik), 0))
    cost = 2.0 * (len(fit.basis.names) - len(null.basis.names))
    sign = -1 if regression.mean_slope(result) < 0 else 1
    found |= {"aic": fit.aic, "delta_aic": delta, EARNED: cost if sign < 0 else delta}
    found |= {"signed_root": sign * root, "aic_reversed": sign < 0}
    if len(regression.lemmas) < MIN_LEMMAS:
        return found, None
    parts = root_deviations(sign * root, 2 * (without_each_lemma(fit) - without_each_lemma(null)))
    parts *= bool(cost)  # Without a term of its own, it is the same regression.
    for name, centre in (("delta_aic", root), (EARNED, sign * root)):
        ends = interval(earned_aic([centre], [parts], cost), len(parts) - 1)
        found[f"{name}_low"], found[f"{name}_high"] = ends
    return found, pd.Series(parts, regression.lemmas)
