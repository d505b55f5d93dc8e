"""Where torch computes. Importing this does not load torch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from wugflow.errors import InputError

if TYPE_CHECKING:
    import torch

_asked: ContextVar[tuple[str, dict[str, Any]] | None] = ContextVar("device", default=None)


@contextmanager
def using(device: str, record: dict[str, Any]) -> Iterator[None]:
    """Within this, models compute on `auto`, `cpu` or `cuda`, and say in `record` what that was."""
    token = _asked.set((device, record))
    try:
        yield
    finally:
        _asked.reset(token)


@contextmanager
def compute_device(threads: int) -> Iterator["torch.device"]:
    """The caller's threads and random state come back afterwards."""
    import torch

    asked, record = _asked.get() or ("auto", {})
    gpus = [torch.cuda.current_device()] if asked != "cpu" and torch.cuda.is_available() else []
    if asked == "cuda" and not gpus:
        raise InputError("`device` is cuda, but torch can use no GPU here. Set it to auto or cpu.")
    record["device"] = torch.cuda.get_device_name() if gpus else "cpu"
    before = torch.get_num_threads(), torch.are_deterministic_algorithms_enabled()
    torch.set_num_threads(threads)
    if gpus and not before[1]:
        # As torch advises for repeatable runs. LSTMs on CUDA need the fixed workspace.
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        # Unless told which, torch starts every GPU that the driver lists, even unusable ones.
        with (
            torch.random.fork_rng(gpus, device_type="cuda"),
            torch.backends.cudnn.flags(True, False, deterministic=True),
        ):
            yield torch.device("cuda" if gpus else "cpu")
    finally:
        torch.set_num_threads(before[0])
        if gpus and not before[1]:
            torch.use_deterministic_algorithms(False)
