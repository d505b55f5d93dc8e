"""The public data's tables as measurements, for the tests and the benchmarks of statistics."""

import pandas as pd
from simulated_studies import measured

from wugflow.evaluation.comparison import Measurement

SCALES = {"likert_deu": (1, 5), "slider_deu": (0, 7)}


def rated(lemmas, values, scale):
    """Items with one rating each, all of one class."""
    rows = range(len(values))
    columns = {"item": rows, "lemma": list(lemmas), "prompt": rows, "class": "", "n": float("nan")}
    return Measurement("rating", scale, "mean", pd.DataFrame(columns | {"value": list(values)}))


def oracle(path):
    """One of the tables that R was given, and its predictors `a` and `b` as scores."""
    data = pd.read_table(path, dtype={"participant": "str", "lemma": "str"})
    data["trial"] = data.index
    if "item" not in data:  # A choice, of which the table has one side.
        other = data.assign(a=1 - data["a"], b=1 - data["b"])
        for column, whole in (("chosen", 1), ("k", data.get("n"))):
            if column in data:
                other[column] = whole - data[column]
        data = pd.concat([data.assign(**{"class": "this"}), other.assign(**{"class": "vs"})])
        data["item"] = data["lemma"] + data["class"]
    data["item"] = data["response_id"] = pd.factorize(data["item"])[0]
    data["prompt"] = pd.factorize(data["lemma"])[0]
    items = data.drop_duplicates("item").set_index("response_id")
    responses, scores = items[["item", "lemma", "prompt", "class"]], items[["a", "b"]]
    if "k" in data:
        n = items.groupby("prompt")["k"].transform("sum").astype(float)
        kind = "choice" if "n" in data else "production"
        return Measurement(kind, None, "mean", responses.assign(value=items["k"] / n, n=n)), scores
    kind, column = ("rating", "rating") if "rating" in data else ("choice", "chosen")
    trials = data[["trial", "participant", "response_id"]].assign(response=1.0 * data[column])
    return measured(kind, responses, trials.reset_index(drop=True), SCALES.get(path.stem)), scores
