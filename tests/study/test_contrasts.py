"""The fields of two evaluations decide what their difference asks, whatever they are called."""

from dataclasses import FrozenInstanceError

import pytest

from extsum.study.contrast import Contrast
from extsum.study.study import Study

SYSTEMS = {
    "mixed-up": {"base": "avg-rnn+shuffled"},
    "no-repeats": {"base": "avg-rnn+blocking"},
    "slow": {"base": "avg-rnn", "training": {"learning_rate": 1e-5}},
}


@pytest.fixture(scope="module")
def study():
    return Study({"run": {"corpora": ["mine"]}, "corpora": {"mine": {}}, "systems": SYSTEMS})


def between(study, *names):
    return Contrast.between(*(study.evaluate("mine", name, "test") for name in names))


@pytest.mark.parametrize(
    ("tested", "control", "topic", "subject"),
    [
        ("avg-rnn+shuffled", "avg-rnn", "shuffle", "position"),
        ("mixed-up", "avg-rnn", "shuffle", "position"),
        ("slow+shuffled", "slow", "shuffle", "position"),
        ("slow+shuffled", "avg-rnn", "system", "slow+shuffled"),
        ("avg-rnn+learned+no-nouns", "avg-rnn+learned", "ablation", "nouns"),
        ("avg-rnn+learned+no-nouns", "avg-rnn", "system", "avg-rnn+learned+no-nouns"),
        ("avg-rnn+no-verbs", "avg-rnn+no-nouns", "system", "avg-rnn+no-verbs"),
        ("avg-rnn", "avg-rnn+shuffled", "system", "avg-rnn"),
        ("neusum+learned", "neusum", "learned", "embeddings"),
        ("pretrained-seq2seq", "avg-seq2seq", "encoder", "pretrained"),
        ("cnn-seq2seq", "cnn-rnn", "extractor", "Seq2Seq"),
        ("cnn-seq2seq", "avg-rnn", "system", "cnn-seq2seq"),
    ],
)
def test_the_question(study, tested, control, topic, subject):
    question = between(study, tested, control).question
    assert (question.topic, question.subject) == (topic, subject)


@pytest.mark.parametrize(
    ("tested", "control", "shared"),
    [
        ("avg-rnn+blocking", "avg-rnn", True),
        ("no-repeats", "avg-rnn", True),
        ("neusum-3", "neusum", True),
        ("random+blocking", "random", True),
        ("slow", "avg-rnn", False),
        ("avg-rnn", "random", False),
    ],
)
def test_equal_fits_are_shared_whatever_their_names(study, tested, control, shared):
    assert between(study, tested, control).shares_fits == shared


def test_the_values_are_frozen_and_can_be_keys(study):
    contrast = between(study, "avg-rnn+no-nouns", "avg-rnn")
    fits = contrast.tested.fits
    assert len({contrast, between(study, "avg-rnn+no-nouns", "avg-rnn"), *fits}) == 1 + 5
    for value, name in ((contrast, "control"), (fits[0], "seed"), (contrast.tested.view, "split")):
        with pytest.raises(FrozenInstanceError):
            setattr(value, name, None)
