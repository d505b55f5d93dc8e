"""A model that averages the probabilities of networks from several seeds and checkpoints."""

import logging
import time
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from wugflow.errors import InputError
from wugflow.learning.device import compute_device
from wugflow.learning.model import Lexicon, Model, Scores
from wugflow.learning.neural.examples import Examples
from wugflow.learning.neural.training import epochs, log_probabilities, mean_loss
from wugflow.learning.neural.vocabulary import Vocabulary
from wugflow.settings.neural import NetworkSettings

log = logging.getLogger(__name__)
N = TypeVar("N", bound=NetworkSettings)
Weights = dict[str, Tensor]


class _Epoch(NamedTuple):
    number: int
    loss: float
    heldout_loss: float
    weights: Weights


class NeuralModel(Model[N]):
    checkpoints: dict[tuple[int, int], Weights]
    """By number of the seed, and epoch."""
    curve: list[tuple[int, int, float, float]]
    """Seed, epoch and both losses. Where a trial network chose the epoch, they are the trial's."""

    @abstractmethod
    def learn_vocabulary(self, lexicon: Lexicon) -> Vocabulary: ...

    @abstractmethod
    def network(self) -> nn.Module: ...

    @abstractmethod
    def examples(self, items: pd.DataFrame) -> Examples:
        """One for each row, whose probability is that row's score."""

    @abstractmethod
    def training_examples(self, entries: pd.DataFrame) -> Examples: ...

    def fit(self, lexicon: Lexicon, seed: int) -> None:
        self.vocabulary = self.learn_vocabulary(lexicon)
        self.checkpoints, self.curve = {}, []
        train, heldout = map(self.training_examples, (lexicon.train, lexicon.heldout))
        if not train.count:
            raise InputError("The lexicon has no entry in any of the tested cells.")
        best = self.settings.checkpoints == "best"
        trial = self._split(lexicon.train) if best and not heldout.count else None
        with compute_device(self.settings.threads) as device:
            log.info("%s examples, on %s", f"{train.count:,}", device)
            for run in range(self.settings.seeds):
                kept = self._keep(run, self._epochs(seed, run, *trial or (train, heldout), device))
                if trial:
                    [chosen] = kept
                    log.info("Epoch %d was best. Now learning the whole lexicon", chosen)
                    again = self._epochs(seed, run, train, heldout, device)
                    kept = {chosen: next(e.weights for e in again if e.number == chosen)}
                self.checkpoints |= {(run, epoch): weights for epoch, weights in kept.items()}

    def _split(self, entries: pd.DataFrame) -> tuple[Examples, Examples]:
        """Without a dataset (b), a trial network learns some entries and is watched on the rest."""
        held_out = entries["held_out"]
        rest, watched = map(self.training_examples, (entries[~held_out], entries[held_out]))
        if not (rest.count and watched.count):
            raise InputError("`checkpoints: best` needs dataset (b). Raise `holdout`.")
        return rest, watched

    def _epochs(
        self, seed: int, run: int, train: Examples, heldout: Examples, device: torch.device
    ) -> Iterator[_Epoch]:
        settings, start = self.settings, time.monotonic()
        rng = np.random.default_rng([seed, run])
        torch.manual_seed(int(rng.integers(2**63)))
        network = self.network().to(device)
        for number, loss in enumerate(epochs(network, train, settings, device, rng), 1):
            watched = mean_loss(network, heldout, device) if heldout.count else np.nan
            log.info(
                f"seed {run + 1}/{settings.seeds}, epoch {number}/{settings.epochs}: "
                f"loss {loss:.3f}"
                + (f", on dataset (b) {watched:.3f}" if heldout.count else "")
                + f" ({time.monotonic() - start:.0f} s)"
            )
            weights = {k: v.to("cpu", copy=True) for k, v in network.state_dict().items()}
            yield _Epoch(number, loss, watched, weights)

    def _keep(self, run: int, trained: Iterator[_Epoch]) -> dict[int, Weights]:
        """The epochs that `checkpoints` asks for. The losses of all go into `curve`."""
        kept, lowest = {}, np.inf
        for epoch in trained:
            self.curve.append((run + 1, epoch.number, epoch.loss, epoch.heldout_loss))
            if epoch.number in _schedule(self.settings):
                kept[epoch.number] = epoch.weights
            elif self.settings.checkpoints == "best" and epoch.heldout_loss < lowest:
                kept, lowest = {epoch.number: epoch.weights}, epoch.heldout_loss
        return kept

    def knows(self, cell: str) -> bool:
        return any(direction.cell == cell for direction in self.vocabulary.directions)

    def score(self, items: pd.DataFrame) -> Scores:
        return np.asarray(self.score_by_seed(items).mean(axis=0))

    def score_by_seed(self, items: pd.DataFrame) -> Scores:
        for cell in items.loc[self.vocabulary.direction_numbers(items) < 0, "cell"]:
            raise InputError(
                f"This model has not learnt the cell {cell}. Add a wug in that cell to the study "
                "and run it again."
            )
        examples = self.examples(items)
        by_seed = defaultdict(list)
        with compute_device(self.settings.threads) as device:
            network = self.network().to(device)
            for (run, _), weights in sorted(self.checkpoints.items()):
                network.load_state_dict(weights)
                by_seed[run].append(np.exp(log_probabilities(network, examples, device)))
        return np.array([np.mean(scores, axis=0) for scores in by_seed.values()])

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder / "vocabulary.json")
        tensors = {
            f"{run}/{epoch}/{name}": tensor
            for (run, epoch), weights in self.checkpoints.items()
            for name, tensor in weights.items()
        }
        (folder / "weights.safetensors").write_bytes(save(tensors))
        curve = pd.DataFrame(self.curve, columns=["seed", "epoch", "train_loss", "heldout_loss"])
        curve.to_csv(folder / "training.tsv", sep="\t", index=False, float_format="%.5f")

    def load(self, folder: Path) -> None:
        self.vocabulary = Vocabulary.load(folder / "vocabulary.json")
        self.checkpoints = {}
        for key, tensor in load_file(folder / "weights.safetensors").items():
            run, epoch, name = key.split("/")
            self.checkpoints.setdefault((int(run), int(epoch)), {})[name] = tensor


def _schedule(settings: NetworkSettings) -> set[int]:
    if isinstance(settings.checkpoints, list):
        return set(settings.checkpoints)
    last = settings.epochs
    later = set(range(last // 4 + 1, last + 1))
    return {"later": later, "last": {last}, "best": set()}[settings.checkpoints]
