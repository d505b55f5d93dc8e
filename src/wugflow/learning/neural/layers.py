"""The parts that the networks share."""

import torch
from torch import Tensor, nn

from wugflow.learning.neural.examples import Batch
from wugflow.learning.neural.vocabulary import Vocabulary
from wugflow.learning.properties import BLANK, listed
from wugflow.settings.neural import NetworkSettings

# The share of values that training hides, so that a network learns what to make of a blank.
_HIDDEN = 0.2


class SequenceDropout(nn.Dropout):
    """One mask for all steps of a sequence (Gal and Ghahramani 2016)."""

    def forward(self, steps: Tensor) -> Tensor:
        if not self.training:
            return steps
        keep = torch.rand(steps.shape[-2:], device=steps.device) >= self.p
        return steps * (keep / (1 - self.p))


class PropertyFeatures(nn.Module):
    """The sum of a vector for each of a word's values, as for the features of its tag."""

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        # From 0, a property that tells nothing adds little noise.
        self.vectors = nn.Parameter(torch.zeros(1 + count, width))

    def forward(self, values: Tensor) -> Tensor:
        if self.training:
            values = values.where(torch.rand(values.shape, device=values.device) >= _HIDDEN, BLANK)
        return nn.functional.embedding(values, self.vectors, padding_idx=BLANK).sum(dim=1)


class Encoder(nn.Module):
    """A bidirectional LSTM. It returns the last hidden and cell states of both directions."""

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(vocabulary), settings.embedding)
        self.dropout = SequenceDropout(settings.dropout)
        self.lstm = nn.LSTM(settings.embedding, settings.units, bidirectional=True)
        count = len(listed(vocabulary.properties))
        self.properties = PropertyFeatures(count, settings.embedding) if count else None

    def forward(self, batch: Batch, tag: Tensor | None) -> tuple[Tensor, Tensor]:
        steps = self.embedding(batch.source)
        if self.properties is not None:
            steps = steps + self.properties(batch.values)
        _, (hidden, memory) = self.lstm(self.dropout(steps if tag is None else steps + tag))
        return torch.cat(hidden.unbind(), dim=1), torch.cat(memory.unbind(), dim=1)


class LogLikelihood(nn.Module):
    """Each example's log probability. Padding is no outcome, so target n is output n - 1."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.smoothing = settings.label_smoothing

    def forward(self, logits: Tensor, target: Tensor) -> Tensor:
        losses = nn.functional.cross_entropy(
            logits.flatten(0, 1),
            target.flatten() - 1,
            ignore_index=-1,
            reduction="none",
            label_smoothing=self.smoothing if self.training else 0.0,
        )
        return -losses.view_as(target).sum(dim=0)
