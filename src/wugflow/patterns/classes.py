"""Classes for the forms that the user gave none."""

import pandas as pd

from wugflow.columns import DIRECTION
from wugflow.patterns.alignment import bap
from wugflow.phonology.alphabet import Alphabet

OTHER = "other"
_FEW_LEMMAS = 5


def change_classes(items: pd.DataFrame) -> pd.Series:
    """Each form's change, which is its BAP. Those that few lemmas have are pooled as `other`.

    >>> words = {"tap1": "z ɪ ŋ", "tap2": ["z ɪ ŋ d", "z ʌ ŋ"], "tag": "PST", "cell": "PST"}
    >>> change_classes(pd.DataFrame(words)).tolist()
    ['X → Xd', 'XɪX → XʌX']
    """
    alphabet = Alphabet()

    def change(lemma: str, form: str) -> str:
        halves = bap(alphabet.encode(lemma), alphabet.encode(form))
        left, right = (alphabet.decode(half).replace("+", "X").replace(" ", "") for half in halves)
        return f"{left} → {right}"

    changes = pd.Series(map(change, items["tap1"], items["tap2"]), items.index, dtype="str")
    lemmas = items["tap1"].groupby([items["cell"], changes]).transform("nunique")
    enough = (items["tap1"].groupby(items["cell"]).transform("nunique") / 2).clip(upper=_FEW_LEMMAS)
    changes = changes.where(lemmas >= enough, OTHER)
    if items["cell"].nunique() > 1:
        return items["tag"].groupby(items["cell"]).transform("min") + ": " + changes
    return changes


def frequency_classes(wugs: pd.DataFrame, train: pd.DataFrame) -> pd.Series:
    """Is a form's BAP the commonest among its lemma's forms?

    That is the regular form, in a language that has one.
    """
    series = [*DIRECTION, "bap1", "bap2"]
    counts = train.groupby(series)["weight"].sum().rename("entries")
    frequency = wugs.join(counts, on=series)["entries"].fillna(0)
    highest = frequency.groupby([wugs["dataset"], wugs["tap1"], wugs["cell"]]).transform("max")
    return (frequency == highest).map({True: "commonest", False: "rarer"})
