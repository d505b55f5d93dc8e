"""The encoder-decoder of M1 and M2: no attention, teacher forcing and a softmax."""

from abc import abstractmethod

import numpy as np
import pandas as pd
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from wugflow.learning.model import Lexicon
from wugflow.learning.neural.examples import Batch, Examples
from wugflow.learning.neural.layers import Encoder, LogLikelihood, SequenceDropout
from wugflow.learning.neural.model import NeuralModel
from wugflow.learning.neural.vocabulary import END, Vocabulary
from wugflow.learning.properties import numbered
from wugflow.settings.neural import EncoderDecoderSettings, NetworkSettings

# What one more call of the decoder costs, in steps of one example.
_CALL_COST = 100


class EncoderDecoder(nn.Module):
    cell_features: Tensor

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        self.register_buffer("cell_features", vocabulary.cell_features(), persistent=False)
        self.tag = nn.Parameter(torch.randn(self.cell_features.shape[1], settings.embedding) / 10)
        self.encoder = Encoder(vocabulary, settings)
        self.embedding = nn.Embedding(len(vocabulary), settings.embedding)
        self.dropout = SequenceDropout(settings.dropout)
        self.decoder = nn.LSTM(settings.embedding, 2 * settings.units)
        self.output = nn.Linear(2 * settings.units, len(vocabulary) - 1)
        self.log_likelihood = LogLikelihood(settings)

    def forward(self, batch: Batch) -> Tensor:
        hidden, memory = self.encoder(batch, self.cell_features[batch.cell] @ self.tag)
        previous = nn.functional.pad(batch.target[:-1], (0, 0, 1, 0), value=END)
        steps, state = self.dropout(self.embedding(previous)), (hidden[None], memory[None])
        total: Tensor = hidden.new_zeros(len(hidden))
        for start, end, width in _stretches(batch.lengths):
            state = (state[0][:, :width].contiguous(), state[1][:, :width].contiguous())
            outputs, state = self.decoder(steps[start:end, :width], state)
            logits = self.output(self.dropout(outputs))
            part = self.log_likelihood(logits, batch.target[start:end, :width])
            total = total + nn.functional.pad(part, (0, len(total) - width))
        return total


def _stretches(lengths: np.ndarray) -> list[tuple[int, int, int]]:
    """(first step, last step, examples) to decode, so that a few long targets do not pad the rest.

    A packed sequence would do the same, but leaves torch's fast CPU kernel unused.
    """
    longest, count = int(lengths[0]), len(lengths)
    saved = (longest - lengths) * (count - np.arange(count))
    width = int(saved.argmax())
    if saved[width] < _CALL_COST:
        return [(0, longest, count)]
    return [(0, int(lengths[width]), count), (int(lengths[width]), longest, width)]


class EncoderDecoderModel(NeuralModel[EncoderDecoderSettings]):
    """A wug scores the joint probability of its output symbols, the end included."""

    @abstractmethod
    def sequences(self, entries: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        """The input and the output. The tag is added to each step of the input."""

    def learn_vocabulary(self, lexicon: Lexicon) -> Vocabulary:
        tested = lexicon.tested if self.settings.cells == "tested" else ()
        return Vocabulary.of(lexicon, self.sequences(lexicon.train), tested)

    def network(self) -> nn.Module:
        return EncoderDecoder(self.vocabulary, self.settings)

    def examples(self, items: pd.DataFrame, weights: ArrayLike = 1.0) -> Examples:
        source, target = self.sequences(items)
        return Examples(
            self.vocabulary.encode(source),
            self.vocabulary.direction_numbers(items),
            numbered(items, self.vocabulary.properties),
            self.vocabulary.encode(target, end=True),
            weights,
        )

    def training_examples(self, entries: pd.DataFrame) -> Examples:
        learnt = entries[self.vocabulary.direction_numbers(entries) >= 0]
        return self.examples(learnt, learnt["weight"])
