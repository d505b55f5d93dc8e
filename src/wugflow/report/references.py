"""The works that the methods text cites."""

_WORKS = {
    "Albright and Hayes": (
        "Albright, A. and Hayes, B. (2003). Rules vs. analogy in English past tenses: a "
        "computational/experimental study. Cognition 90(2), 119–161."
    ),
    "Calderone": (
        "Calderone, B., Hathout, N. and Bonami, O. (2021). Not quite there yet: combining "
        "analogical patterns and encoder-decoder networks for cognitively plausible inflection. "
        "Proceedings of the 18th SIGMORPHON Workshop."
    ),
    "Goldwater and Johnson": (
        "Goldwater, S. and Johnson, M. (2003). Learning OT constraint rankings using a maximum "
        "entropy model. Proceedings of the Stockholm Workshop on Variation within Optimality "
        "Theory, 111–120."
    ),
    "Kackar and Harville": (
        "Kackar, R. N. and Harville, D. A. (1984). Approximations for standard errors of "
        "estimators of fixed and random effects in mixed linear models. Journal of the American "
        "Statistical Association 79(388), 853–862."
    ),
    "Nosofsky": (
        "Nosofsky, R. M. (1990). Relations between exemplar-similarity and likelihood models of "
        "classification. Journal of Mathematical Psychology 34(4), 393–418."
    ),
    "Rubehn": (
        "Rubehn, A., Nieder, J., Forkel, R. and List, J.-M. (2024). Generating feature vectors "
        "from phonetic transcriptions in cross-linguistic data formats. Proceedings of the Society "
        "for Computation in Linguistics."
    ),
    "Satterthwaite": (
        "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance "
        "components. Biometrics Bulletin 2(6), 110–114."
    ),
}
OF_MODELS = dict.fromkeys(["m1", "m2", "m3", "m4"], "Calderone, Hathout and Bonami 2021")
OF_MODELS |= {"mgl": "Albright and Hayes 2003", "gcm": "Nosofsky 1990"}
OF_MODELS |= {"maxent": "Goldwater and Johnson 2003"}


def cited(text: str) -> list[str]:
    return [work for authors, work in _WORKS.items() if authors in text]
