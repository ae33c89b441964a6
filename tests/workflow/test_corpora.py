import polars as pl
import pytest

from extsum.io.storage import read_metadata
from tests.corpora import archives
from tests.studies import TINY, Study

SIZES = {
    "duc": {"train": 12, "valid": 2, "test": 2},
    "nyt": {"train": 1, "valid": 1, "test": 2},
    "reddit": {"train": 17, "valid": 1, "test": 2},
    "newsroom": {"train": 3, "valid": 4, "test": 4},
    "nnsum": {"train": 3, "valid": 3, "test": 3},
}


@pytest.fixture(scope="module")
def study(tmp_path_factory, spacy_model):
    folder = tmp_path_factory.mktemp("corpora")
    corpora = {
        "duc": {"path": [path.name for path in archives.duc(folder)]},
        "nyt": {"path": archives.nyt(folder).name},
        "reddit": {"path": archives.reddit(folder).name, "paper_corpus": "reddit"},
        "newsroom": {
            "path": archives.newsroom(folder).name,
            "filter": {"density_bin": "mixed"},
            "sample": {"train": 3},
        },
        "nnsum": {"path": archives.nnsum(folder).name},
    }
    config = TINY | {
        "run": {"corpora": list(corpora), "experiments": ["baselines"]},
        "experiments": {"baselines": {"systems": ["oracle"]}},
        "corpora": {name: own | {"format": name} for name, own in corpora.items()},
    }
    return Study(folder, config).run("baselines", "results/tables/corpora.parquet")


def test_each_corpus_is_split_and_scored(study):
    sizes = study.table("corpora").select("corpus", "split", "documents").rows()
    assert set(sizes) == {(name, *size) for name, own in SIZES.items() for size in own.items()}
    scores = study.table("baselines").filter(metric="rouge1_r")
    assert scores["corpus"].to_list() == list(SIZES)
    assert scores["score"].min() > 70  # the summaries are made of the documents' sentences


def test_every_record_that_is_left_out_has_a_reason(study):
    skipped = study.analysis("skipped").filter(~pl.col("kept"))
    assert set(skipped.group_by("corpus", "reason").len().rows()) == {
        ("duc", "backup file", 1),
        ("duc", "summary without a document", 1),
        ("duc", "no reference", 1),
        ("nyt", "in an excluded section", 1),
        ("nyt", "no text", 1),
        ("nyt", "text under 200 words", 1),
        ("nyt", "references under 100 words", 1),
        ("reddit", "summary without a document", 1),
        ("newsroom", "filtered by density_bin", 6),
        ("newsroom", "no text", 3),
        ("newsroom", "no reference", 3),
        ("newsroom", "not in the sample", 1),
    }


@pytest.mark.parametrize("corpus", ["duc", "newsroom"])
def test_summaries_that_come_as_paragraphs_are_split_into_sentences(study, corpus):
    path = study.results / "corpora" / corpus / "sentences" / "0.parquet"
    assert read_metadata(path)["sources"]["paths"]["all"]["sha256"]
    assert all(len(first) > 1 for first, *_ in pl.read_parquet(path)["references"])


def test_the_baselines_are_set_beside_the_papers(study):
    text = " ".join((study.results / "tables" / "baselines.md").read_text().split())
    compared = text.partition("Beside Kedzie")[2]
    assert "| reddit | train documents | 17 | 404 | MISMATCH |" in compared
    assert "| 16.2 | MISMATCH |" in compared
    assert "duc" not in compared
