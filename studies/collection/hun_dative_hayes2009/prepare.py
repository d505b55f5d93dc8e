import re

import pandas as pd
import xlrd

SOUNDS = {
    "dzs": "dʒ",
    "cs": "tʃ",
    "dz": "dz",
    "gy": "ɟ",
    "ly": "j",
    "ny": "ɲ",
    "sz": "s",
    "ty": "c",
}
SOUNDS |= {"zs": "ʒ", "c": "ts", "s": "ʃ", "x": "k s", "w": "v", "y": "i", "a": "ɒ", "e": "ɛ"}
SOUNDS |= {"á": "aː", "é": "eː", "í": "iː", "ó": "oː", "ú": "uː"}
SOUNDS |= {"ö": "ø", "ő": "øː", "ü": "y", "ű": "yː"}
CLASSES = {"nak": "back", "nek": "front"}


def ipa(word):
    # A long consonant doubles only the first of its two letters: ssz is sz twice.
    word = re.sub(r"ccs|ggy|lly|nny|ssz|tty|zzs", lambda long: long[0][1:] * 2, word.lower())
    letters = re.findall("|".join([*SOUNDS, "."]), word)
    return " ".join(SOUNDS.get(letter, letter) for letter in letters)


def dative(stem, suffix):
    long = re.sub("a$", "á", re.sub("e$", "é", stem))
    return {
        "lemma": ipa(stem),
        "form": f"{ipa(long)} {ipa(suffix)}",
        "spelling": stem,
        "spelled form": long + suffix,
    }


def prepare(files):
    stems = pd.read_table(files["HungarianFromGoogleRevised.txt"], keep_default_na=False)
    lexicon = pd.DataFrame(
        dative(stem, suffix) | {"count": count}
        for stem, *counts in stems.iloc[:, [3, 5, 6]].to_numpy()
        for suffix, count in zip(CLASSES, counts, strict=True)
        if count
    )
    survey = files["HayesZurawSiptarLonde_webSurveyData.xls"].read()
    sheet = xlrd.open_workbook(file_contents=survey).sheet_by_index(0)
    rows = zip(*(sheet.col_values(column, 1) for column in (1, 4, 7)), strict=True)
    trials = pd.DataFrame(
        dative(stem, suffix)
        | {"participant": int(person), "class": CLASSES[suffix], "chosen": int(suffix == answer)}
        for person, stem, answer in rows
        for suffix in CLASSES
    )
    return {"lexicon.tsv": lexicon, "trials.tsv": trials}
