"""Input limits are found without being told, and nothing else passes for one."""

import random
import re

import pytest

from tests.probes import planted
from tests.probes.made_up import by_content, following, probe, row_of, uneven, verdicts
from tests.probes.planted import (
    fixed_and_by_content,
    limited,
    mixture,
    written,
)


@pytest.mark.parametrize("is_told", [False, True])
def test_an_input_limit_leads_the_headline_and_following_is_measured_within_it(texts, is_told):
    if is_told:
        result = probe(by_content, texts, "slide", max_words=400)
    else:
        result = probe(limited(by_content, 400), texts, "slide")
    assert re.match(r"\w+ reads only .*: about the first (390|400) words", result.headline)
    assert "Within that it follows mostly content: " in result.headline
    assert following(result) == pytest.approx([0, 100], abs=6)
    assert row_of(result, "reach_in_words")["score"] == pytest.approx(400, abs=15)
    assert "favours" not in result.headline and "comes first" not in result.headline


def test_a_limit_in_characters_is_found_too(texts):
    result = probe(limited(by_content, 1500, len), texts)
    assert re.match(r"\w+ reads only the opening of a text", result.headline)
    assert following(result) == pytest.approx([0, 100], abs=8)


def test_a_limit_is_found_though_some_sentences_are_loosely_made_up(texts):
    def rambling(text):
        rng = random.Random(planted.draw(*text))
        words = rng.choice(text).split()
        loose = " ".join(rng.sample(words, len(words)))
        return written(limited(by_content, 400), after=loose)(text)

    assert row_of(probe(rambling, texts[:60]), "reach_in_words")["score"] == pytest.approx(
        400, abs=20
    )


def test_a_limit_hides_no_taste_for_position_within_it(texts):
    result = probe(limited(mixture(0.5), 400), texts)
    assert row_of(result, "reach_in_words")["score"] == pytest.approx(400, abs=15)
    assert following(result)[0] == pytest.approx(50, abs=10)


def test_a_limit_hides_no_taste_for_the_last_sentence_that_it_reads(texts):
    result = probe(limited(fixed_and_by_content([-1], 2), 400), texts)
    assert following(result)[0] == pytest.approx(33, abs=5)
    assert "always takes the last sentence" in result.headline
    assert "of what it reads" in result.headline


@pytest.mark.parametrize(("words", "count"), [(130, 3), (400, 10)])
def test_a_limit_is_found_though_most_sentences_within_it_are_picked(texts, words, count):
    result = probe(limited(lambda text: by_content(text, count), words), texts)
    assert row_of(result, "reach_in_words")["score"] == pytest.approx(words, abs=15)
    assert "reads only" in result.headline and following(result)[0] < 10


def test_copies_of_a_few_documents_show_no_reach():
    texts = uneven(100)
    for start in range(0, 100, 10):
        result = probe(by_content, texts[start : start + 10] * 15)
        assert "reach_in_words" not in result.table["metric"]


def test_lead_with_a_budget_in_words_has_no_input_limit(texts):
    result = probe("lead", texts, words=100)
    assert result.headline.startswith("lead follows mostly position")
    assert following(result) == pytest.approx([100, 0], abs=2)
    assert verdicts(result)["follows content"] == "negligible"


def test_a_taste_that_fades_is_no_input_limit(texts):
    def fading(text):
        rng = random.Random(planted.draw(*text))
        return list({min(int(rng.expovariate(1 / 4)), len(text) - 1) for _ in range(3)})

    assert "reads only" not in probe(fading, texts).headline
