import locate  # noqa: F401

from wugflow.stages.workers import serve

serve()
