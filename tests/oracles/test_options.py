"""Oracles as the workflow's config chooses them."""

from itertools import product

import pytest

from extsum import InputError
from extsum.oracles import ORACLES
from extsum.study.study import Study

SENTENCES = {"budget": {"sentences": 2}}


def study_of(oracle, **settings):
    corpus = {"path": "rows.jsonl", "oracle": oracle, **settings}
    return Study({"run": {"corpora": ["mine"]}, "corpora": {"mine": corpus}})


def labelling(oracle, **settings):
    return study_of(oracle, **settings).training_labelling("mine")


@pytest.mark.parametrize(
    ("oracle", "settings", "name"),
    [
        ({}, {"sentence_limit": 50}, "greedy-rouge1r-nostop-100words-first50"),
        ({"nodes": 5}, SENTENCES, "greedy-rouge12f-2sentences"),
        ({"sentences": 4}, {"protocol": "full"}, "greedy-rouge12f-100words-uncut-4sentences"),
        ({"method": "greedy-within"}, {}, "greedy-within-rouge1r-nostop-100words"),
        ({"method": "exact"}, {}, "exact-rouge1r-nostop-100words-10000nodes"),
        ({"method": "exact", "nodes": 5}, SENTENCES, "exact-rouge1r-2sentences-5nodes"),
        ({"method": "exhaustive"}, {}, "exhaustive-rouge1f-4sentences-first10"),
        ({"method": "k-best"}, {}, "k-best-rouge1f-10sentences"),
        ({"method": "forward"}, {"sentence_limit": 15}, "forward-rouge1f-3sentences-first15"),
        ({"method": "forward"}, SENTENCES, "forward-rouge1f-2sentences-first20"),
        ({"method": "forward-adaptive"}, {}, "forward-adaptive-rouge1f-10sentences-first20"),
        (
            {"method": "forward", "order": 2, "measure": "recall", "window": 30, "sentences": 5},
            SENTENCES,
            "forward-rouge2r-5sentences-first30",
        ),
    ],
)
def test_defaults_and_names(oracle, settings, name):
    assert labelling(oracle, **settings).name == name


def test_the_oracle_row_sees_the_sentences_that_models_see_and_training_does_not():
    study = study_of({}, sentence_limit=20)
    assert study.training_labelling("mine").search.window == 20
    assert not study.evaluate("mine", "oracle", "test").labelling.search.window


def test_different_labellings_have_different_names():
    oracles = [{}, {"measure": "recall"}, {"window": 5}, {"sentences": 5}, {"nodes": 5}]
    found = {
        labelling({"method": method, **oracle}, **settings)
        for method, oracle, settings in product(
            ORACLES, oracles, [{}, {"protocol": "full"}, SENTENCES]
        )
    }
    assert len({one.name for one in found}) == len(found) > 60


@pytest.mark.parametrize(
    ("oracle", "message"),
    [
        ({"method": "exhaustive", "window": 100}, "more than 1,000,000 subsets"),
        ({"method": "exact", "measure": "f1"}, "only ROUGE-1 recall"),
    ],
)
def test_an_impossible_search_is_refused_before_any_job(oracle, message):
    with pytest.raises(InputError, match=f"^oracle, for .* on mine: .*{message}"):
        study_of(oracle).evaluate("mine", "oracle", "test")
