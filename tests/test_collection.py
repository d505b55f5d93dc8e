"""The published experiments, against another reading of their files, and a twelfth of our own."""

import http.server
import threading
from functools import cache

import pandas as pd
import pytest
import yaml
from support import EXAMPLE, ROOT, SHARED, needs_shared, read_tsv, snakemake, write

from wugflow.data.files import blob_id
from wugflow.data.language import read_language
from wugflow.data.preparation import prepared
from wugflow.settings.study import Study, load_study

COLLECTION = SHARED / "data" / "collection"
TIDY = ["eng_ityness_hofmann2025", "fra_plural_becker2017", "hun_dative_hayes2009"]
TIDY += ["rus_preposition_linzen2013", "spa_diphthong_albright2001", "tur_laryngeal_becker2011"]


@cache
def study():
    return load_study(ROOT / "studies" / "collection.yaml", COLLECTION / "raw")


def tidy(name, table):
    found = read_tsv(COLLECTION / "tidy" / name / f"{table}.tsv")
    return found.assign(tap1=found["lemma"], tap2=found["form"]).replace("ɡ", "g", regex=True)


@needs_shared
@pytest.mark.parametrize("name", TIDY)
def test_what_we_prepare_is_the_other_reading(name):
    language = read_language(prepared(study().inputs[name]))
    entry = ["tap1", "tap2", "tag"]
    ours, theirs = language.forms, tidy(name, "lexicon")
    assert set(ours[entry].itertuples(index=False)) == set(theirs[entry].itertuples(index=False))
    if "count" in theirs:
        counts = [t.groupby(entry)["count"].max() for t in (ours, theirs)]
        assert counts[0].tolist() == counts[1].tolist()

    found = language.responses.join(language.items.set_index("id")[entry], on="item")
    both = tidy(name, "items").merge(found, how="outer", on=[*entry, "class"], validate="1:1")
    expected = (both["value_x"] - 1) / 6 if name.startswith("fra") else both["value_x"]
    assert both["value_y"].tolist() == pytest.approx(expected.tolist(), abs=1e-5)
    assert name.startswith("spa") or both["n_y"].equals(both["n_x"].astype(float))


@needs_shared
def test_every_file_but_the_german_stand_in_is_the_pinned_one():
    pinned = {p: pin for name in study().inputs for p, pin in study().pinned(name).items()}
    others = [p for p, pin in pinned.items() if blob_id(COLLECTION / "raw" / p) != pin.blob]
    assert [path.rpartition("/")[2] for path in others] == ["deu.train", "deu.dev"]
    assert len(study().inputs) == 11


class Busy(http.server.BaseHTTPRequestHandler):
    """Says to wait when first asked for a file."""

    def do_GET(self):
        again = self.path in self.server.asked
        self.server.asked.append(self.path)
        self.send_response(200 if again else 429)
        self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write((EXAMPLE / self.path.rpartition("/")[2]).read_bytes() if again else b"")


def test_an_experiment_is_one_folder_and_downloads_wait_when_told(tmp_path):
    (folder := tmp_path / "mine" / "eng_simulated").mkdir(parents=True)
    files = {
        f"data/{name}": blob_id(EXAMPLE / name) for name in ("eng.train", "eng.judgements.dev")
    }
    experiment = {"title": "Verbs", "citation": "Us 2026", "licence": "MIT", "version": 1}
    experiment["sources"] = [{"repository": "us/verbs", "commit": "a" * 40, "files": files}]
    responses = {"rating": {"file": "halved.tsv", "scale": [0, 3.5]}}
    experiment["inputs"] = {"lexicon": "eng.train", "responses": responses, "simulated": True}
    (folder / "study.yaml").write_text(yaml.dump(experiment))
    code = [
        "import pandas as pd",
        "def prepare(files):",
        "    names = ['lemma', 'form', 'tag', 'rating']",
        "    table = pd.read_table(files['eng.judgements.dev'], names=names)",
        "    return {'halved.tsv': table.assign(rating=table['rating'] / 2)}",
    ]
    write(folder / "prepare.py", *code)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Busy) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        config = ["--config", "experiments=mine", "results=out", "models=[m4]"]
        config.append(f"mirror=http://127.0.0.1:{server.server_port}")
        snakemake(tmp_path, *config)
        server.shutdown()
    assert sorted(server.asked) == sorted(2 * [f"/us/verbs/{'a' * 40}/{path}" for path in files])

    def highest():
        return pd.read_parquet(tmp_path / "out/eng_simulated/data/responses.parquet")["value"].max()

    before = highest()
    write(folder / "prepare.py", *(line.replace("/ 2", "/ 4") for line in code))
    snakemake(tmp_path, *config)
    assert highest() == before / 2


def test_a_folder_of_results_does_not_hide_the_bundled_collection(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "collection" / "eng_task").mkdir(parents=True)
    assert len(Study({"experiments": "collection"}).inputs) == 11
