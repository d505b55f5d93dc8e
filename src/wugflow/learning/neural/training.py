"""Training a network, whose `forward` gives each example's log probability."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from wugflow.errors import InputError
from wugflow.learning.model import Scores
from wugflow.learning.neural.examples import Examples
from wugflow.settings.neural import NetworkSettings

log = logging.getLogger(__name__)
_SCORING_BATCH = 512
_PROGRESS_SECONDS = 30


@contextmanager
def compute_device(threads: int) -> Iterator[torch.device]:
    """The GPU if there is one. The caller's threads and random state come back afterwards."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(), torch.backends.cudnn.flags(True, False, deterministic=True):
            yield torch.device("cuda" if torch.cuda.is_available() else "cpu")
    finally:
        torch.set_num_threads(before)


def log_probabilities(network: nn.Module, examples: Examples, device: torch.device) -> Scores:
    network.eval()
    found = np.empty(examples.count)
    with torch.no_grad():
        for batch in examples.batches(_SCORING_BATCH, device):
            found[batch.rows] = network(batch).cpu().numpy()
    return found


def epochs(
    network: nn.Module,
    examples: Examples,
    settings: NetworkSettings,
    device: torch.device,
    rng: np.random.Generator,
) -> Iterator[float]:
    """Train, pausing after each epoch to give its mean loss per example."""
    size = max(1, min(settings.batch_size, examples.count // settings.min_batches))
    optimiser = _Adam(list(network.parameters()), settings.learning_rate)
    for _ in range(settings.epochs):
        network.train()
        total, seen, shown = (
            torch.zeros((), device=device, dtype=torch.float64),
            0,
            time.monotonic(),
        )
        for batch in examples.batches(size, device, rng):
            loss = -network(batch).sum()
            # Not the batch's own size: an example of a rare length should not weigh more.
            optimiser.step(loss / size)
            total += loss.detach()
            seen += len(batch.rows)
            if 2 * seen > examples.count:
                optimiser.remember()
            if time.monotonic() - shown > _PROGRESS_SECONDS:
                log.info("%.0f%% of this epoch", 100 * seen / examples.count)
                shown = time.monotonic()
        optimiser.settle()
        if not total.isfinite():
            raise InputError("Training diverged. Lower the model's `learning_rate`.")
        yield total.item() / examples.count


class _Adam:
    """torch's own Adam step, whose optimiser class would cost each job a second to import."""

    def __init__(self, parameters: list[nn.Parameter], learning_rate: float) -> None:
        self.parameters: list[Tensor] = list(parameters)
        self.learning_rate = learning_rate
        self.means = [torch.zeros_like(p) for p in parameters]
        self.squares = [torch.zeros_like(p) for p in parameters]
        self.steps = [p.new_zeros(()) for p in parameters]
        self.average = [torch.zeros_like(p) for p in parameters]
        self.remembered = 0

    @torch.no_grad()
    def remember(self) -> None:
        self.remembered += 1
        torch._foreach_lerp_(self.average, self.parameters, 1 / self.remembered)

    @torch.no_grad()
    def settle(self) -> None:
        """Move to the mean of the remembered weights, which is free of the last batches' noise."""
        torch._foreach_copy_(self.parameters, self.average)
        self.remembered = 0

    def step(self, loss: Tensor) -> None:
        gradients = [g.contiguous() for g in torch.autograd.grad(loss, self.parameters)]
        with torch.no_grad():
            adam(
                *(self.parameters, gradients, self.means, self.squares, [], self.steps),
                lr=self.learning_rate,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                weight_decay=0.0,
                amsgrad=False,
                maximize=False,
                fused=True,
            )
