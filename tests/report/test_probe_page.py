"""The pages of `extsum.probe`, in a real browser."""

import pytest

import extsum
from extsum.report.pages.probe_cases import _marked_words, shown_cases

STORIES = [
    [f"Story {story} has the word w{story}x{n} in one of its lines." for n in range(80)]
    for story in range(12)
]


def mostly_by_content(sentences):
    """It takes the opening of the last six stories, and otherwise ignores the order."""
    story = int(sentences[0].split()[1])
    return sentences[:2] if story >= 6 else sorted(sentences)[:2]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder, references = tmp_path_factory.mktemp("probe"), [story[1] for story in STORIES]
    probes = ["shuffle", "rotate", "slide", "intruder"]
    extsum.probe(mostly_by_content, STORIES, references, probes, seed=7).save(folder)
    return folder


@pytest.fixture
def page(chromium):
    page = chromium.new_page(viewport={"width": 390, "height": 800})
    yield page
    page.close()


def test_the_viewer_opens_on_changed_answers_which_stand_together_on_a_phone(page, saved):
    page.goto((saved / "viewer.html").as_uri())
    assert "changed the answer for 6 of 12 documents" in page.inner_text(".probe[open] > summary")
    assert page.locator(".case h4:visible").all_inner_texts() == ["Document 6", "Document 7"]
    before, after = page.locator(".case .answer:visible").all()[:2]
    assert "w6x0" in before.inner_text() and "w6x0" not in after.inner_text()
    assert "w6x0" in before.locator("mark").first.inner_text()
    box = after.bounding_box()
    assert box["y"] + box["height"] - before.bounding_box()["y"] < 800


def test_only_the_changed_words_of_a_written_answer_are_marked():
    marked = _marked_words("The ferry stopped early, at noon.", "The ferry ran, at noon.")
    assert marked == [("The ferry ", False), ("stopped early", True), (", at noon.", False)]
    assert [text for text, is_own in _marked_words("港が閉じた。", "港が開いた。") if is_own] == [
        "閉じ"
    ]


def test_the_page_gives_its_input_length_seed_and_rows(page, saved):
    page.goto((saved / "report.html").as_uri())
    setup = page.inner_text("#setup")
    for fact in ("12 probed", "7, with 2 draws", "mostly_by_content", "22 words on average"):
        assert fact in setup
    with page.expect_download() as saving:
        page.click("a[download='table.csv']")
    assert saving.value.path().read_bytes() == (saved / "table.csv").read_bytes()


def test_a_baseline_is_described_by_what_it_is_and_not_by_its_name(tmp_path):
    extsum.probe({"lead": "random"}, STORIES, probes=["shuffle"]).save(tmp_path)
    text = (tmp_path / "report.html").read_text()
    assert "It takes sentences in a random order" in text and "opening sentences" not in text


def test_each_edit_is_explained_under_its_table(page, saved):
    page.goto((saved / "report.html").as_uri())
    note = page.inner_text(".table .scroll + .note")
    for words in ("rotate starts at a random", "slide moves one sentence", "intruder puts a"):
        assert words in note
    assert page.locator("a[download='slide.pdf'], a[download='sources.pdf']").count() == 2


def test_a_failed_call_is_no_unchanged_answer_and_japanese_in_another_order_is():
    def case(probe, answer, used):
        asked = {"seed": None, "id": "1", "origins": [0, 1], "texts": None, "focus": None}
        return asked | {"probe": probe, "answer": answer, "used": used, "seen": 2, "trouble": None}

    sentences = ["港が閉じた。", "船は止まった。"]
    original = case("", "".join(sentences), [0, 1]) | {"document": sentences}
    cases = [original, case("shuffle", "".join(sentences[::-1]), [1, 0]), case("rotate", "", None)]
    counts = [(it["changed"], it["documents"], it["failed"]) for it in shown_cases(cases)]
    assert counts == [(0, 1, 0), (0, 0, 1)]
