"""What a reader does with the report, in a browser and on paper."""

import re
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader
from support import EXAMPLE, read_tsv, run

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
        page.on(
            "request",
            lambda r: r.url.startswith(("file:", "data:", "blob:")) or trouble.append(r.url),
        )
        yield page
        assert trouble == []


def opened(page, results, language):
    page.goto((results / "report.html").as_uri())
    page.locator(f"nav a[href='#language-{language}']").press("Enter")
    section = page.locator(f"#language-{language}")
    expect(section.locator(".patterns td").first).to_be_visible()
    return section


@pytest.mark.parametrize("width", [1280, 375])
def test_it_opens_with_the_answer_and_its_caveats(designs, page, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 800})
    shutil.copy(designs / "report.html", tmp_path)
    for language in ("rated", "chosen", "produced", "unasked"):
        opened(page, tmp_path, language)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    best = read_tsv(designs / "standings.tsv").query("experiment == 'all'").iloc[0]
    top = page.locator("header").inner_text()
    assert f"{best['model']} fits best" in top and f"mean r_within {best['r_within']:.2f}" in top
    assert "gcm and gcm.tuned were designed with the responses of Rated verbs" in top
    assert "simulated ratings" in top and "judgements.dev" not in page.inner_text("body")
    assert page.locator("header svg text", has_text=re.compile(r"\d†")).count() == 6


def test_finding_a_wug_and_reading_its_card(designs, page):
    section = opened(page, designs, "chosen")
    items = read_tsv(designs / "items.tsv").query("language == 'chosen' and mgl > 0")
    wug = items[items["lemma"].str.contains("ː")].iloc[-1]
    lemma, form = (wug[word].replace(" ", "") for word in ("lemma", "form"))
    title, card = f"{wug['lemma']} → {wug['form']}", section.locator(".card")
    for typed in (f"{lemma} {form}", title, f"{lemma}->{form}".replace("ː", ":"), form):
        section.locator(".wugs input").fill("")
        section.locator(".wugs input").fill(typed)
        assert card.locator("h4").inner_text() == title
    text = card.inner_text()
    assert all(f"{wug[column]:.4g}" in text for column in ("value", "mgl", "prediction:oracle"))
    assert "Why mgl says so" in text and "scope" in text
    for lemma in items["lemma"]:
        section.locator(".wugs input").fill(lemma.replace(" ", ""))
        assert section.locator(".wugs td").first.inner_text().startswith(f"{lemma} →")


def test_the_worst_misses_open_on_the_best_model_and_by_keyboard(designs, page):
    section = opened(page, designs, "rated")
    worst = section.locator(".worst")
    assert worst.locator("select").input_value() == "oracle"
    worst.locator("select").select_option("mgl")
    items = read_tsv(designs / "items.tsv").query("language == 'rated'")
    slope = items["value"].cov(items["mgl"]) / items["mgl"].var()
    miss = items["value"] - slope * items["mgl"]
    wug = items.loc[(miss - miss.mean()).abs().idxmax()]
    worst.locator("td button").first.press("Enter")
    expect(section.locator(".card")).to_be_focused()
    assert section.locator(".card h4").inner_text() == f"{wug['lemma']} → {wug['form']}"


def test_patterns_by_cell_and_figures(example, page, tmp_path):
    section = opened(page, example, "eng")
    patterns = section.locator(".patterns")
    patterns.locator("select").select_option("V;PST")
    assert set(patterns.locator("td:nth-child(3)").all_inner_texts()) == {"V;PST"}
    patterns.locator("input").fill("+ɪŋ/+ʌŋ")
    assert patterns.locator("tbody tr").count() == 1 and "ʌ ŋ;" in patterns.inner_text()

    section.locator("use[aria-label*='→']").last.hover(force=True)
    assert "→" in page.locator("#tip").inner_text()
    assert page.locator(".save").count() == len(list(example.glob("figures/*.svg")))
    with page.expect_download() as saving:
        section.locator(".save").first.press("Enter")
    saved, written = saving.value.path(), example / "figures" / saving.value.suggested_filename
    assert text_of(saved) == text_of(written)


def test_figures_lose_no_text_in_a_wider_font(designs, page):
    opened(page, designs, "chosen")
    page.add_style_tag(content="svg text { font-family: 'DejaVu Serif' !important }")
    cut = """texts => texts.filter(text => {
        const [own, all] = [text, text.ownerSVGElement].map(e => e.getBoundingClientRect());
        return own.left < all.left || own.right > all.right;
    }).map(text => text.textContent)"""
    texts = page.locator("svg text:visible")
    assert texts.count() > 50 and texts.evaluate_all(cut) == []


def text_of(svg):
    return " ".join(ElementTree.parse(svg).getroot().itertext())


def test_nothing_is_lost_on_paper(designs, page, tmp_path):
    page.goto((designs / "report.html").as_uri())
    page.pdf(path=tmp_path / "report.pdf", prefer_css_page_size=True)
    pages = PdfReader(tmp_path / "report.pdf").pages
    assert round(pages[0].mediabox.width) == 595
    printed = (
        re.sub(r"\s", "", "".join(own.extract_text() for own in pages))
        .replace("ﬁ", "fi")
        .replace("ﬀ", "ff")
    )
    headings = page.locator("h2, h3, h4, h5, caption, th, dt").all_text_contents()
    assert len(headings) > 200 and {"scope", "Likelihood ratio"} <= set(headings)
    assert [text for text in headings if re.sub(r"\s", "", text) not in printed] == []
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 672, "height": 900})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate("document.documentElement.scrollWidth") <= 672


def test_with_no_responses_and_with_markup_for_words(page, tmp_path):
    for name in ("eng.train", "eng.judgements.dev"):
        extra = "".join(f"{m} ɪ p\t{m} ɪ p t\tV;PST\t5\n" for m in MARKUP)
        (tmp_path / name).write_text((EXAMPLE / name).read_text() + extra)
    title = {"eng": {"title": " ".join(MARKUP) + " '\"$x$"}}
    wugs = opened(page, run(tmp_path / "out", data=tmp_path, models=["mgl"], inputs=title), "eng")
    assert page.locator("img, svg b").count() == 0
    for markup in MARKUP:
        wugs.locator(".wugs input").fill(markup)
        assert f"{markup} ɪ p t" in wugs.locator(".card").inner_text()
        assert wugs.locator(f"[aria-label$='{markup} ɪ p t']").count() == 1
    assert MARKUP[0] in text_of(tmp_path / "out/figures/eng.judgements.dev.rating.mgl.svg")

    (tmp_path / "eng.judgements.dev").unlink()
    opened(page, run(tmp_path / "none", data=tmp_path, models=["mgl"]), "eng")
    assert "No responses were given" in page.inner_text("header")
    assert "regression" not in page.inner_text("body") and not page.locator("figure").count()


def test_the_methods_say_what_was_done_and_no_more(designs, example):
    def methods(results):
        return (
            (results / "report.html")
            .read_text()
            .partition('<h2 id="methods">')[2]
            .partition("<script")[0]
        )

    every, rated = methods(designs), methods(example)
    assert "reading ɜː as ə" in every and "productions" in every and "5 folds" in every
    assert "torch" not in every and "No other model was trained" in every
    assert "912 rows" in rated and "a further 81 rows" in rated and "units = 64" in rated
    assert not re.search("production|choice|threads|fold|\\(s\\)", rated)
    assert rated.count("Nosofsky") == 2


def test_figures_have_a_columns_width_their_caveat_and_their_letters(designs):
    figures = sorted((designs / "figures").glob("[rcp]*.svg"))
    assert len(figures) == 18
    for svg in figures:
        (page,) = PdfReader(svg.with_suffix(".pdf")).pages
        assert page.mediabox.width == 240 and "Simulated" in text_of(svg)
    choice = text_of(designs / "figures" / "chosen.judgements.dev.choice.mgl.svg")
    assert "Share chosen" in choice and "Predicted share" in choice and "Chosen verbs" in choice
    (page,) = PdfReader(designs / "figures" / "rated.judgements.dev.rating.mgl.pdf").pages
    assert "ɪ→ʌ&co" in re.sub(r"\s", "", page.extract_text())
