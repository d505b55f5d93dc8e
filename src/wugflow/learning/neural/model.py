"""A model that averages the probabilities of networks from several seeds and checkpoints."""

import logging
import time
from abc import abstractmethod
from collections import defaultdict
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from wugflow.errors import InputError
from wugflow.learning.model import Lexicon, Model, Scores
from wugflow.learning.neural.examples import Examples
from wugflow.learning.neural.training import compute_device, epochs, log_probabilities
from wugflow.learning.neural.vocabulary import Vocabulary
from wugflow.settings.neural import NetworkSettings

log = logging.getLogger(__name__)
N = TypeVar("N", bound=NetworkSettings)
Weights = dict[str, Tensor]


class NeuralModel(Model[N]):
    checkpoints: dict[tuple[int, int], Weights]
    """By number of the seed, and epoch."""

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
        self.checkpoints = {}
        self.curve: list[tuple[int, int, float, float]] = []
        train, heldout = map(self.training_examples, (lexicon.train, lexicon.heldout))
        with compute_device(self.settings.threads) as device:
            log.info("%s examples, on %s", f"{train.count:,}", device)
            for run in range(self.settings.seeds):
                self._train(run, np.random.default_rng([seed, run]), train, heldout, device)

    def _train(
        self,
        run: int,
        rng: np.random.Generator,
        train: Examples,
        heldout: Examples,
        device: torch.device,
    ) -> None:
        settings = self.settings
        if settings.checkpoints == "best" and not heldout.count:
            raise InputError("`checkpoints: best` needs dataset (b). Raise `holdout`.")
        torch.manual_seed(int(rng.integers(2**63)))
        network = self.network().to(device)
        kept: dict[int, Weights] = {}
        best, start = np.inf, time.monotonic()
        for epoch, loss in enumerate(epochs(network, train, settings, device, rng), 1):
            watched = (
                -log_probabilities(network, heldout, device).mean() if heldout.count else np.nan
            )
            self.curve.append((run + 1, epoch, loss, watched))
            log.info(
                f"seed {run + 1}/{settings.seeds}, epoch {epoch}/{settings.epochs}: loss {loss:.3f}"
                + (f", on dataset (b) {watched:.3f}" if heldout.count else "")
                + f" ({time.monotonic() - start:.0f} s)"
            )
            if settings.checkpoints == "best" and watched < best:
                best, kept = watched, {}
            elif epoch not in _schedule(settings):
                continue
            kept[epoch] = {k: v.to("cpu", copy=True) for k, v in network.state_dict().items()}
        self.checkpoints |= {(run, epoch): weights for epoch, weights in kept.items()}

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
