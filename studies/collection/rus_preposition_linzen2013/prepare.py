import re

import pandas as pd

PAIRED = dict(zip("бвгдзклмнпрстфх", "bvɡdzklmnprstfx", strict=True))
UNPAIRED = {"ж": "ʐ", "ш": "ʂ", "ц": "ts", "ч": "tɕ", "щ": "ɕː", "й": "j"}
VOWELS = dict(zip("аоуэыяёюеи", "aoueiaouei", strict=True))
SOFT = "яёюеиь"
CYRILLIC = str.maketrans("bvgdzkmnprstfxiu", "бвгдзкмнпрстфхиу")
CELLS = {"inst": "S+INS", "gen": "S+GEN"}
REVERSED = ["xsin", "xsUm", "kup"]


def ipa(word):
    """An apostrophe follows the stressed vowel, unless that is ё."""
    word, sounds = word.replace("`", ""), []
    for before, letter, after in zip(" " + word, word, word[1:] + " ", strict=False):
        if letter in PAIRED:
            sounds.append(PAIRED[letter] + "ʲ" * (after in SOFT))
        elif letter in UNPAIRED:
            sounds.append(UNPAIRED[letter])
        elif letter in VOWELS:
            glide = before == "ь" or (letter in SOFT[:4] and before not in PAIRED | UNPAIRED)
            sounds += ["j"] * glide + ["ˈ" * (after == "'" or letter == "ё") + VOWELS[letter]]
    return " ".join(sounds)


def instrumental(wug):
    """A capital is the stressed vowel. Without one, the ending is stressed."""
    stem = re.sub("[IU]", lambda vowel: vowel[0].lower() + "'", wug).replace("sh", "ш")
    return ipa(stem.translate(CYRILLIC) + ("ом" if "'" in stem else "о'м"))


def prepare(files):
    nouns = pd.read_csv(files["s_rnc_unpruned.csv"])
    lexicon = pd.DataFrame(
        {"lemma": ipa(noun), "form": f"{s} {ipa(noun)}", "tag": CELLS[case], "count": count}
        for noun, case, *counts in nouns[["form", "case", "noep", "ep"]].to_numpy()
        for s, count in zip(("s", "s o"), counts, strict=True)
        if count
    )
    answers = pd.read_csv(files["responses.csv"]).query("word != 'xrix'")
    trials = pd.DataFrame(
        {
            "participant": person,
            "lemma": instrumental(wug),
            "form": f"{s} {instrumental(wug)}",
            "class": s.replace(" ", ""),
            "chosen": int((s == "s") == (s_better != (wug in REVERSED))),
        }
        for person, wug, s_better in answers[["subject", "word", "s_better"]].to_numpy()
        for s in ("s", "s o")
    )
    return {"lexicon.tsv": lexicon, "trials.tsv": trials}
