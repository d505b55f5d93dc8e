"""The pattern table -> a digest of each part that models learn from."""

from wugflow.learning import lexicon
from wugflow.scoring.stored import Stored
from wugflow.settings.models import View
from wugflow.stages.task import Task
from wugflow.storage import write_json


def digests(task: Task) -> None:
    stored = Stored(task.folder)
    features = stored.conventions.transcription.features
    found = {
        key: lexicon.digests(lexicon.entries_of(stored.table, View(**view)), features)
        for key, view in task.settings["views"].items()
    }
    write_json({"inputs": task.record["inputs"], "digests": found}, task.out.digests)
