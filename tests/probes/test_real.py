"""The probes and the aligner on real news."""

from itertools import chain

import numpy as np
import pytest

import extsum
from extsum.probes.alignment import align
from extsum.text.prepare import document_sentences
from tests.metrics.test_real_outputs import read
from tests.probes.made_up import following, row_of

# By Chhabra et al.'s method, for 1,500 of the same model's answers.
LLAMA = [33.3, 14.6, 9.5, 7.3, 6.5, 6.6, 6.2, 5.7, 5.4, 4.9]


@pytest.fixture(scope="module")
def news(shared_data):
    return {row["id"]: row for row in read(shared_data, "cnndm-test")}


@pytest.mark.parametrize(
    ("system", "expected"), [("lead", [100, 0]), ("textrank", [0, 100]), ("random", [0, 0])]
)
def test_the_baselines_follow_what_they_should(news, system, expected):
    texts = [row["article"] for row in news.values()][::30]
    assert following(extsum.probe(system, texts)) == pytest.approx(expected, abs=5)


def test_the_aligner_agrees_with_people(shared_data):
    right, ours, theirs = [], [], []
    for row in read(shared_data, "align-poc"):
        found, last = align(row["sentences"], row["summary"]), len(row["sentences"]) - 1
        for link in row["links"]:
            source, marked = found[link["summary_sentence"]], [*chain(*link["groups"])]
            right.append(source in marked)
            ours += [] if source is None else [source / last]
            theirs.append(np.mean(marked) / last)
    assert np.mean(right) >= 0.87
    assert np.mean(ours) == pytest.approx(np.mean(theirs), abs=0.02)


def test_where_llamas_summaries_come_from(news, shared_data):
    rows = read(shared_data, "outputs-llama2")
    texts = [document_sentences(news[row["cnndm_id"]]["article"]) for row in rows]
    answers = {tuple(text): row["output"] for text, row in zip(texts, rows, strict=True)}
    result = extsum.probe(lambda sentences: answers[tuple(sentences)], texts, probes=[])
    shares = [row_of(result, f"sources_in_tenth_{n}", None)["score"] for n in range(1, 11)]
    assert shares == pytest.approx(LLAMA, abs=3)
