"""A pretrained language model, which reads a form's spelling in a sentence."""

import logging
import re
import time
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModelForCausalLM, AutoTokenizer

from wugflow.errors import InputError
from wugflow.learning.device import compute_device
from wugflow.learning.model import Lexicon, Model, Scores
from wugflow.settings.models import DeclaredLM, LMSettings
from wugflow.storage import read_json, write_json

log = logging.getLogger(__name__)
_PROGRESS_SECONDS = 10


def sentence(carrier: str, lemma: str, form: str) -> tuple[str, int]:
    """The sentence, and where the form begins in it.

    >>> sentence("Ein {Lemma}, zwei {Form}.", "bral", "brale")
    ('Ein Bral, zwei Brale.', 15)
    """
    before, first, between, second, after = re.split(r"{(\w+)}", carrier)
    lemma, form = (
        w[:1].upper() + w[1:] if slot.istitle() else w
        for slot, w in ((first, lemma), (second, form))
    )
    return before + lemma + between + form + after, len(before + lemma + between)


class LM(DeclaredLM, Model[LMSettings]):
    """A form scores the log probability of itself and the rest of the sentence, given its start.

    Without the rest, `wug` could never be less likely than `wugs`.
    """

    revision: str | None

    def fit(self, lexicon: Lexicon, seed: int) -> None:
        """It learns nothing, but pins the commit that the revision now stands for."""
        name, self.revision = self.settings.name, None
        if not Path(name).is_dir():
            try:
                file = hf_hub_download(name, "config.json", revision=self.settings.revision)
            except (OSError, ValueError) as error:
                raise self._unavailable(error) from None
            self.revision = Path(file).parent.name

    def save(self, folder: Path) -> None:
        write_json(
            {"name": self.settings.name, "revision": self.revision}, folder / "revision.json"
        )

    def load(self, folder: Path) -> None:
        self.revision = read_json(folder / "revision.json")["revision"]

    def score(self, items: pd.DataFrame) -> Scores:
        words = list(zip(items["spelling"], items["spelled_form"], strict=True))
        if not all(map(all, words)):
            raise InputError(
                "lm reads spellings, and some wugs have none. Give them the columns `spelling` "
                "and `spelled form`."
            )
        assert self.settings.carrier
        sentences = {pair: sentence(self.settings.carrier, *pair) for pair in words}
        # Sentences of like length go together, so that little is padded.
        order = sorted(sentences, key=lambda pair: (len(sentences[pair][0]), pair))
        scores: list[float] = []
        shown, size = time.monotonic(), self.settings.batch_size
        with compute_device(self.settings.threads) as device, torch.no_grad():
            for start in range(0, len(order), size):
                scores += self._batch(
                    [sentences[pair] for pair in order[start : start + size]], device
                )
                if time.monotonic() - shown > _PROGRESS_SECONDS or len(scores) == len(order):
                    log.info(
                        "%s of %s sentences, on %s", f"{len(scores):,}", f"{len(order):,}", device
                    )
                    shown = time.monotonic()
        found = dict(zip(order, scores, strict=True))
        return np.array([found[pair] for pair in words])

    def _batch(self, sentences: list[tuple[str, int]], device: torch.device) -> list[float]:
        tokenizer, network = self._pretrained
        texts, starts = zip(*sentences, strict=True)
        encoded = tokenizer(list(texts), add_special_tokens=False, return_offsets_mapping=True)
        opening = [] if tokenizer.bos_token_id is None else [tokenizer.bos_token_id]
        tokens = [torch.tensor(opening + ids) for ids in encoded["input_ids"]]
        counted = [
            torch.tensor([False] * len(opening) + [end > start for _, end in offsets])
            for offsets, start in zip(encoded["offset_mapping"], starts, strict=True)
        ]
        # Padding comes last, where no earlier token can see it.
        padded, wanted = (
            torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(device)
            for rows in (tokens, counted)
        )
        logits = network.to(device)(padded, attention_mask=torch.ones_like(padded)).logits
        wanted = wanted[:, 1:]
        losses = torch.zeros(wanted.shape, device=device)
        losses[wanted] = torch.nn.functional.cross_entropy(
            logits[:, :-1][wanted], padded[:, 1:][wanted], reduction="none"
        )
        return list((-losses.sum(dim=1)).tolist())

    @cached_property
    def _pretrained(self) -> tuple[Any, Any]:
        options: dict[str, Any] = {"revision": self.revision or "main", "trust_remote_code": False}
        try:
            tokenizer = AutoTokenizer.from_pretrained(self.settings.name, **options)
            network: Any = AutoModelForCausalLM.from_pretrained(
                self.settings.name, use_safetensors=True, dtype=torch.float32, **options
            )
        except (OSError, ValueError) as error:
            raise self._unavailable(error) from None
        return tokenizer, network.eval()

    def _unavailable(self, error: Exception) -> InputError:
        return InputError(
            f"Could not load {self.settings.name}: {str(error).strip().splitlines()[0]} Name a "
            "left-to-right model on Hugging Face or in a folder, which has safetensors weights and "
            "needs no code of its own."
        )
