from pathlib import Path

import locate  # noqa: F401

from wugflow.data.download import download
from wugflow.stages.job import logged

with logged(Path(snakemake.log[0]), "download"):
    download(*snakemake.params.pinned, Path(snakemake.output[0]))
