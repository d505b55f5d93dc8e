"""Classes for forms that were given none."""

import pandas as pd


def frequency_classes(wugs: pd.DataFrame, train: pd.DataFrame) -> pd.Series:
    """Classes for wugs that have none: is a form's BAP the commonest among its lemma's forms?

    That is the regular form, in a language that has one.
    """
    series = ["cell", "bap1", "bap2"]
    counts = train.groupby(series).size().rename("count")
    frequency = wugs.join(counts, on=series)["count"].fillna(0)
    highest = frequency.groupby([wugs["dataset"], wugs["tap1"], wugs["cell"]]).transform("max")
    return (frequency == highest).map({True: "commonest", False: "rarer"})
