"""A made-up Russian corpus, which has no pipeline."""

import json
import random

import pytest

import extsum
from extsum.cli.main import main
from extsum.study.plan import StudyPlan
from tests.studies import TINY, Study, write_rows

KEY = ["важное", "главное", "срочное", "редкое", "особое"]
OTHER = ["кошка", "собака", "дерево", "река", "город", "поезд", "окно", "ветер", "книга", "хлеб"]


def rows(count):
    """The summary is the one sentence with key words, which stands anywhere."""
    rng = random.Random(0)
    for number in range(count):
        kinds = [KEY, *[OTHER] * 5]
        text = [
            " ".join([*rng.choices(one, k=5), "уже", str(rng.randrange(100, 999))]).capitalize()
            + "."
            for one in kinds
        ]
        yield {"id": f"d{number}", "summary": text[0], "text": " ".join(rng.sample(text, 6))}


def russian(folder, **changes):
    write_rows(folder / "ru.jsonl", rows(80))
    corpus = {"path": "ru.jsonl", "budget": {"words": 7}, "experiments": ["small"]}
    small = {"systems": ["lead", "textrank", "avg-rnn", "oracle"], "probes": ["shuffle"]}
    config = TINY | {"run": {"corpora": ["ru"]}, "corpora": {"ru": corpus}, "language": "ru"}
    config |= {"experiments": {"small": small}, "meteor": {"implementation": "nltk"}}
    return Study(folder, config).changed(training={"epochs": 4}).changed(**changes)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return russian(tmp_path_factory.mktemp("russian")).run("small")


def test_it_runs_without_a_pipeline_and_learns(study):
    scores = {
        name: study.table("small").filter(system=name, metric="rouge2_r").row(0, named=True)
        for name in ("lead", "avg-rnn", "oracle")
    }
    assert scores["oracle"]["score"] == scores["avg-rnn"]["score"] == 100
    assert scores["lead"]["score"] < 60
    signatures = set(study.table("small")["signature"].drop_nulls()) - {"following:linear"}
    assert signatures and all("language:ru" in signature for signature in signatures)
    assert not (study.results / "downloads").exists()


def test_each_command_takes_the_language_from_the_run(study, capsys):
    run, (row, *_) = str(study.results / "models/ru/avg-rnn/1"), list(rows(1))
    (file := study.folder / "text.txt").write_text(row["text"])
    assert not main(["summarize", "--model", run, str(file)])
    assert capsys.readouterr().out.strip() == row["summary"]
    assert not main(
        ["probe", str(study.folder / "ru.jsonl"), "--system", run, "--probes", "reverse"]
    )
    assert "language:ru" in capsys.readouterr().out
    for system in (run, extsum.Summarizer(run)):
        table = extsum.probe(system, [row["text"]], [row["summary"]]).table
        assert table.filter(metric="rouge2_f")["score"][0] == 100
    with pytest.raises(extsum.InputError, match="trained with the language ru"):
        extsum.Summarizer(run, language="fr")


def test_a_job_that_loads_its_own_libraries_can_stem(study, tmp_path):
    alone = study.copied(tmp_path / "copy").changed(share_process=False)
    path = "results/corpora/ru/words/test/ids.arrow"
    before = (alone.folder / path).read_bytes()
    alone.as_a_user(path, "results/corpora/ru/words/fitting/ids.arrow", "--forcerun", "embed")
    assert (alone.folder / path).read_bytes() == before


def test_without_a_language_nothing_is_scored(tmp_path, spacy_model):
    study = russian(tmp_path, language=None)
    assert "Give the corpus `language: " in study.snakemake("small", fails=True)
    assert not [*study.results.glob("scores/*/*/*"), *study.results.glob("models/*/*/*/*")]


@pytest.mark.parametrize(
    "command",
    [
        ["score", "--reference", "text"],
        ["label", "--out", "out.csv"],
        ["check"],
        ["probe", "--system", "lead"],
    ],
)
def test_a_command_names_its_option(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "ru.jsonl", rows(20))
    with pytest.raises(SystemExit):
        main([command[0], "ru.jsonl", *command[1:]])
    assert "Add --language" in capsys.readouterr().err
    assert not main([command[0], "ru.jsonl", *command[1:], "--language", "ru"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"run": {"experiments": ["ablation"]}}, "no-nouns needs parts of speech"),
        ({"run": {"experiments": ["content"]}}, "no-nouns needs parts of speech"),
        ({"run": {"experiments": ["embeddings"]}}, "no fixed ones"),
        ({"meteor": {"implementation": "1.5"}}, "only English"),
        ({"protocol": "rouge-score"}, "cannot score ru"),
        ({"vectors": "glove.6B.200d"}, "is for the language en, and ru has ru"),
        ({"language": "Russian"}, "write ru for Russian"),
        ({"language": False}, "write nb for Norwegian"),
    ],
)
def test_what_cannot_work_says_so_before_it_starts(tmp_path, monkeypatch, changes, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(extsum.InputError, match=message):
        StudyPlan(russian(tmp_path, **changes).config)


def test_a_language_chooses_its_tools_unless_the_user_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = StudyPlan(russian(tmp_path, language="fr", vectors=None).config).study.corpora["ru"]
    assert (corpus.splitter, corpus.vectors) == ("fr_core_news_md", None)
    assert "multilingual" in json.dumps(corpus.pretrained)
