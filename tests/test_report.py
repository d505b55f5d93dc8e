import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from support import EXAMPLE, read_tsv, snakemake

from wugflow.export import latex

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
MARKUP = ["</script><b>", "<img/src=x/onerror=alert(1)>", "{{7*7}}&amp;"]


@pytest.fixture
def page():
    if not CHROMIUM:
        pytest.skip("no Chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        trouble = []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
        yield page
        assert trouble == []


@pytest.mark.parametrize("width", [1280, 375])
def test_the_report_in_a_browser(example, page, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(shutil.copy(example / "report.html", tmp_path / "alone.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    summed = read_tsv(example / "evaluation.tsv").groupby("model")["delta_aic"].sum().sort_values()
    assert (
        page.locator("figure title")
        .first.text_content()
        .startswith(f"{summed.index[0]}: {summed.iloc[0]:.1f}")
    )

    english = page.locator("#language-eng")
    english.locator("circle").first.hover(force=True)
    assert "→" in page.locator("#tip").inner_text()
    patterns = english.locator(".searchable").last
    patterns.locator("input").fill("+ɪŋ/+ʌŋ")
    assert patterns.locator("tr").count() == 2 and "ʌ ŋ;" in patterns.inner_text()
    assert "simulated ratings" in page.locator("header").inner_text()
    assert "units 64" in page.inner_text("body")


def test_words_stay_text(page, tmp_path):
    for name in ("eng.train", "eng.judgements.dev"):
        extra = "".join(f"{m} ɪ p\t{m} ɪ p t\tV;PST\t5\n" for m in MARKUP)
        (tmp_path / name).write_text((EXAMPLE / name).read_text() + extra)
    snakemake(tmp_path, "--config", "data=.", "results=out", "models=[mgl]")
    page.goto((tmp_path / "out" / "report.html").as_uri())
    assert page.locator("img, b").count() == 0
    wugs = page.locator(".searchable").nth(1)
    for markup in MARKUP:
        wugs.locator("input").fill(markup)
        assert f"{markup} ɪ p t" in wugs.inner_text()
    figure = ElementTree.parse(tmp_path / "out" / "figures" / "eng.judgements.dev.rating.mgl.svg")
    assert all(markup in "".join(figure.getroot().itertext()) for markup in MARKUP)


def test_figures_are_svg_files_that_say_when_ratings_are_simulated(example):
    figures = list((example / "figures").glob("*.rating.*.svg"))
    assert len(figures) == 17
    assert all("simulated" in "".join(ElementTree.parse(f).getroot().itertext()) for f in figures)


def test_latex_is_escaped():
    table = latex(pd.DataFrame({"model": ["a_b & \\x"], "aic": [-1.26]}))
    assert r"a\_b \& \textbackslash{}x & $-1.3$ \\" in table
