import json
import re

import pandas as pd

SUFFIXES = {"ity": "ɪti", "ness": "nəs"}
BEFORE_ITY = {"able": "abil", "ive": "iv", "ous": "os"}


def spelt(base, suffix):
    if suffix == "ity":
        base = re.sub("(able|ive|ous)$", lambda ending: BEFORE_ITY[ending[0]], base)
    return base + suffix


def prepare(files):
    lines = [line for name in files if name.endswith(".in") for line in files[name]]
    rows = [line.decode().strip().split("\t") for line in lines]
    lexicon = pd.DataFrame(
        [(" ".join(r[0]), " ".join(r[1]), r[2], r[3]) for r in rows if len(r) == 6],
        columns=["lemma", "form", "count", "spelling"],
    )
    sounds = dict(line.decode().split() for line in files["nonce.txt"])
    trials = pd.DataFrame(
        {
            "participant": participant,
            "lemma": " ".join(sounds[base]),
            "form": " ".join(sounds[base] + SUFFIXES[suffix]),
            "class": suffix,
            "chosen": int(suffix == answer),
            "spelling": base,
            "spelled form": spelt(base, suffix),
        }
        for base, answers in json.load(files["survey_responses.json"]).items()
        for participant, answer in answers.items()
        if answer
        for suffix in SUFFIXES
    )
    return {"lexicon.tsv": lexicon, "trials.tsv": trials}
