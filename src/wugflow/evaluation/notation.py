"""Regressions in R's notation, to be run on `items.tsv` and `trials.tsv`."""

import json
import re
from collections.abc import Sequence

import pandas as pd

_RESERVED = {"if", "else", "repeat", "while", "function", "for", "next", "break", "in"}
_CALLS = {
    "linear": ("lm({})", "lmer({}, REML = FALSE)"),
    "binomial": ("glm({}, family = binomial)", "glmer({}, family = binomial)"),
    "ordinal": ("clm({})", "clmm({})"),
    "beta": ("glmmTMB({}, family = beta_family())",) * 2,
}
"""Without random intercepts, and with them."""


def variable(name: str) -> str:
    """
    >>> variable("age"), variable("reading time")
    ('age', '`reading time`')
    """
    plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9_.]*", name) and name not in _RESERVED
    return name if plain else "`" + re.sub(r"[`\\]", r"\\\g<0>", name) + "`"


def factor(name: str, levels: Sequence[str]) -> str:
    """R reads levels that all look like numbers as numbers."""
    numbers = pd.to_numeric(pd.Series(levels), errors="coerce").notna().all()
    return f"factor({variable(name)})" if numbers else variable(name)


def is_known(name: str) -> str:
    return f"!is.na({variable(name)})"


def is_informative(table: str) -> str:
    """Whether a row has rivals, and an answer among them."""
    group = "value, prompt" if table == "items" else "response, trial"
    return f"ave({group}, FUN = function(x) sum(x) * (length(x) - 1)) > 0"


def is_in(name: str, levels: Sequence[str | float]) -> str:
    """Tables put a `'` before text that a spreadsheet would run.

    >>> print(is_in("class", ["back"]), is_in("class", ["-s"]), sep="; ")
    class == "back"; class %in% c("-s", "'-s")
    """
    marked = [f"'{own}" for own in levels if isinstance(own, str) and re.match(r"\s*[-+=@]", own)]
    written = [json.dumps(level, ensure_ascii=False) for level in (*levels, *marked)]
    test = f"== {written[0]}" if len(written) == 1 else f"%in% c({', '.join(written)})"
    return f"{variable(name)} {test}"


def on_unit_scale(low: float, high: float, margin: float) -> str:
    """
    >>> on_unit_scale(-3, 3, 0.01)
    'pmin(pmax((value + 3) / 6, 0.01), 0.99)'
    """
    above = f"(value {'-' if low > 0 else '+'} {abs(low):g})" if low else "value"
    return f"pmin(pmax({above} / {high - low:g}, {margin:g}), {1 - margin:g})"


def formula(response: str, terms: Sequence[str], groups: Sequence[str], sets: str = "") -> str:
    fixed = [*terms, f"factor({sets})"] if sets else terms or ["1"]
    return f"{response} ~ " + " + ".join([*fixed, *(f"(1|{group})" for group in groups)])


def data(table: str, conditions: Sequence[str]) -> str:
    return f"subset({table}, {' & '.join(conditions)})" if conditions else table


def call(
    family: str, response: str, terms: Sequence[str], groups: Sequence[str], sets: str, data: str
) -> str:
    if not sets:
        return _CALLS[family][bool(groups)].format(
            f"{formula(response, terms, groups)}, data = {data}"
        )
    # A wide random intercept is integrated out, as the multinomial needs. A fixed one is not.
    own = len(groups)
    return (
        f"glmmTMB({formula(response, terms, [*groups, sets])}, data = {data}, family = poisson, "
        f"start = list(theta = c({'0, ' * own}7)), map = list(theta = factor(c({'1, ' * own}NA))), "
        'control = glmmTMBControl(rank_check = "adjust"))'
    )
