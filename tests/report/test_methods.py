"""What the methods say of each kind of system that a study plans."""

import pytest

from extsum.families.live.endpoint import Endpoint
from extsum.report.pages.bibliography import bibtex, with_names
from extsum.report.pages.shown import shown_of
from extsum.study.study import Study


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    code = tmp_path_factory.mktemp("methods") / "my.py"
    code.write_text("class MaxPool: ...\nclass Ridge: ...\ndef focal(): ...\n")
    plugin = {"file": str(code)}
    systems = {
        "focused": {"base": "avg-rnn", "training": {"loss": "focal"}},
        "ridge": {"ranker": plugin | {"name": "Ridge", "options": {"alpha": 2, "key": "secret"}}},
        "mixed": {"base": "avg-rnn+shuffled"},
        "theirs": {"summaries": str(code), "max_words": 400},
    }
    names = [*systems, "max-rnn", "cnn-seq2seq", "concepts-no-words", "bertsum-cut", "neusum"]
    config = {
        "run": {"corpora": ["news"], "experiments": ["all"]},
        "corpora": {"news": {}},
        "systems": systems,
        "encoders": {"max": plugin | {"name": "MaxPool"}},
        "losses": {"focal": plugin | {"name": "focal", "options": {"gamma": 2}}},
        "experiments": {"all": {"systems": names}},
    }
    shown, found = shown_of(Study(config), "news"), {}
    for name, words in (*shown.systems, *shown.particulars):
        found[name] = f"{found.get(name, '')} {words}"
    return found


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("focused", "averages the word vectors of each sentence"),
        ("focused", "minimised the study's own loss `focal`, with the option `gamma: 2`"),
        ("max-rnn", "reads each sentence with the study's own `max`"),
        ("cnn-seq2seq", "convolutional network, and scores the sentences with a recurrent encoder"),
        ("cnn-seq2seq", "cross-entropy"),
        ("ridge", "is the class `Ridge`, with the options `alpha: 2` and `key`"),
        ("mixed", "with `+shuffled`"),
        ("neusum", "picked 3 sentences"),
        ("theirs", "only the first 400 words"),
        ("concepts-no-words", "is `concepts`, trained and used without the words themselves"),
        ("concepts", "boosted trees"),
        ("bertsum-cut", "only a first window of at most 512 word pieces"),
        ("neusum", "ROUGE-1 F1 against the oracle's extract, after its own earlier picks"),
    ],
)
def test_a_system_is_described_by_what_it_is(said, name, words):
    assert words in said[name]
    assert "secret" not in said[name] and "named for" not in said[name]


def test_an_endpoint_gives_its_model_prompt_decoding_and_cut_but_not_its_address():
    endpoint = Endpoint(
        url="http://127.0.0.1:9/v1",
        model="/home/someone/llama",
        prompt="Cite `[@nobody]`:\n{text}",
        decoding={"temperature": 0, "user": "someone"},
        max_words=500,
    )
    assert endpoint.particulars == (
        "is the model `llama` behind a chat endpoint; had the prompt `Cite '[@nobody]':\\n{text}`; "
        "decoded with `temperature: 0` and `user`, and otherwise the server's defaults; was given "
        "a text's sentences up to 500 words"
    )
    assert with_names(endpoint.particulars) == endpoint.particulars
    assert bibtex([endpoint.particulars]) == ""
