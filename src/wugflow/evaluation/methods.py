"""The methods paragraph on the statistics, of just those that a study's tables hold."""

import numpy as np
import pandas as pd

from wugflow.evaluation import ceiling
from wugflow.evaluation.designs import MARGIN
from wugflow.evaluation.mixed.fit import FITTED
from wugflow.evaluation.panels import total_panels
from wugflow.evaluation.tables import EARNED, STATISTICS
from wugflow.evaluation.wording import listed

_SHARES = {"choice": "choices", "production": "productions"}
_FAMILIES = {
    "ordinal": "cumulative logit",
    "multinomial": "multinomial, written as a Poisson model",
}
_CEILINGS = {
    ceiling.MEANS: "each participant's deviations from the items' means",
    ceiling.MEDIANS: "the agreement of medians with means and between halves of the participants",
    ceiling.COUNTS: "the binomial variance of the shares",
}


def methods(
    models: pd.DataFrame,
    regressions: pd.DataFrame,
    additions: pd.DataFrame,
    replicates: pd.DataFrame,
) -> str:
    """From the stacked tables. It is empty if nothing was compared."""
    models = models[models["n"] > 0]
    if models.empty:
        return ""
    sentences = [
        *_correlations(models),
        *_regressions(models, regressions[regressions["status"] == FITTED]),
        *_inference(models, regressions, additions, replicates),
    ]
    return " ".join(sentences)


def _correlations(models: pd.DataFrame) -> list[str]:
    found, shares = [], models[models["kind"] != "rating"]
    if len(shares):
        kinds = listed([_SHARES[kind] for kind in shares["kind"].unique()])
        logs = list(shares.loc[shares["logarithms"], "model"].unique())
        softmax = f", by a softmax for the log scores of {listed(logs)}" if logs else ""
        found.append(
            f"For {kinds}, a model's prediction was a form's share of the scores of the forms "
            f"among which an answer picked{softmax}."
        )
        if shares["items_left_out"].any():
            found.append(
                "Forms with no rival, and prompts with no answer among their forms, were left out."
            )
    if len(shares) < len(models):
        found.append("For ratings, a model's prediction was its score.")
    within = models.loc[models["r_within"].notna(), "kind"]
    taken = ["the class's mean for ratings"] if (within == "rating").any() else []
    if (within != "rating").any():
        taken.append("the shares fitted by a multinomial with an intercept for each class")
    if taken:
        found.append(
            "r_within is Pearson's r between predictions and the items' responses, after taking "
            f"from each what the classes of forms explain: {', and otherwise '.join(taken)}."
        )
    if (within == "production").any():
        found.append("It counts only the productions that matched a listed form.")
    if ways := [_CEILINGS[way] for way in models["ceiling_method"].unique() if way]:
        found.append(f"Noise ceilings were estimated from {listed(ways, 'or')}.")
    return found


def _regressions(models: pd.DataFrame, fits: pd.DataFrame) -> list[str]:
    if fits.empty:
        return []
    # A model's own formula says more than the one without a prediction, where there is one.
    panel = ["language", "dataset", "measure", "family"]
    fullest = fits.assign(length=fits["formula"].str.len()).reset_index(drop=True)
    fullest = fullest.sort_values("length", kind="stable").drop_duplicates(panel, keep="last")
    measures = len(fullest.drop_duplicates(panel[:-1]))
    described = []
    for (family, formula), own in fullest.sort_index().groupby(["family", "formula"], sort=False):
        places = [
            f"{measure} in {listed(where.unique())}"
            for measure, where in own.groupby("measure", sort=False)["language"]
        ]
        where = f" ({'; '.join(places)})" if len(own) < measures else ""
        described.append(f"{_FAMILIES.get(family, family)}, {formula}{where}")
    laplace = fits[fits["family"] != "linear"].filter(regex="_variance$").notna().any(axis=None)
    found = [
        "Regressions were fitted by maximum likelihood"
        + (", with the Laplace approximation for random intercepts" if laplace else "")
        + f". In R's notation they were: {'; '.join(described)}."
    ]
    if (fits["family"] == "beta").any():
        found.append(
            "The AIC of ratings is that of the beta regression, with a logit link; ratings were "
            f"rescaled to the unit interval and kept {MARGIN:g} inside it."
        )
    if models["aic_reversed"].any():
        found.append("In comparisons of AIC, a negative slope was held at 0.")
    return found


def _inference(
    models: pd.DataFrame,
    regressions: pd.DataFrame,
    additions: pd.DataFrame,
    replicates: pd.DataFrame,
) -> list[str]:
    found = []
    if has_intervals := bool(replicates[list(STATISTICS)].notna().any(axis=None)):
        found.append(
            "The 95% intervals are from a jackknife over lemmas with t quantiles, on Fisher's z "
            "scale for correlations. They generalise to other lemmas, not to other participants."
        )
    if replicates[EARNED].notna().any():
        found.append(
            "For the AIC they were made on the signed root of the likelihood ratio, and one Newton "
            "step stood for each refit."
        )
    totals = [panel.standings for panel in total_panels(models, replicates)]
    if any(own["pearson"].values for own in totals):
        aics = "AICs were summed and " if any(own[EARNED].values for own in totals) else ""
        found.append(f"Over languages, {aics}correlations were averaged.")
    if additions["p"].notna().any():
        found.append(
            "The leading model was tested against each other one, both ways, by adding its "
            "prediction to the other's regression."
        )
    errors = pd.concat([regressions["df_error"], additions["df_error"]]).dropna()
    references = []
    if np.isfinite(errors).any():
        references.append(
            "F, as approximated by Satterthwaite (1946) and Kackar and Harville (1984)"
        )
    if np.isinf(errors).any():
        references.append("χ² where no variance was estimated")
    if references:
        found.append(f"Likelihood ratios were referred to {', or to '.join(references)}.")
    if has_intervals or references:
        found.append("Nothing was corrected for multiple comparisons.")
    return found
