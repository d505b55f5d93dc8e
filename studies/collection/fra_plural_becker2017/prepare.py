import pandas as pd


def prepare(files):
    lexicon = pd.read_table(
        files["training.txt"], names=["lemma", "form", "share"], usecols=range(3)
    )
    wugs = pd.read_table(files["testing.txt"], names=["lemma", "mean"], usecols=range(2))
    wugs = wugs[wugs["lemma"].str.endswith(("a l", "a j"))]
    return {
        "lexicon.tsv": lexicon.dropna(),
        "items.tsv": wugs.assign(faithful=wugs["lemma"], alternating=wugs["lemma"].str[:-3] + "o"),
    }
