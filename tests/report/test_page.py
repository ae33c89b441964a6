"""The page of a real run, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.report.pages import findings, headline
from tests.studies import TINY, Study, random_rows, write_rows

MARKUP = '</script><script>window.ran=1</script> <!-- <script> <img src="x.png"> &amp; {{x}}'


@pytest.fixture(scope="module")
def rows():
    return [
        row | {"id": f"<b>{row['id']}</script>", "text": [MARKUP, *row["text"]]}
        for row in random_rows(12)
    ]


@pytest.fixture(scope="module")
def study(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("page")
    write_rows(folder / "test.jsonl", [*rows, {"id": "<i>empty", "text": [], "summary": ["a"]}])
    write_rows(folder / "theirs.jsonl", ({"id": row["id"], "summary": MARKUP} for row in rows))
    config = TINY | {
        "run": {"corpora": ["mine"], "experiments": ["few"]},
        "corpora": {"mine": {"path": {"test": "test.jsonl"}, "tokenized": True}},
        "budget": {"sentences": 2},
        "systems": {"theirs": {"summaries": "theirs.jsonl"}},
        "experiments": {"few": {"systems": ["lead", "lead-2", "theirs"], "control": "lead"}},
    }
    # What an earlier config left behind.
    write_rows(folder / "results" / "tables/gone.parquet", [])
    study = Study(folder, config)
    study.printed = study.snakemake()
    return study


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed: `apt-get install chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, study):
    """Whatever a test does with it must cause no error and no request."""
    page, errors, requests = browser.new_page(), [], []
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto((study.results / "report.html").as_uri())
    yield page
    assert errors == []
    pages = {(study.results / name).as_uri() for name in ("report.html", "viewer.html")}
    assert {url for url in requests if not url.startswith("data:")} <= pages
    page.close()


def summary(page, side):
    return page.locator(f"#summary-{side} p:not(.note)").all_inner_texts()


def test_the_viewer_switches_document_and_system(page, rows):
    page.click("nav >> text=Documents")
    page.wait_for_selector("#sentences li")
    by_id = {row["id"]: row for row in rows}
    names = page.locator("#document option").all_inner_texts()
    assert len(set(names)) == 10
    for index in (0, 7):
        page.select_option("#document", index=index)
        row = by_id[names[index]]
        page.select_option("#system-a", "lead")
        page.select_option("#system-b", "theirs")
        assert page.locator("#sentences .words").all_inner_texts() == row["text"]
        assert page.inner_text("#references p") == " ".join(row["summary"])
        assert summary(page, "a") == row["text"][:2]
        assert page.locator("#sentences li:has(.a) .number").all_inner_texts() == ["1", "2"]
        oracle = page.locator("#sentences li:has(.o) .words").all_inner_texts()
        assert set(oracle) == set(row["summary"])

    shades = "all => all.map(one => Number(one.style.getPropertyValue('--shade')))"
    lead = page.eval_on_selector_all(".words", shades)
    assert lead == sorted(set(lead), reverse=True)
    page.select_option("#system-a", "theirs")
    assert set(page.eval_on_selector_all(".words", shades)) == {0}
    assert "<script>window.ran=1</script>" in "".join(summary(page, "a")).replace(" ", "")


def test_markup_in_a_corpus_stays_text(page):
    assert "<i>empty" in page.inner_text("#skipped")
    assert page.locator("#skipped i").count() == 0
    page.click("nav >> text=Documents")
    assert page.inner_text("#sentences .words") == MARKUP
    assert page.evaluate("window.ran") is None
    assert page.locator("#documents :is(img, script, b)").count() == 0


def test_it_fits_a_phone_and_its_plots_show(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    widths = page.eval_on_selector_all("img", "all => all.map(one => one.naturalWidth)")
    assert len(widths) == 3
    assert min(widths) > 0


def test_identical_systems_claim_nothing(study):
    page = study.results / "report.html"
    (verdict, text), (other, _) = findings(page, "mine")
    assert verdict == "identical" != other
    assert text.startswith("Nothing to compare. Using lead-2 in place of lead")
    assert "not tested" in headline(page, "mine")


def test_it_holds_only_what_this_config_made(study):
    saved = {path.name for path in (study.results / "report-plots" / "mine").iterdir()}
    plots = ("scores-few", "positions-test", "overlap-test")
    assert saved == {f"{name}.{ending}" for name in plots for ending in ("pdf", "svg")}
    assert "scores-gone" not in (study.results / "report.html").read_text()
    assert f"Open {study.results / 'report.html'}" in study.printed
