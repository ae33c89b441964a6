"""A page with ten corpora, fifty systems and each verdict, in real browsers."""

from dataclasses import replace

import pytest

from extsum.report.pages.rendering import write_page
from extsum.report.pages.saving import attached
from extsum.report.tables.grid import Cell, Grid
from tests.report.made_up import CONTROL, NOUNS, SHUFFLED, made_up_study, scores

CORPORA = [f"a_corpus_with_a_long_name_{number}" for number in range(10)]
SYSTEMS = {
    CONTROL: scores(20),
    SHUFFLED: scores(15),
    "avg-rnn+learned": scores(24),
    NOUNS: scores(20.01),
    "avg-rnn+no-verbs": scores(18, by_seed=2),
    "llm-wordy": scores(30),
}
VISIBLE = """return [...document.querySelectorAll("%s")]
    .filter((element) => element.checkVisibility()).map((element) => element.className);"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    study = made_up_study(folder, SYSTEMS, words={"llm-wordy": 30}, budget={"sentences": 3})
    found = study.answer()
    rows = [
        [Cell(f"avg-cheng-lapata+learned-{number}"), *[Cell("20.0", aside="-1.0")] * len(CORPORA)]
        for number in range(50)
    ]
    grid = Grid("Scores", [("", "System"), *((name, "R-2") for name in CORPORA)], rows)
    write_page(
        folder / "report.html",
        "page.html",
        answers=[replace(found, corpus=name) for name in CORPORA],
        tables={"all": ([grid], attached("all.csv", ""))},
        coverage="95%",
        margin=0.5,
        viewer="viewer.html",
        terms=lambda texts: {},
        cost=lambda advice: "about 7 minutes",
        **{name: {} for name in ("pictures", "glossary", "plots", "versions")},
        **dict.fromkeys(["methods", "methods_files", "skipped", "shown"], ()),
    )
    return folder / "report.html"


def test_every_answer_is_at_the_top_and_undecided_findings_are_folded_away(browser, report):
    browser.open(report)
    assert len(browser.js(VISIBLE % "#answers .sentence")) == len(CORPORA)
    assert browser.js(VISIBLE % ".findings li") == []
    browser.js("document.querySelector('#findings details').open = true;")
    decided = browser.js(VISIBLE % ".findings li")
    assert set(decided) == {"worse", "better", "negligible", "void"}
    browser.js("document.querySelector('.open-questions').open = true;")
    assert browser.js(VISIBLE % ".findings li") == [*decided, "bounded"]
    advice = browser.js("return document.querySelector('.advice').innerText;")
    assert advice.startswith("corpora:\n  news:\n    seeds: [1, 2, 3, 4,")
    assert "The new work takes about 7 minutes on one core." in advice


def test_on_a_phone_the_names_and_the_navigation_stay_in_sight(browser, report):
    browser.open(report, width=390)
    found = browser.js("""
        document.querySelectorAll("details").forEach((details) => details.open = true);
        const table = document.querySelector(".scroll"), root = document.documentElement;
        table.scrollIntoView();
        table.scrollTo(10000, 10000);
        const box = (selector) => document.querySelector(selector).getBoundingClientRect();
        const [name, value] = ["th", "td:last-child"].map((tag) => box(`tbody ${tag}`));
        return {
            fits: root.scrollWidth <= root.clientWidth,
            scrolled: table.scrollLeft > 0 && table.scrollTop > 0,
            name: name.left >= 0 && name.right <= value.left + 1,
            heading: Math.abs(box("thead").top - box(".scroll").top) < 4,
            navigation: box("nav").top === 0,
        };
    """)
    assert found == dict.fromkeys(found, True)


def test_a_keyboard_reaches_a_corpus_and_scrolls_a_table(chromium, report):
    page = chromium.new_page()
    page.goto(report.as_uri())
    for _ in range(page.locator("nav a").count() + 3):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_selector(f"#corpus-{CORPORA[2]}[open]")
    page.press("#table-all > summary", "Enter")
    page.wait_for_selector(".is-wide")
    page.keyboard.press("Tab")
    assert page.get_attribute(":focus", "aria-label") == "Scores"
