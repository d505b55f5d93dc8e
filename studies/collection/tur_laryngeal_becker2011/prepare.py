import pandas as pd

VOICED = {"p": "b", "t": "d", "ʧ": "ʤ", "k": "ɡ"}
VOWELS = "aeiouyøɯ"


def alternating(lemma):
    *stem, stop = lemma.split()
    lost = stop == "k" and stem[-1] in VOWELS
    return " ".join([*stem, *([] if lost else [VOICED[stop]]), "i"])


def prepare(files):
    wugs = pd.read_table(files["testing.txt"], names=["lemma", "share"]).assign(n=24)
    rivals = {"faithful": wugs["lemma"] + " i", "alternating": wugs["lemma"].map(alternating)}
    return {"items.tsv": wugs.assign(**rivals)}
