"""A model of the user's own, and the pretrained language model that uses the same door."""

import re
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from support import EXAMPLE, ROOT, SHARED, needs_shared, read_tsv, run, snakemake, write
from transformers import AutoModelForCausalLM, AutoTokenizer

import wugflow
from wugflow.errors import InputError

KNN = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "own-models.md").read_text(), re.S)[1]
WUGS = EXAMPLE / "eng.judgements.dev"
GPT = "distilbert/distilgpt2"


def test_the_manuals_example_is_short_and_keeps_the_contract(tmp_path):
    assert len(KNN.splitlines()) <= 30
    (tmp_path / "my_models.py").write_text(KNN)
    wugflow.check_model(f"{tmp_path}/my_models.py:KNN", {"k": 3})


@pytest.mark.parametrize("model", ["m4", "mgl", "wugflow.models.gcm:GCM", "maxent", "speaker"])
def test_our_models_keep_it(model):
    wugflow.check_model(model)


class Length(wugflow.Model):
    def fit(self, lexicon, seed):
        self.mean = lexicon.train["tap2"].str.len().mean()

    def score(self, items):
        return items["tap2"].str.len() / self.mean


def forgetful(self, folder):
    self.mean = 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"score": lambda self, items: -Length.score(self, items)}, "`logarithms = True`"),
        ({"score": lambda self, items: [1.0]}, "one score for each"),
        ({"score": lambda self, items: np.arange(len(items))}, "when it is alone"),
        ({"fit": lambda self, *_: setattr(self, "mean", np.random.rand())}, "from fit to fit"),
        ({"save": lambda self, folder: None, "load": forgetful}, "once saved and loaded"),
        ({"learns_from": ("ratings",)}, "which is no part"),
    ],
)
def test_the_check_finds_each_breach(changes, message):
    with pytest.raises(InputError, match=message):
        wugflow.check_model(type("Broken", (Length,), changes))


@needs_shared
def test_the_manuals_example_on_the_collection(tmp_path):
    (tmp_path / "my_models.py").write_text(KNN)
    study = {"experiments": "collection", "data": SHARED / "data" / "collection" / "raw"}
    study |= {"variants": {"knn": {"model": f"{tmp_path}/my_models.py:KNN"}}, "models": ["knn"]}
    study |= {"accuracy": {"items": 0}, "evaluation": {"mixed_models": False}}
    standings = read_tsv(run(tmp_path / "out", **study) / "standings.tsv").set_index("experiment")
    assert len(standings) == 12 and standings.at["all", "r_within_low"] > 0.1
    assert standings.at["all", "r_within"] == pytest.approx(standings["r_within"][:11].mean())


def test_in_python(tmp_path):
    wugflow.train(EXAMPLE / "eng.train", Length, results=tmp_path, language="eng")
    found = wugflow.score(WUGS, results=tmp_path, model="length", code=Length)
    assert found["score"].corr(found["form"].str.len()) == pytest.approx(1)
    with pytest.raises(InputError, match="name that class with `--code`"):
        wugflow.score(WUGS, results=tmp_path, model="length")


def test_in_the_workflow(tmp_path):
    (tmp_path / "study").mkdir()
    ran = "open('imported', 'w').close()\n"
    (code := tmp_path / "study" / "my_models.py").write_text(f"import helper\n{ran}{KNN}")
    helper = write(tmp_path / "study" / "helper.py", "")
    settings = ["languages: [eng]", "models: [m4, knn]", "results: out"]
    write(
        tmp_path / "study" / "s.yaml",
        *settings,
        "variants: {knn: {model: 'my_models.py:KNN', k: 3}}",
    )

    def trained(**options):
        output = snakemake(
            tmp_path, "--configfile", "study/s.yaml", "--config", "verbose=true", **options
        )
        return re.findall(r"train\.(\w+)\] Trained", output)

    assert sorted(trained()) == ["knn", "m4"]
    assert read_tsv(tmp_path / "out" / "eng" / "scores" / "knn.dev.tsv", header=None)[3].max() == 3
    assert (
        "end most like the wug. Its settings were k = 3."
        in (tmp_path / "out" / "report.html").read_text()
    )
    write(helper, "# An edit.")
    assert trained() == ["knn"]

    (tmp_path / "imported").unlink()
    shutil.copy(code, tmp_path)
    forms = wugflow.inflect("z ɪ p", results=tmp_path / "out", tag="V;PST")
    assert "knn" not in forms and not (tmp_path / "imported").exists()

    code.write_text(KNN.replace("return scores", "return open('no such file')"))
    output = snakemake(tmp_path, "--configfile", "study/s.yaml", fails=True, traceback=True)
    assert re.search(r'my_models.py", line \d+, in score', "\n".join(output.splitlines()[-15:]))


def test_a_class_in_a_package_that_extends_one_of_ours(tmp_path, monkeypatch):
    lines = ["from wugflow.models.gcm import GCM", "import numpy as np", "class Log(GCM):"]
    lines += ["    logarithms = True", "    def score(self, items):"]
    write(tmp_path / "theirs.py", *lines, "        return np.log(super().score(items) + 1e-9)")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    variants = {"log": {"model": "theirs:Log"}}
    results = run(tmp_path / "out", languages=["eng"], models=["gcm", "log"], variants=variants)
    gcm, log = (
        pd.read_parquet(results / f"eng/scores/{m}.parquet")["score"] for m in ("gcm", "log")
    )
    assert np.exp(log).tolist() == pytest.approx(gcm.tolist(), abs=1e-8)


def direct(prefix, rest):
    tokenizer, network = (
        AutoTokenizer.from_pretrained(GPT),
        AutoModelForCausalLM.from_pretrained(GPT),
    )
    tokens, total = [tokenizer.bos_token_id, *tokenizer.encode(prefix)], 0.0
    for token in tokenizer.encode(rest):
        with torch.no_grad():
            total += network(torch.tensor([tokens])).logits[0, -1].log_softmax(0)[token].item()
        tokens.append(token)
    return total


def test_lm_gives_the_probability_that_a_direct_computation_does(tmp_path):
    wugs = pd.DataFrame({"lemma": ["wug", "wug", "spléng"], "form": ["wugs", "wug", "splèngen"]})
    lexicon = write(tmp_path / "x", "dog|dogs|PL", "ox|oxen|PL")
    language = {"lexicon": lexicon, "wugs": write(tmp_path / "w", *wugs.agg("|".join, axis=1))}
    inputs = {"a": language | {"carrier": "One {lemma}, two {form}."}, "b": language}
    results = run(tmp_path / "out", inputs=inputs, models=["m4", "lm"], lm={"name": GPT})
    found = pd.read_parquet(results / "a" / "scores" / "lm.parquet")["score"]
    expected = [direct(f"One {lemma}, two", f" {form}.") for lemma, form in wugs.to_numpy()]
    assert found.tolist() == pytest.approx(expected, abs=1e-3)
    assert re.search('"[0-9a-f]{40}"', (results / "a/models/lm/revision.json").read_text())
    assert not (results / "b" / "models" / "lm").exists()


def test_lm_loads_no_pickle(tmp_path):
    network = AutoModelForCausalLM.from_pretrained(GPT)
    network.config.save_pretrained(folder := tmp_path / "pickled")
    AutoTokenizer.from_pretrained(GPT).save_pretrained(folder)
    torch.save({}, folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="has safetensors weights"):
        wugflow.check_model("lm", {"name": str(folder)})


def test_a_stored_model_opens_only_with_the_class_that_it_was_trained_with(tmp_path):
    text = (
        "import wugflow\nclass M(wugflow.Model):\n    def fit(self, lexicon, seed): pass\n"
        "    def score(self, items): return [{}] * len(items)\n"
        "    def explain(self, items): return items[[]].assign(lemma='x', score=2)\n"
    )
    for name, value in (("a", 1), ("b", 9)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "m.py").write_text(text.format(value))
    a, b = (f"{tmp_path / name / 'm.py'}:M" for name in "ab")
    variants = {"ma": {"model": a}, "mb": {"model": b}}
    results = run(tmp_path / "out", languages=["eng"], models=list(variants), variants=variants)
    for model, value in (("ma", 1), ("mb", 9)):
        assert set(wugflow.score(WUGS, results=results, model=model, code=[a, b])["score"]) == {
            value
        }
    with pytest.raises(InputError, match="If its file has changed"):
        wugflow.score(WUGS, results=results, model="ma", code=b)


def test_scores_that_come_back_in_another_order_go_by_their_index(tmp_path):
    def score(self, items):
        return Length.score(self, items).sort_values()

    found = []
    for own in (Length, type("Sorted", (Length,), {"score": score})):
        wugflow.train(EXAMPLE / "eng.train", own, results=tmp_path / own.__name__, language="eng")
        found.append(
            wugflow.score(
                WUGS, results=tmp_path / own.__name__, model=own.__name__.lower(), code=own
            )
        )
    assert found[0].equals(found[1])
