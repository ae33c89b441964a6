"""Config files laid over each other, where a later choice must replace an earlier one."""

import copy

import pytest
import yaml
from snakemake.utils import update_config

from extsum.config.files import chosen_corpora, without_replaced_keys
from tests.studies import Study


def laid(*texts):
    layers, merged = [yaml.safe_load(text) for text in texts], {}
    for layer in layers:
        update_config(merged, copy.deepcopy(layer))
    return without_replaced_keys(merged, layers)


@pytest.mark.parametrize("place", ["{}", "corpora: {{a: {{{}}}}}", "experiments: {{a: {{{}}}}}"])
@pytest.mark.parametrize(
    "budgets",
    [
        ["words: 12", "sentences: 2"],
        ["sentences: 2", "words: 12"],
        ["words: 12", "sentences: 2", "words: 30"],
        ["words: 12", "words: 1, sentences: 2"],  # which is then refused, as in one file
    ],
)
def test_the_last_budget_stands_whole(place, budgets):
    texts = [place.format(f"budget: {{{budget}}}") for budget in budgets]
    assert laid(*texts, "seeds: [1]") == yaml.safe_load(texts[-1]) | {"seeds": [1]}


def test_other_keys_that_exclude_each_other():
    first = "{systems: {a: {base: lead}}, corpora: {c: {columns: {text: t, references: r}}}}"
    second = "{systems: {a: {summaries: f}}, corpora: {c: {columns: {summary: s}}}}"
    assert laid(first, second) == {
        "systems": {"a": {"summaries": "f"}},
        "corpora": {"c": {"columns": {"text": "t", "summary": "s"}}},
    }


def test_the_command_line_lies_over_the_files(tmp_path):
    study = Study.small(tmp_path)
    later = "corpora={mine: {budget: {sentences: 2}}}"
    jobs = study.jobs("small", "--config", later)
    assert "label/mine/greedy-rouge12f-2sentences/0" in jobs


DEFAULT = {"run": {"corpora": ["a"]}, "corpora": {"a": {}, "b": {}}}


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ([{"corpora": {"mine": {}}}], ["mine"]),
        ([{"corpora": {"b": {"shards": 2}}}], ["a"]),
        ([{"corpora": {"mine": {}}, "run": {"corpora": ["b"]}}], ["b"]),
        ([{"corpora": {"mine": {}}}, {"corpora": {"mine": {}, "more": {}}}], ["mine", "more"]),
    ],
)
def test_a_file_that_adds_a_corpus_and_lists_none_runs_it(files, chosen):
    assert chosen_corpora([DEFAULT, *files]) == chosen
