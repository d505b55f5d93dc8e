import re

import pandas as pd

SOUNDS = {"r r": "r", "r": "ɾ", "y": "j e", "q": "w e", "C": "tʃ", "N": "ŋ"}
DIPHTHONGS = {"e": "j e", "o": "w e"}


def ipa(word):
    return re.sub("|".join(SOUNDS), lambda letters: SOUNDS[letters[0]], word)


def diphthongised(root):
    return re.sub("[eo](?=[^eo]*$)", lambda vowel: DIPHTHONGS[vowel[0]], root)


def prepare(files):
    lexicon = pd.read_table(files["spanish_train.txt"], names=["lemma", "form"]).dropna().map(ipa)
    wugs = pd.read_table(files["spanish_test.txt"], names=["lemma", "share"])
    roots = wugs["lemma"].map(ipa)
    items = wugs.assign(lemma=roots, faithful=roots, diphthong=roots.map(diphthongised))
    return {"lexicon.tsv": lexicon, "items.tsv": items}
