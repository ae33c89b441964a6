"""The page of a real run, in a real browser."""

import json
import re
import shutil
from itertools import cycle
from pathlib import Path

import pytest

from tests.report.pages import findings, headline
from tests.report.typesetting import typeset_study
from tests.studies import TINY, Study, random_rows, write_rows

MARKUP = '</script><script>window.ran=1</script> <!-- <script> <img src="x.png"> &lt {{x}}'

ALWAYS = "harbour"
SHOWN = """
const text = (selector) => document.querySelector(selector).textContent;
const [corpus, id, system] = [...document.querySelectorAll("select")].map((menu) => menu.value);
return {corpus, id, system, heading: text("#summary-a h4"), first: text("#sentences .words")};
"""


def with_a_sure_word(row):
    return row | {part: [f"{ALWAYS} {line}" for line in row[part]] for part in ("text", "summary")}


def as_meeting(row):
    turns = zip(cycle(["<b>Chair</b>", "Guest"]), row["text"])
    return row | {"text": [{"speaker": name, "content": text} for name, text in turns]}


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
    write_rows(folder / "other.jsonl", map(as_meeting, random_rows(12, seed=1)))
    write_rows(folder / "theirs.jsonl", ({"id": row["id"], "summary": MARKUP} for row in rows))
    write_rows(folder / "taught.jsonl", map(with_a_sure_word, random_rows(120, seed=2)))
    config = TINY | {
        "run": {"corpora": ["mine", "other", "taught"]},
        "corpora": {
            name: {"path": path, "tokenized": True, "experiments": [experiment]}
            for name, path, experiment in (
                ("mine", {"test": "test.jsonl"}, "few"),
                ("other", {"test": "other.jsonl"}, "few"),
                ("taught", "taught.jsonl", "asked"),
            )
        },
        "budget": {"sentences": 2},
        "systems": {"theirs": {"summaries": {"mine": "theirs.jsonl"}}},
        "experiments": {
            "few": {"systems": ["lead", "lead-2", "theirs"], "control": "lead"},
            "asked": {"systems": ["lead", "concepts"], "probes": ["shuffle", "slide"]},
        },
    }
    # What an earlier config left behind.
    write_rows(folder / "results" / "tables/gone.parquet", [])
    study = Study(folder, config)
    study.printed = study.snakemake()
    return study


@pytest.fixture
def page(chromium, study):
    """Whatever a test does with it must cause no error and no request."""
    page, errors, requests = chromium.new_page(), [], []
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

    shades = "all => all.map(line => Number(line.style.getPropertyValue('--shade')))"
    lead = page.eval_on_selector_all(".words", shades)
    assert lead == sorted(set(lead), reverse=True)
    page.select_option("#system-a", "theirs")
    assert set(page.eval_on_selector_all(".words", shades)) == {0}
    assert "<script>window.ran=1</script>" in "".join(summary(page, "a")).replace(" ", "")


def test_the_viewer_shows_who_speaks(page):
    page.click("nav >> text=Documents")
    page.wait_for_selector("#sentences li")
    assert page.locator("#sentences .part").count() == 0
    page.select_option("#collection", index=1)
    speakers = page.locator("#sentences li .part").all_inner_texts()
    assert speakers[:3] == ["<b>Chair</b>", "Guest", "<b>Chair</b>"]


def test_markup_in_a_corpus_stays_text(page):
    assert "<i>empty" in page.text_content("#skipped")
    assert page.locator("#skipped i").count() == 0
    page.click("nav >> text=Documents")
    assert page.inner_text("#sentences .words") == MARKUP
    assert page.evaluate("window.ran") is None
    assert page.locator("#documents :is(img, script, b)").count() == 0


def test_it_fits_a_phone_and_its_plots_show(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    widths = page.eval_on_selector_all("img", "all => all.map(image => image.naturalWidth)")
    assert len(widths) > 6
    assert min(widths) > 0


def test_identical_systems_claim_nothing(study):
    page = study.results / "report.html"
    (verdict, text), *others = findings(page, "mine")
    assert [verdict, *(other for other, _ in others)] == ["negligible", "bounded", "bounded"]
    assert text.startswith("Nothing to compare. Using lead-2 in place of lead")
    assert "not tested" in headline(page, "mine")


def test_it_holds_only_what_this_config_made(study):
    saved = {path.name for path in (study.results / "report-plots" / "mine").iterdir()}
    plots = ("scores-few", "positions-test", "overlap-test")
    assert saved == {f"{name}.{ending}" for name in plots for ending in ("pdf", "svg")}
    assert "scores-gone" not in (study.results / "report.html").read_text()
    assert f"Open {study.results / 'report.html'}" in study.printed


def test_the_viewers_menus_and_text_agree_after_back_and_reload(browser, study):
    def choose(menu, value):
        browser.js(
            f"const menu = document.getElementById('{menu}'); menu.{value};"
            "menu.dispatchEvent(new Event('change'));"
        )

    def shown():
        return browser.js(SHOWN)

    texts = {row["id"]: row["text"][0] for row in random_rows(12, seed=1)}
    browser.open(study.results / "viewer.html")
    choose("collection", "selectedIndex = 1")
    choose("document", "selectedIndex = 3")
    before, entries = shown(), browser.js("return history.length;")
    choose("system-a", "value = 'lead-2'")
    chosen = shown()
    assert chosen["corpus"].startswith("other") and chosen["first"] == texts[chosen["id"]]
    assert chosen["heading"] == "A lead-2" != before["heading"]
    browser.reload()
    assert shown() == chosen
    browser.open(study.results / "report.html")
    browser.back()
    assert shown() == chosen
    assert browser.js("return history.length;") == entries + 1  # the report's, and no choice's


def test_a_choice_survives_the_top_bar_and_a_stale_link_says_so(page, study):
    page.click("nav >> text=Documents")
    entries = page.evaluate("history.length")
    for _ in range(3):
        page.press("#document", "ArrowDown")
    chosen, address = page.input_value("#document"), page.url
    assert page.evaluate("history.length") == entries
    page.click("nav >> text=Documents")
    page.reload()
    assert (page.input_value("#document"), page.url) == (chosen, address)
    page.click("nav >> text=The report")
    page.click("nav >> text=Documents")
    assert (page.input_value("#document"), page.inner_text("#stale")) == (chosen, "")
    page.evaluate("location.hash = 'corpus=mine+(test)&document=gone&a=lead'")
    assert "The link names gone, which this page does not have" in page.inner_text("#stale:visible")


def test_the_viewer_shades_the_words_that_concepts_expects(page, rows):
    page.click("nav >> text=Documents")
    page.select_option("#collection", "taught (test)")
    page.select_option("#system-a", "concepts")
    plain = page.locator("#sentences .words").all_inner_texts()
    page.check("#expected")
    page.reload()
    assert page.locator("#sentences .words").all_inner_texts() == plain
    shades = "all => all.map(word => [word.textContent.trim(), parseInt(word.title)])"
    chances = dict(page.eval_on_selector_all(".words span", shades))
    assert chances.pop(ALWAYS) > 80 > max(chances.values())
    page.select_option("#system-a", "lead")
    assert page.locator("#expected:visible").count() == 0


def test_the_curves_of_all_systems_share_titled_axes_from_0_to_100(study):
    for name, label in (("slide", "Chance of being used"), ("sources", "Share of the sources")):
        drawn = (study.results / f"report-plots/taught/{name}.svg").read_text()
        assert all(f"<!-- {text}" in drawn for text in (label, "100 -->", "concepts", "lead"))
        assert f'download="taught-{name}.pdf"' in (study.results / "report.html").read_text()


def test_what_is_true_by_construction_is_no_finding(study):
    found = json.loads((study.results / "findings.json").read_text())
    assert {tuple(row["systems"]) for row in found if row["kind"] == "position"} == {("concepts",)}
    assert "lead follows" not in study.printed and "concepts" in headline(
        study.results / "report.html", "taught"
    )
    assert study.table("asked").filter(system="lead", metric="follows_slot")["score"].item() == 100


def test_systems_are_explained_beside_the_answers_and_their_tables(page):
    assert "concepts\nIt predicts with boosted trees" in page.inner_text("#answers .terms")
    page.click("#table-few .systems > summary")
    assert "Each takes a document's opening sentences" in page.inner_text("#table-few .systems dl")


def test_on_a_phone_a_table_shows_its_leading_metric(page):
    page.set_viewport_size({"width": 360, "height": 700})
    heading = page.locator("#table-few thead tr:last-child th:not(.stub)").first
    box = heading.bounding_box()
    assert heading.inner_text() == "R-2 F1" and box["x"] + box["width"] < 340
    page.click("#table-few summary >> text=Differences")
    box = page.locator("#table-few th >> text=Difference").bounding_box()
    assert box["x"] + box["width"] < 340


def test_the_viewer_says_that_two_systems_have_different_budgets_and_jumps_to_a_pick(page):
    page.click("nav >> text=Documents")
    page.select_option("#system-a", "lead")
    page.select_option("#system-b", "lead-2")
    assert page.inner_text("#unlike") == ""
    page.select_option("#system-b", "theirs")
    assert "2 sentences for lead, and its own length for theirs" in page.inner_text("#unlike")
    page.locator("#jumps button").nth(1).press("Enter")
    assert page.inner_text("#sentences li:focus .number") == "2"


def test_each_table_and_plot_is_saved_from_a_page_that_was_mailed_alone(chromium, study, tmp_path):
    page = chromium.new_page()
    page.goto(Path(shutil.copy(study.results / "report.html", tmp_path)).as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.locator(".table:not(:has(a[download])), figure:not(:has(a[download]))").count() == 0
    plots = study.results / "report-plots" / "mine"
    files = {f"mine-{path.name}": path for path in plots.glob("overlap-test.*")}
    files |= {
        "few.csv": study.results / "tables/few.csv",
        "methods.bib": study.results / "methods.bib",
    }
    for name, path in files.items():
        with page.expect_download() as saving:
            page.locator(f"a[download='{name}']").first.click()
        assert saving.value.path().read_bytes() == path.read_bytes()
    with page.expect_download() as saving:
        page.click("a[download='few.tex']")
    assert r"\label{tab:few}" in saving.value.path().read_text()


def test_dark_colours_follow_the_system(page):
    def brightness():
        colours = page.evaluate(
            "(s => [s.backgroundColor, s.color])(getComputedStyle(document.body))"
        )
        return [min(map(int, re.findall(r"\d+", colour))) for colour in colours]

    paper, ink = brightness()
    page.emulate_media(color_scheme="dark")
    dark_paper, dark_ink = brightness()
    assert min(paper, dark_ink) > 200 and max(ink, dark_paper) < 50


def test_its_latex_fits_a_paper(study, tmp_path):
    assert "Table 1:" in typeset_study(study.results, tmp_path)
