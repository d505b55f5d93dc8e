"""yoyodyne's side: `epoch TRAIN`, or `inflect TRAIN TEST SECONDS`. Files have source and target."""

import datetime
import functools
import json
import sys
import tempfile
import time
from pathlib import Path

import lightning
import torch
from yoyodyne import data, models, special
from yoyodyne.models import modules


def main(task: str, train: str, test: str | None = None, seconds: str | None = None) -> None:
    lightning.seed_everything(0)
    torch.set_num_threads(1)
    # Small batches and a high rate give it the most from a short time.
    kind, batch, rate = (
        (models.LSTMModel, 128, 0.001)
        if task == "epoch"
        else (models.SoftAttentionLSTMModel, 32, 0.005)
    )
    with tempfile.TemporaryDirectory() as folder:
        files = data.DataModule(
            model_dir=folder,
            train=train,
            predict=test,
            source_sep=" ",
            target_sep=" ",
            batch_size=batch,
        )
    model = kind(
        source_encoder=modules.LSTMEncoder(embedding_size=32, hidden_size=64),
        embedding_size=32,
        decoder_hidden_size=128,
        vocab_size=files.vocab_size,
        target_vocab_size=files.target_vocab_size,
        max_target_length=40,
        optimizer=functools.partial(torch.optim.Adam, lr=rate),
    )
    trainer = lightning.Trainer(
        accelerator="cpu",
        max_epochs=-1 if seconds else 1,
        max_time=datetime.timedelta(seconds=float(seconds)) if seconds else None,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
    loader = files.train_dataloader()
    start = time.perf_counter()
    trainer.fit(model, loader)
    result = {"seconds": time.perf_counter() - start}
    if test:
        rows = [
            row.tolist()
            for batch in trainer.predict(model, files.predict_dataloader())
            for row in batch
        ]
        ended = [row[: [*row, special.END_IDX].index(special.END_IDX)] for row in rows]
        forms = [" ".join(map(files.index.get_symbol, row)) for row in ended]
        attested = [line.split("\t")[2].split("|") for line in Path(test).read_text().splitlines()]
        result["value"] = sum(map(list.__contains__, attested, forms)) / len(forms)
    print(json.dumps(result))


main(*sys.argv[1:])
