"""The settings that advice names, in studies where the plain one would do harm or nothing."""

import polars as pl
import pytest

from extsum.analysis.advice import Adviser
from extsum.analysis.answers import Finding, Trait
from extsum.analysis.difference import Interval
from extsum.analysis.precision import Precision, Shortfall
from extsum.config.files import combined
from extsum.study.contrast import Topic
from extsum.study.planned_extent import extent_of
from extsum.study.study import Study
from tests.report.made_up import MadeUp

LIVE = {"llm": {"function": {"file": "my.py", "name": "f"}}, "theirs": {"summaries": "x.jsonl"}}


@pytest.fixture
def advice_on(tmp_path):
    def advice_on(finding, **config):
        run = {"corpora": ["news"], "experiments": list(config["experiments"])}
        study = Study({"run": run, "corpora": {"news": {}}, "seeds": [1, 2, 3], **config})
        facts = MadeUp(tmp_path, None).write(
            "facts.parquet", pl.DataFrame({"split": ["test"] * 11000})
        )
        adviser = Adviser([extent_of(study, "news")], {"news": facts}, {"news": None})
        return adviser.advised([finding], "news")[0].advice

    return advice_on


def undecided(kind, experiment, name, **more):
    return Finding(kind, experiment, "", "undecided", Interval(), "", "", (name,), **more)


@pytest.mark.parametrize(
    ("section", "rising", "config"),
    [
        (
            {"systems": ["avg-rnn", "cnn-rnn"]},
            "avg-rnn",
            {"corpora": {"news": {"training": {"epochs": 100}}}},
        ),
        (
            {"systems": ["avg-rnn", "brief"]},
            "brief",
            {"systems": {"brief": {"training": {"epochs": 4}}}},
        ),
        ({"systems": ["avg-rnn", "bertsum"]}, "bertsum", {}),
        ({"systems": ["avg-rnn"], "sweep": {"training.epochs": [2, 20]}}, "avg-rnn@sweep-e", {}),
    ],
)
def test_more_epochs_never_change_the_limit_of_an_unlike_model(advice_on, section, rising, config):
    systems = {"brief": {"base": "avg-rnn", "training": {"epochs": 2}}}
    finding = undecided(Topic.SYSTEM, "e", rising, undertrained=(rising,))
    advice = advice_on(finding, experiments={"e": section}, systems=systems)
    assert advice.config == config and "epochs" in advice.text


def test_a_large_corpus_is_not_too_small_where_both_must_grow(advice_on):
    shortfall = Shortfall(Precision(100, 3, 0.05, 30, (30,), (1,)), 4, 0.5)
    finding = undecided(Trait.POSITION, "position", "concepts", shortfall=shortfall)
    advice = advice_on(finding, experiments={"position": {"documents": 100}})
    documents, seeds = shortfall.sizes_that_decide()
    assert seeds > 12 and advice.config == {
        "experiments": {"position": {"documents": documents}},
        "corpora": {"news": {"probe_seeds": list(range(4, seeds + 1))}},
    }


def test_a_sample_grows_for_both_experiments_that_share_it_whatever_else_reads_a_file(advice_on):
    sample = {"systems": ["llm"], "documents": 30}
    experiments = {"position": sample, "traits": sample, "other": {"systems": ["theirs"]}}
    shortfall = Shortfall(Precision(30, 0, 0.05, 9), 4, 0.5)
    finding = undecided(Trait.FAVOURS, "traits", "llm", shortfall=shortfall)
    advice = advice_on(finding, experiments=experiments, systems=LIVE)
    position, traits = advice.config["experiments"].values()
    assert position == traits and 60 < traits["documents"] < 120
    assert "A live system gets a call for each new text" in advice.text


def test_a_later_sample_takes_the_place_of_the_same_split_in_another_spelling():
    samples = {"validation": 9, "test": 5}, {"valid": 20}, {"validation": 9, "test": 5, "valid": 20}
    *layers, merged = ({"corpora": {"news": {"sample": sample}}} for sample in samples)
    assert combined(merged, layers)["corpora"]["news"]["sample"] == {"test": 5, "valid": 20}
