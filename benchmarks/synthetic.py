"""Generated languages of any size, with simulated ratings."""

import json
import random
from collections.abc import Callable
from pathlib import Path

Word = list[str]
ONSETS = "p,t,k,b,d,g,m,n,l,r,s,f,v,z,ʃ,h,s t,p l,k r,b r,s p,t r,f l,s n".split(",")  # noqa: SIM905
VOWELS = ["a", "ɛ", "ɪ", "ɔ", "ʊ", "iː", "uː", "eː", "oː", "aɪ"]
CODAS = ["", "n", "l", "r", "t", "k", "s", "m", "p", "d", "ŋ", "n d", "s t"]
PARTICLES = [""] * 12 + ["a n", "ʊ m", "f ɔ r", "ɪ n", "a p"]


def stems(rng: random.Random, count: int, syllables: tuple[int, int] = (1, 3)) -> list[Word]:
    def skewed(options: list[str]) -> str:
        return options[int(len(options) * rng.random() ** 1.7)]

    found: dict[str, None] = {}
    while len(found) < count:
        parts = [skewed(o) for _ in range(rng.randint(*syllables)) for o in (ONSETS, VOWELS, CODAS)]
        found[" ".join(" ".join(parts).split())] = None
    return [stem.split() for stem in found]


def affix(cell: int) -> Word:
    return " ".join(o[cell * n % len(o)] for o, n in ((ONSETS, 5), (VOWELS, 1), (CODAS, 1))).split()


def weak(stem: Word, cell: int) -> Word:
    linked = [*stem, "ə"] if stem[-1] in ("t", "d") else stem
    return (["g", "ə"] if cell % 5 == 4 else []) + linked + affix(cell)


def strong(stem: Word, cell: int) -> Word:
    last = max(i for i, segment in enumerate(stem) if segment in VOWELS)
    vowel = VOWELS[(VOWELS.index(stem[last]) + 1 + cell % 3) % len(VOWELS)]
    return [*stem[:last], vowel, *stem[last + 1 :], "ə"]


def row(stem: Word, inflect: Callable[[Word, int], Word], cell: int, particle: str = "") -> str:
    lemma, form = " ".join([*stem, "ə", "n"]), " ".join(inflect(stem, cell))
    if particle:
        lemma, form = f"{particle} {lemma}", f"{form} + {particle}"
    return f"{lemma}\t{form}\tV;C{cell}"


def lexicon(entries: int, shape: str = "realistic", seed: int = 0) -> list[str]:
    rng = random.Random(seed)
    if shape == "one huge series":
        return [row(s, lambda s, _: [*s, "ə", "n", "t"], 0) for s in stems(rng, entries)]
    if shape == "tiny series":
        endings = stems(rng, entries // 3, (2, 2))
        words = enumerate(stems(rng, entries // 3 * 3))
        return [row(s, lambda s, _, i=i: s + endings[i // 3], 0) for i, s in words]
    cells = 400 if shape == "400 cells" else 10
    rows = []
    for stem in stems(rng, entries // cells, (40, 45) if shape == "long words" else (1, 3)):
        inflect = strong if rng.random() < (0.6 if stem[-1] == "ŋ" else 0.04) else weak
        particle = rng.choice(PARTICLES)
        rows += [row(stem, inflect, cell, particle) for cell in range(cells)]
    return rows


def write(path: Path, rows: list[str]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(rows) + "\n", encoding="utf-8")
    return path


def language(folder: Path, name: str, entries: int, wugs: int, seed: int = 0) -> None:
    rng = random.Random(-seed - 1)
    write(folder / f"{name}.train", lexicon(entries, seed=seed))
    write(folder / "SIMULATED.md", ["The ratings here are simulated."])
    rated = [
        f"{row(stem, inflect, 0)}\t{mean + rng.uniform(-1.5, 1.5):.2f}"
        for stem in stems(rng, wugs // 2)
        for inflect, mean in ((weak, 5), (strong, 3))
    ]
    write(folder / f"{name}.judgements.dev", rated)


def _study(folder: Path, words: list[str], header: str = "", **inputs: object) -> Path:
    write(folder / "words.tsv", [f"lemma\tform\ttag{header}", *words])
    settings = {"models": ["m4", "mgl", "gcm", "maxent", "speaker"], "holdout": 0}
    settings["inputs"] = {"x": {"lexicon": "words.tsv", "wugs": "wugs.tsv", **inputs}}
    return write(folder / "study.yaml", [json.dumps(settings)])


def _wugs(rng: random.Random) -> list[str]:
    return [row(stem, inflect, 0) for stem in stems(rng, 250) for inflect in (weak, strong)]


def _words(rng: random.Random, count: int) -> list[str]:
    return [row(stem, strong if rng.random() < 0.2 else weak, 0) for stem in stems(rng, count)]


def choices(folder: Path, size: int) -> Path:
    rng = random.Random(0)
    write(folder / "wugs.tsv", wugs := _wugs(rng))
    rivals = [(wugs[i : i + 2], rng.uniform(0.1, 0.9)) for i in range(0, len(wugs), 2)]
    for person in range(100 * size):
        picked = [pair[rng.random() < share] for pair, share in rivals]
        write(folder / "raw" / f"{person}.tsv", ["lemma\tresponse\ttag", *picked])
    responses = {"choice": {"file": "raw/*.tsv", "kind": "choice"}}
    return _study(folder, _words(rng, 2000), responses=responses)


def properties(folder: Path, size: int) -> Path:
    rng, names = random.Random(0), [f"p{n}" for n in range(10 * size)]
    header = "\t" + "\t".join(names)

    def described(rows: list[str]) -> list[str]:
        return ["\t".join([own, *rng.choices("abc", k=len(names))]) for own in rows]

    write(folder / "wugs.tsv", [f"lemma\tform\ttag{header}", *described(_wugs(rng))])
    return _study(folder, described(_words(rng, 5000)), header, properties=names)


def variation(folder: Path, size: int) -> Path:
    rng = random.Random(0)
    write(folder / "wugs.tsv", _wugs(rng))
    words = [
        row(stem, inflect, 0) for stem in stems(rng, 5000 * size) for inflect in (weak, strong)
    ]
    return _study(folder, [f"{word}\t{rng.randint(1, 999)}" for word in words], "\tcount")
