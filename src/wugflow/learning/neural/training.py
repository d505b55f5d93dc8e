"""Training a network, whose `forward` gives each example's log probability."""

import logging
import time
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Adam, swa_utils

from wugflow.errors import InputError
from wugflow.learning.model import Scores
from wugflow.learning.neural.examples import Examples
from wugflow.settings.neural import NetworkSettings

log = logging.getLogger(__name__)
_SCORING_BATCH = 512
_PROGRESS_SECONDS = 30


def log_probabilities(network: nn.Module, examples: Examples, device: torch.device) -> Scores:
    network.eval()
    found = np.empty(examples.count)
    with torch.no_grad():
        for batch in examples.batches(_SCORING_BATCH, device):
            found[batch.rows] = network(batch).cpu().numpy()
    return found


def mean_loss(network: nn.Module, examples: Examples, device: torch.device) -> float:
    found = log_probabilities(network, examples, device)
    return -float(np.average(found, weights=examples.weights))


def epochs(
    network: nn.Module,
    examples: Examples,
    settings: NetworkSettings,
    device: torch.device,
    rng: np.random.Generator,
) -> Iterator[float]:
    """Train, pausing after each epoch to give its weighted mean loss.

    An epoch ends on the mean weights of its second half, which are free of the last batches' noise.
    """
    size = max(1, min(settings.batch_size, examples.count // settings.min_batches))
    parameters: list[Tensor] = list(network.parameters())
    optimiser = Adam(parameters, settings.learning_rate, fused=True)
    # `AveragedModel` calls this same function, but walks the whole network at every step.
    average = swa_utils.get_swa_multi_avg_fn()
    weights = torch.from_numpy(examples.weights).to(device)
    for _ in range(settings.epochs):
        network.train()
        mean, averaged = [parameter.detach().clone() for parameter in parameters], 0
        total = torch.zeros((), device=device, dtype=torch.float64)
        seen, shown = 0, time.monotonic()
        for batch in examples.batches(size, device, rng):
            loss = -(network(batch) * weights[batch.rows]).sum()
            optimiser.zero_grad()
            # Not the batch's own size: an example of a rare length should not weigh more.
            (loss / size).backward()
            optimiser.step()
            total += loss.detach()
            seen += len(batch.rows)
            if 2 * seen > examples.count:
                average(mean, parameters, averaged)
                averaged += 1
            if time.monotonic() - shown > _PROGRESS_SECONDS:
                log.info("%.0f%% of this epoch", 100 * seen / examples.count)
                shown = time.monotonic()
        for parameter, settled in zip(parameters, mean, strict=True):
            parameter.detach().copy_(settled)
        if not total.isfinite():
            raise InputError("Training diverged. Lower the model's `learning_rate`.")
        yield total.item() / float(examples.weights.sum())
