"""M3: the probability that a form belongs in the tested cell."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from torch import Tensor, nn

from wugflow.columns import DIRECTION
from wugflow.learning.model import Direction, Lexicon, Scores
from wugflow.learning.neural.examples import Batch, Examples
from wugflow.learning.neural.layers import Encoder, LogLikelihood
from wugflow.learning.neural.model import NeuralModel
from wugflow.learning.neural.vocabulary import Vocabulary
from wugflow.learning.properties import numbered
from wugflow.settings.models import DeclaredM3
from wugflow.settings.neural import NetworkSettings
from wugflow.storage import read_json, write_json

_UNASKED, _NO, _YES = range(3)


class Classifier(nn.Module):
    """One yes-or-no answer for each tested cell."""

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        self.encoder = Encoder(vocabulary, settings)
        self.output = nn.Linear(2 * settings.units, 2 * len(vocabulary.directions))
        self.log_likelihood = LogLikelihood(settings)

    def forward(self, batch: Batch) -> Tensor:
        state, _ = self.encoder(batch, None)
        logits = self.output(state).view(len(state), -1, 2)[:, : len(batch.target)]
        found: Tensor = self.log_likelihood(logits.transpose(0, 1), batch.target)
        return found


class M3(DeclaredM3, NeuralModel[NetworkSettings]):
    def learn_vocabulary(self, lexicon: Lexicon) -> Vocabulary:
        return Vocabulary.of(lexicon, [lexicon.train["tap2"]], lexicon.tested)

    def fit(self, lexicon: Lexicon, seed: int) -> None:
        super().fit(lexicon, seed)
        train = lexicon.train
        in_full = train[train["weight"] == train.groupby("tap2")["weight"].transform("max")]
        forms = in_full.groupby(DIRECTION)["tap2"].nunique()
        self.certain = list(forms.index[forms == train["tap2"].nunique()])

    def score_by_seed(self, items: pd.DataFrame) -> Scores:
        """Where a cell has every form, the answer is 1, and what a network adds to it is noise."""
        certain = pd.MultiIndex.from_frame(items[DIRECTION]).isin(self.certain)
        return np.where(certain, 1.0, super().score_by_seed(items))

    def save(self, folder: Path) -> None:
        super().save(folder)
        write_json({"directions": self.certain}, folder / "certain.json")

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.certain = [Direction(*d) for d in read_json(folder / "certain.json")["directions"]]

    def network(self) -> nn.Module:
        return Classifier(self.vocabulary, self.settings)

    def examples(self, items: pd.DataFrame) -> Examples:
        answers = np.full((len(items), len(self.vocabulary.directions)), _UNASKED)
        answers[np.arange(len(items)), self.vocabulary.direction_numbers(items)] = _YES
        return self._examples(items, answers, 1.0)

    def training_examples(self, entries: pd.DataFrame) -> Examples:
        """A form counts once, at its largest weight, and is a positive for each cell that it fills.

        Where it weighs 0.1 in one cell and 1 in another, it is 0.1 of an example that is a positive
        for both, and 0.9 of one that is a positive for the second alone.
        """
        numbers = (
            entries.groupby(["tap2", *self.vocabulary.properties], sort=False).ngroup().to_numpy()
        )
        forms = entries[~pd.Index(numbers).duplicated()]
        # The last column, number -1, gathers the cells that are not tested.
        in_cell = np.zeros((len(forms), len(self.vocabulary.directions) + 1), dtype=np.float32)
        cells = self.vocabulary.direction_numbers(entries)
        np.maximum.at(in_cell, (numbers, cells), entries["weight"].to_numpy(np.float32))
        levels = np.sort(in_cell)
        steps = np.diff(levels, prepend=np.float32(0))
        form, level = steps.nonzero()
        positive = in_cell[form, :-1] >= levels[form, level, np.newaxis]
        return self._examples(forms.iloc[form], np.where(positive, _YES, _NO), steps[form, level])

    def _examples(self, rows: pd.DataFrame, answers: np.ndarray, weights: ArrayLike) -> Examples:
        forms = self.vocabulary.encode(rows["tap2"])
        values = numbered(rows, self.vocabulary.properties)
        return Examples(forms, np.zeros(len(rows), int), values, answers.tolist(), weights)
