import harmony
import pytest
import simulated_files
from filelock import FileLock
from hypothesis import settings
from support import snakemake

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def built(tmp_path_factory, worker_id):
    """Builds a folder once for all of pytest's workers."""
    base = tmp_path_factory.getbasetemp()
    base = base if worker_id == "master" else base.parent

    def get(name, build):
        folder = base / name
        with FileLock(base / f"{name}.lock"):
            if not (folder / "built").exists():
                folder.mkdir()
                build(folder)
                (folder / "built").touch()
        return folder

    return get


@pytest.fixture(scope="session")
def example_run(built):
    """A folder in which the bundled example has run with its defaults."""
    return built("example", lambda folder: (folder / "terminal").write_text(snakemake(folder)))


@pytest.fixture(scope="session")
def example(example_run):
    return example_run / "results" / "example"


@pytest.fixture(scope="session")
def designs(built):
    """A study with simulated responses of every kind, and a language with none."""
    return built("designs", simulated_files.run_study) / "out"


@pytest.fixture(scope="session")
def harmonic(built):
    """`mgl` and `gcm`, trained on the language of harmony.py. `verbs.tsv` is beside them."""
    return built("harmonic", harmony.train) / "run"
