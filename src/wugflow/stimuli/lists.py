"""Counterbalanced lists: who sees which form of which lemma, and on which side."""

import keyword
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from wugflow.data.table import BLANK
from wugflow.errors import InputError, suggest
from wugflow.evaluation.arrays import Codes
from wugflow.export import write_table

KINDS = ("rating", "choice", "production")
_ZERO_WIDTH = "\u200b"
_NO_TEXT = [*(word.lower() for word in BLANK if word), "inf", "infinity", "true", "false"]


def check_layout(kind: str, per_list: int | None, all_forms: bool) -> None:
    if kind not in KINDS:
        raise InputError(f"There is no kind {kind!r}. {suggest(kind, KINDS)}")
    if per_list is not None and per_list < 1:
        raise InputError("A list needs at least one lemma. Raise `per_list`.")
    if all_forms and kind != "rating":
        raise InputError("`all_forms` is for ratings. Leave it out.")


def latin_square(
    prompt: Codes, per_list: int | None, rotate: bool
) -> Iterator[tuple[Codes, Codes]]:
    """For each list, the rows of its lemmas and each one's place among its rivals.

    Prompts are numbered from 0, and their rows are together. They are dealt out in turn, so that
    lists are alike in whatever the prompts were sorted by.

    >>> [place.tolist() for _, place in latin_square(np.array([0, 0, 1, 1]), None, rotate=True)]
    [[0, 1, 1, 0], [1, 0, 0, 1]]
    """
    sizes = np.bincount(prompt)
    blocks = -(-len(sizes) // (per_list or len(sizes)))
    rank, block = np.divmod(prompt, blocks)
    first = np.arange(len(prompt)) - np.searchsorted(prompt, prompt)
    members = np.split(np.argsort(block, kind="stable"), np.bincount(block).cumsum()[:-1])
    for turn in range(sizes.max() if rotate else 1):
        for rows in members:
            yield rows, (first[rows] + rank[rows] + turn) % sizes[prompt[rows]]


def numbered(wugs: pd.DataFrame, words: list[str], kind: str) -> pd.DataFrame:
    """With the `item` that a trial shows. `words` are the columns that identify a lemma."""
    by = [*words, "form"] if kind == "rating" else words
    return wugs.assign(item=wugs.groupby(by, sort=False).ngroup() + 1)


def counterbalanced(
    wugs: pd.DataFrame,
    words: list[str],
    kind: str,
    per_list: int | None,
    all_forms: bool,
    seed: int,
) -> pd.DataFrame:
    """A row for each trial of each list, in a random order. `group` numbers the lists."""
    # Classes stay in the file of wugs, since `class` is a word of Python and JavaScript.
    prompt = wugs.groupby(words, sort=False).ngroup().to_numpy()
    rotate, lists = kind == "choice" or (kind == "rating" and not all_forms), []
    random = np.random.default_rng(seed)
    for group, (rows, place) in enumerate(latin_square(prompt, per_list, rotate), 1):
        own = wugs.iloc[rows][["item", *words, "form"]].assign(place=place)
        trials = own[(place == 0) | all_forms].drop(columns="place")
        if kind != "rating":
            trials = trials.drop(columns="form")
        if kind == "choice":
            sides = own.pivot(index="item", columns="place", values="form")
            trials = trials.join(sides.rename(columns=lambda side: f"form{side + 1}"), on="item")
        lists.append(trials.iloc[random.permutation(len(trials))].assign(group=group))
    table = pd.concat(lists, ignore_index=True)
    return table[["group", *table.columns[:-1]]].rename(columns=lambda c: c.replace(" ", "_"))


def check_folder(folder: Path, properties: list[str]) -> None:
    """Lists that people have answered cannot be made again, and old ones must not mix with new."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and is no empty folder. Name a new one for the lists.")
    for name in (name.replace(" ", "_") for name in properties):
        if not name.isidentifier() or keyword.iskeyword(name) or name.lower() in ("group", "list"):
            raise InputError(
                f"PsychoPy or PCIbex would misread a column headed {name!r}. Rename that property."
            )


def write_lists(wugs: pd.DataFrame, lists: pd.DataFrame, folder: Path) -> None:
    write_words(wugs, folder / "wugs.tsv")
    write_words(lists, folder / "lists.csv")
    for group, trials in lists.groupby("group"):
        write_words(trials, folder / f"list{group}.csv")


def write_words(table: pd.DataFrame, path: Path) -> None:
    write_table(table if path.suffix.lower() == ".parquet" else as_text(table), path)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """A word that a program would take for a formula, a list or a blank gets a zero-width space.

    Participants would see the usual `'`. This they do not, and wugflow reads past it.
    """

    def guarded(text: pd.Series) -> pd.Series:
        risky = text.str.match(r"[-+=@\[]") | text.str.lower().isin(_NO_TEXT)
        return text.mask(risky, _ZERO_WIDTH + text)

    return table.assign(**{name: guarded(own) for name, own in table.select_dtypes("str").items()})
