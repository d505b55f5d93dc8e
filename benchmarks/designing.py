"""What `nonce`, `design` and `power` achieve: the tables of docs/designing.md."""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from measure import WORK
from speed import Row

import wugflow

RUN = WORK / "designing"
RUSSIAN, ENGLISH = "rus_preposition_linzen2013", "eng_ityness_hofmann2025"
LEXICONS = {
    "English": ("eng_task", "V;PST;1;SG"),
    "Dutch": ("nld_task", "V;PST;PL"),
    "Hungarian": ("hun_dative_hayes2009", "N;DAT"),
}


@cache
def collection(data: Path) -> Path:
    names = ",".join([RUSSIAN, ENGLISH, *(n for n, _ in LEXICONS.values())])
    study = ["--configfile", "collection", "--data", data / "collection" / "raw", "--results", RUN]
    settings = ["--config", f"languages=[{names}]", "models=[mgl,gcm,broad]"]
    settings.append("variants={broad: {model: gcm, sensitivity: 2}}")
    run = [sys.executable, "-m", "wugflow", "run", *study, "--cores", "1", *settings]
    subprocess.run(run, cwd=WORK, check=True, stdout=subprocess.DEVNULL)
    return RUN


def judge(words: list[str], segments: list[str]) -> Callable[[list[str]], np.ndarray]:
    """An LSTM that predicts each next segment. It gives a word's bits per segment."""
    import torch
    from torch import nn

    torch.manual_seed(0)
    torch.set_num_threads(1)
    number = {segment: i for i, segment in enumerate(segments, 2)}
    size = len(number) + 2
    embed, lstm, out = (
        nn.Embedding(size, 32),
        nn.LSTM(32, 96, batch_first=True),
        nn.Linear(96, size),
    )

    def bits(some: list[str]) -> torch.Tensor:
        rows = [torch.tensor([1, *map(number.get, word.split()), 1]) for word in some]
        padded = nn.utils.rnn.pad_sequence(rows, batch_first=True)
        logits = out(lstm(embed(padded[:, :-1]))[0]).transpose(1, 2)
        loss = nn.functional.cross_entropy(logits, padded[:, 1:], ignore_index=0, reduction="none")
        return loss.sum(dim=1) / (padded[:, 1:] > 0).sum(dim=1) / np.log(2)

    optimiser = torch.optim.Adam(nn.ModuleList([embed, lstm, out]).parameters(), 0.005)
    random = np.random.default_rng(0)
    for _ in range(8):
        for batch in np.array_split(random.permutation(words), len(words) // 32):
            optimiser.zero_grad()
            bits(list(batch)).mean().backward()
            optimiser.step()
    return lambda some: bits(some).detach().numpy()


def keeps_harmony(words: list[str]) -> str:
    """Of those with two vowels that are not neutral, the share that do not mix back and front."""
    sides = {"ɒ": "back", "a": "back", "o": "back", "u": "back"} | dict.fromkeys("øyɛ", "front")
    tiers = [[sides[s[0]] for s in word.split() if s[0] in sides] for word in words]
    return f"{np.mean([len(set(tier)) == 1 for tier in tiers if len(tier) > 1]):.0%}"


def nonce_words(data: Path) -> Iterator[Row]:
    """A third of the lemmas makes the words, a third trains the judge, and a third is held out."""
    yield (
        "Language",
        "Real",
        "Nonce",
        "Shuffled",
        "Nonce lose",
        "Shuffled lose",
        "Harmony: real, nonce",
    )
    random = np.random.default_rng(0)
    for name, (language, tag) in LEXICONS.items():
        forms = pd.read_parquet(collection(data) / language / "data" / "forms.parquet")
        forms = forms.loc[forms["tag"] == tag, ["tap1", "tap2", "tag"]]
        lemmas = random.permutation(sorted(set(forms["tap1"]))).tolist()
        makers, trainers, real = lemmas[::3], lemmas[1::3], lemmas[2::3]
        lexicon = forms[forms["tap1"].isin(makers)].set_axis(["lemma", "form", "tag"], axis=1)
        wugflow.train(lexicon, "m4", results=WORK / "thirds", language=language, holdout=0)
        others = pd.DataFrame({"word": trainers + real})
        made = wugflow.nonce(results=WORK / "thirds", language=language, n=2000, avoid=others)
        made = made["lemma"].tolist()
        shuffled = [" ".join(random.permutation(word.split())) for word in real]
        bits = judge(trainers, sorted({s for lemma in lemmas for s in lemma.split()}))
        scores = [bits(words) for words in (real, made, shuffled)]
        ranks = [f"{(own[:, None] > scores[0]).mean():.0%}" for own in scores[1:]]
        harmony = ", ".join(map(keeps_harmony, (real, made))) if tag == "N;DAT" else ""
        yield name, *(f"{own.mean():.2f}" for own in scores), *ranks, harmony


def power_subsamples(data: Path) -> Iterator[Row]:
    """Real responses of some participants to some lemmas, judged by `wugflow.evaluate`."""
    sizes = {RUSSIAN: [(20, 20), (20, 60), (45, 20), (45, 60)]}
    sizes[ENGLISH] = [(25, 8), (25, 22), (100, 8), (100, 22)]
    yield "Choices", "Lemmas", "Participants", "mgl, gcm", "mgl, broad", "gcm, broad"
    everything = pd.read_table(collection(data) / "trials.tsv", dtype={"participant": str})
    random, models = np.random.default_rng(0), ["mgl", "gcm", "broad"]
    for language, name in ((RUSSIAN, "Russian"), (ENGLISH, "English")):
        trials = everything[everything["language"] == language]
        items = trials.drop_duplicates("item")
        scores = {m: items[["lemma", "form", m]].rename(columns={m: "score"}) for m in models}
        trials = trials[["participant", "lemma", "form", "class", "response"]]
        for lemmas, people in sizes[language]:
            found = []
            for _ in range(200):
                some = trials
                for column, n in (("lemma", lemmas), ("participant", people)):
                    drawn = random.choice(trials[column].unique(), n, replace=False)
                    some = some[some[column].isin(drawn)]
                some = some.rename(columns={"response": "chosen"})
                pairs = wugflow.evaluate(some, scores, kind="choice", table="differences")
                found.append((pairs["r_within_low"] > 0) | (pairs["r_within_high"] < 0))
            # In both experiments, each participant saw half of the lemmas.
            size = {"lemmas": lemmas, "participants": people, "per_list": -(-lemmas // 2)}
            cells = []
            for pair, seen in zip(combinations(models, 2), np.mean(found, axis=0), strict=True):
                power = wugflow.power(
                    results=RUN, language=language, models=pair, simulations=400, **size
                )
                cells.append(f"{power['power'][0]:.0%}, {seen:.0%}")
            yield name, lemmas, people, *cells


def power_of_equals(data: Path) -> Iterator[Row]:
    sizes = (10, 20, 40, 80)
    yield "Responses", "Statistic", *(f"{n} lemmas" for n in sizes)
    for kind in ("choice", "rating"):
        table = wugflow.power(
            kind=kind,
            effect=(0.5, 0.5),
            correlation=0.5,
            variances={"lemma": 0.3, "participant": 0.5},
            lemmas=sizes,
            participants=20,
            simulations=1000,
        )
        for statistic, own in table.groupby("statistic"):
            yield f"{kind.title()}s", f"`{statistic}`", *own["power"].map("{:.1%}".format)


def designing_speed(data: Path) -> Iterator[Row]:
    """Processor time within the process, and in a second run the peak of memory allocated."""
    dutch = {"results": collection(data), "language": "nld_task", "tag": "V;PST;PL"}
    hungarian = {"results": RUN, "language": "hun_dative_hayes2009", "models": "mgl,gcm"}
    russian = {"results": RUN, "language": RUSSIAN, "models": "mgl,gcm"}
    jobs = {
        "`nonce`, 10,000 Dutch lemmas": lambda k: wugflow.nonce(n=10_000 * k, **dutch),
        "`design`, 50 Hungarian lemmas": lambda k: wugflow.design(n=50 * k, **hungarian),
        "The same with a contrast": lambda k: wugflow.design(
            n=50 * k, contrast="hɒl > hɒlnɒk, hɒlnɛk", **hungarian
        ),
        "`power`, 200 experiments of 40 lemmas and 40 participants; then 400 lemmas": lambda k: (
            wugflow.power(lemmas=40 * k, participants=40, **russian)
        ),
    }

    def cost(job: Callable[[int], object], k: int) -> str:
        start = time.process_time()
        job(k)
        seconds = time.process_time() - start
        tracemalloc.start()
        job(k)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return f"{seconds:.1f} s, {peak / 2**20:.0f} MB"

    yield "Job", "As stated", "Ten times as large"
    for name, job in jobs.items():
        yield name, cost(job, 1), cost(job, 10)
