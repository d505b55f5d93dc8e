"""M3: the probability that a form belongs in the tested cell."""

from pathlib import Path

import numpy as np
import pandas as pd
from torch import Tensor, nn

from wugflow.learning.model import DIRECTION, Direction, Lexicon, Scores
from wugflow.learning.neural.examples import Batch, Examples
from wugflow.learning.neural.layers import Encoder, LogLikelihood
from wugflow.learning.neural.model import NeuralModel
from wugflow.learning.neural.vocabulary import Vocabulary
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
        state, _ = self.encoder(batch.source, None)
        logits = self.output(state).view(len(state), -1, 2)[:, : len(batch.target)]
        found: Tensor = self.log_likelihood(logits.transpose(0, 1), batch.target)
        return found


class M3(NeuralModel[NetworkSettings]):
    def learn_vocabulary(self, lexicon: Lexicon) -> Vocabulary:
        return Vocabulary.of(lexicon, [lexicon.train["tap2"]], lexicon.tested)

    def fit(self, lexicon: Lexicon, seed: int) -> None:
        super().fit(lexicon, seed)
        forms = lexicon.train.groupby(DIRECTION)["tap2"].nunique()
        self.certain = list(forms.index[forms == lexicon.train["tap2"].nunique()])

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
        return self._examples(items["tap2"], np.arange(len(items)), items, _UNASKED)

    def training_examples(self, entries: pd.DataFrame) -> Examples:
        """A form counts once, and is a positive for each cell that it fills anywhere."""
        numbers, forms = pd.factorize(entries["tap2"])
        return self._examples(pd.Series(forms), numbers, entries, _NO)

    def _examples(
        self, forms: pd.Series, numbers: np.ndarray, rows: pd.DataFrame, otherwise: int
    ) -> Examples:
        answers = np.full((len(forms), len(self.vocabulary.directions)), otherwise, dtype=np.int8)
        columns = self.vocabulary.direction_numbers(rows)
        answers[numbers[columns >= 0], columns[columns >= 0]] = _YES
        return Examples(self.vocabulary.encode(forms), np.zeros(len(forms), int), answers.tolist())
