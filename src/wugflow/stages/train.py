"""The pattern table -> a trained model."""

import logging
from typing import Any

from wugflow.digests import read_digest
from wugflow.layout import LanguageFolder
from wugflow.learning.lexicon import lexicon_of
from wugflow.learning.store import new_model, save_model
from wugflow.provenance import record
from wugflow.settings.models import MODELS, ModelSpec
from wugflow.storage import read_json, read_parquet

log = logging.getLogger(__name__)


def train(folder: LanguageFolder, name: str, request: dict[str, Any]) -> None:
    spec = ModelSpec(**request["model"])
    features = read_json(folder.description)["conventions"]["transcription"]["features"]
    lexicon = lexicon_of(read_parquet(folder.patterns), features)
    model = new_model(spec)
    model.fit(lexicon, spec.seed)
    inputs = {p: read_digest(folder.digest(p)) for p in MODELS[spec.kind].parts(spec.settings)}
    save_model(model, spec, record(request, inputs=inputs), folder.model(name))
    log.info("Trained %s; the lexicon has %s entries", spec.kind, f"{len(lexicon.train):,}")
