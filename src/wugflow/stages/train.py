"""The pattern table -> a trained model."""

import logging

from wugflow.learning.lexicon import entries_of, handed
from wugflow.learning.store import new_model, train_model
from wugflow.settings.models import ModelSpec
from wugflow.stages.task import Task
from wugflow.storage import read_json, read_parquet

log = logging.getLogger(__name__)


def train(task: Task) -> None:
    spec, folder = ModelSpec(**task.settings["model"]), task.out.model(task.model)
    entries = entries_of(read_parquet(task.folder.patterns), spec.view)
    if task.settings["without_holdout"]:
        entries, folder = entries.without_holdout(), task.out.holdout_model(task.model)
    features = read_json(task.folder.conventions)["transcription"]["features"]
    model = new_model(spec, task.model_class)
    lexicon = handed(entries, features, model.parts(spec.settings))
    train_model(model, spec, lexicon, task.record, folder)
    log.info("Trained %s on a lexicon of %s entries", spec.kind, f"{len(lexicon.train):,}")
