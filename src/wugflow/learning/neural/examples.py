"""Entries as numbers, in batches whose sources have one length and so need no padding."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from wugflow.learning.neural.vocabulary import PADDING
from wugflow.learning.properties import Numbers


class Batch(NamedTuple):
    """Time runs down the rows. Examples are in order of falling target length."""

    source: Tensor
    cell: Tensor
    values: Tensor
    """Of the properties, with a row for each example."""
    target: Tensor
    lengths: NDArray[np.int64]
    rows: NDArray[np.int64]


class _Bucket(NamedTuple):
    source: NDArray[np.int32]
    cell: NDArray[np.int64]
    values: Numbers
    target: NDArray[np.int32]
    lengths: NDArray[np.int64]
    rows: NDArray[np.int64]

    def batch(self, chosen: NDArray[np.int64], device: torch.device) -> Batch:
        chosen = chosen[np.argsort(-self.lengths[chosen], kind="stable")]
        lengths = self.lengths[chosen]
        arrays = (
            self.source[chosen].T,
            self.cell[chosen],
            self.values[chosen],
            self.target[chosen, : lengths[0]].T,
        )
        source, cell, values, target = (
            torch.from_numpy(array.astype(np.int64, order="C")).to(device) for array in arrays
        )
        return Batch(source, cell, values, target, lengths, self.rows[chosen])


class Examples:
    def __init__(
        self,
        sources: list[list[int]],
        cells: NDArray[np.int64],
        values: Numbers,
        targets: list[list[int]],
        weights: ArrayLike,
    ) -> None:
        self.count = len(sources)
        self.weights = np.full(self.count, weights, dtype=np.float32)
        self.buckets = []
        source_lengths = pd.Series([len(source) for source in sources])
        for rows in source_lengths.groupby(source_lengths).indices.values():
            lengths = np.array([len(targets[row]) for row in rows])
            target = np.full((len(rows), lengths.max()), PADDING, dtype=np.int32)
            target[np.arange(lengths.max()) < lengths[:, None]] = [
                symbol for row in rows for symbol in targets[row]
            ]
            source = np.array([sources[row] for row in rows], dtype=np.int32)
            self.buckets.append(_Bucket(source, cells[rows], values[rows], target, lengths, rows))

    def batches(
        self, size: int, device: torch.device, rng: np.random.Generator | None = None
    ) -> Iterable[Batch]:
        """Every example once: shuffled if there is an `rng`, else with like lengths together."""
        plan = []
        for bucket in self.buckets:
            count = len(bucket.rows)
            order = rng.permutation(count) if rng else np.argsort(bucket.lengths, kind="stable")
            plan += [(bucket, part) for part in np.array_split(order, -(-count // size))]
        for step in rng.permutation(len(plan)) if rng else range(len(plan)):
            bucket, part = plan[step]
            yield bucket.batch(part, device)
