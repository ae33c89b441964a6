"""Cross-validation: each document is tested once, by models that know nothing of it."""

import json

import polars as pl
import pytest

from extsum import InputError
from extsum.cli.check_output import check_study
from extsum.families.saved_run import SETTINGS, WEIGHTS
from extsum.io.storage import read_metadata
from extsum.nn.training.runs import read_weights
from extsum.study.planned_extent import extent_of
from extsum.study.study import Study as Resolved
from tests.studies import Study, random_rows, write_rows

FOLDS = (1, 2, 3)
SYSTEMS = ["lead", "avg-rnn+learned", "avg-rnn+shuffled", "neusum-2"]


def own_rows():
    """Each document has a word of its own, often enough to get an embedding."""
    for number, row in enumerate(random_rows(30)):
        row["text"][0] = f"own{number} " * 3 + row["text"][0]
        yield row | {"author": f"a{number // 2}"}


def folded(folder, **changes):
    corpus = {"split": {"folds": len(FOLDS), "valid": 0.2}, "columns": {"group": "author"}}
    study = Study.small(folder, corpora={"mine": corpus}, training={"epochs": 1})
    write_rows(folder / "data" / "rows.jsonl", own_rows())
    return study.changed(**changes)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    experiments = {
        "small": {"systems": SYSTEMS},
        "probed": {"systems": ["avg-rnn+learned"], "probes": ["reverse"]},
        "tune": {"systems": ["avg-rnn+learned"], "sweep": {"model.mlp_size": [3, 5]}},
    }
    run = {"experiments": list(experiments)}
    return folded(tmp_path_factory.mktemp("folds"), experiments=experiments, run=run).run()


def facts(study):
    folder = study.results / "corpora" / "mine"
    ids = pl.read_parquet(folder / "documents.parquet", columns=["id"])
    return ids.hstack(pl.read_parquet(folder / "marks.parquet"))


def run_of(study, system, fold):
    return study.results / "models" / "mine" / f"{system}@fold-{fold}" / "1"


def test_each_document_is_tested_once_by_its_own_fold(study):
    fold_of = dict(facts(study).select("id", "fold").iter_rows())
    predictions = study.results / "predictions" / "mine"
    whole = pl.read_parquet(predictions / "avg-rnn+learned" / "test.parquet")
    assert whole["id"].to_list() == list(fold_of)
    for fold in FOLDS:
        part = pl.read_parquet(predictions / f"avg-rnn+learned@fold-{fold}" / "test.parquet")
        assert part.equals(whole.filter(pl.col("id").replace_strict(fold_of) == fold))
    rows = study.table("small").filter(metric="rouge2_r")
    assert rows["documents"].to_list() == [30] * 4
    assert rows["folds"].to_list() == [None, 3, 3, 3]
    assert "3 folds" in (study.results / "tables" / "small.md").read_text()


def test_a_fold_learns_the_words_of_its_training_documents_and_of_no_others(study):
    for fold in FOLDS:
        words = read_weights(run_of(study, "avg-rnn+learned", fold) / WEIGHTS).words
        trained = facts(study).filter(
            pl.col("fold") != fold, ~pl.col("validates").list.contains(fold)
        )
        assert len(trained) == 16
        assert {word for word in words if word.startswith("own")} == {
            name.replace("d0-", "own") for name in trained["id"]
        }


def test_probes_ask_the_fold_that_never_saw_the_document(study):
    folder = study.results / "scores" / "mine" / "avg-rnn+learned"
    cases = pl.read_parquet(folder / "probes" / "probed.parquet").filter(probe="")
    picks = pl.read_parquet(study.results / "predictions/mine/avg-rnn+learned/test.parquet")
    assert dict(cases.select("id", "used").rows()) == dict(picks.select("id", "picks").rows())
    assert study.table("probed")["folds"].unique().to_list() == [3]


def test_each_fold_of_a_sweep_chooses_on_its_own_validation_documents(study):
    models = study.results / "models" / "mine"
    winners = set()
    for fold in FOLDS:
        name = f"avg-rnn+learned@sweep-tune@fold-{fold}"
        choice = pl.read_parquet(models / name / "choice.parquet").filter("chosen")
        winners.add(size := json.loads(choice["settings"][0])["model.mlp_size"])
        settings = read_metadata(models / name / "1" / SETTINGS)
        assert settings["model"]["extractor"]["options"]["mlp_size"] == size
    chosen = json.loads(study.table("tune")["chosen"].drop_nulls()[0])
    listed = chosen if len(winners) > 1 else [chosen]
    assert {one["model.mlp_size"] for one in listed} == winners


def test_a_folds_own_references_never_reach_its_models(study, tmp_path):
    other = study.copied(tmp_path / "copy")
    tested = set(facts(study).filter(fold=1)["id"])
    rows = [
        row | {"summary": row["text"][-2:]} if row["id"] in tested else row for row in own_rows()
    ]
    write_rows(other.folder / "data" / "rows.jsonl", rows)
    other.run("small")
    for system in SYSTEMS[1:]:
        weights = [
            {
                (run_of(one, system, fold) / "model.safetensors").read_bytes()
                for one in (study, other)
            }
            for fold in FOLDS
        ]
        assert list(map(len, weights)) == [1, 2, 2]


def test_more_folds_split_and_label_no_text_again(study, tmp_path):
    other = study.copied(tmp_path / "copy").changed(corpora={"mine": {"split": {"folds": 2}}})
    work = other.call("results/scores/mine/avg-rnn+learned/test.parquet").work
    stages = {done["job"].partition("/")[0] for done in work}
    assert "train" in stages
    assert not stages & {"segment", "label"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"run": {"split": "valid"}}, "each fold has its own valid split"),
        ({"corpora": {"mine": {"split": {"valid": 0}}}}, "split.valid: avg-rnn needs a share"),
        ({"corpora": {"mine": {"split": {"folds": 1}}}}, "folds"),
        ({"corpora": {"mine": {"split": {"folds": 16}}}}, "texts or groups, and the corpus has 15"),
        ({"corpora": {"mine": {"sample": {"test": 5}}}}, "give `sample` a number"),
        ({"experiments": {"small": {"train_sizes": [17]}}}, "17 documents, and there are 16"),
        (
            {
                "run": {"corpora": ["other"]},
                "corpora": {"other": {"path": "data"}},
                "experiments": {"small": {"train_on": ["mine"]}},
            },
            "mine is cross-validated",
        ),
    ],
)
def test_what_cannot_be_cross_validated_is_refused(tmp_path, monkeypatch, changes, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        check_study(folded(tmp_path, **changes).config)


def test_excluding_a_whole_fold_leaves_none_empty(study, monkeypatch, capsys):
    monkeypatch.chdir(study.folder)
    excluded = facts(study).filter(fold=3)["id"].to_list()
    check_study(study.changed(corpora={"mine": {"exclude": excluded}}).config)
    assert "Kept: 20 test\nFolds: 3, which train on 10 documents" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("changes", "can_fold"),
    [
        ({}, True),
        ({"corpora": {"mine": {"split": {"folds": 3}}}}, False),
        ({"corpora": {"mine": {"sample": {"test": 5}}}}, False),
        ({"run": {"split": "valid"}}, False),
    ],
)
def test_advice_asks_for_folds_only_where_they_are_new_and_allowed(tmp_path, changes, can_fold):
    assert extent_of(Resolved(Study.small(tmp_path, **changes).config), "mine").can_fold == can_fold
