import pytest
import yaml

from extsum.config.formats import PAPER_CORPORA
from extsum.report.tables.published import METEOR, ROUGE2_RECALL, SIZES, published
from extsum.study.study import Study as Resolved
from tests.studies import ROOT, Study

PAPER = yaml.safe_load((ROOT / "workflow" / "configs" / "paper.yaml").read_text("utf-8"))


def test_the_plan_has_630_trainings(tmp_path):
    (tmp_path / "stand-in.tgz").touch()
    paths = {name: {"path": "stand-in.tgz"} for name in ("nyt", "duc")}
    jobs = Study(tmp_path, PAPER).changed(corpora=paths, shards=1).stale()
    assert sum(job.startswith("train/") for job in jobs) == 630
    fetched = {job.removeprefix("fetch/") for job in jobs if job.startswith("fetch/")}
    assert fetched >= {"glove.6B.200d", "meteor-1.5", "cnn-tokenized", "ami", "reddit"}


@pytest.mark.parametrize(
    ("name", "words", "limit", "batch"),
    [
        ("cnndm", 100, 50, 32),
        ("nyt", 100, 50, 32),
        ("duc", 100, None, 32),
        ("reddit", 75, None, 32),
        ("ami", 290, None, 2),
        ("pubmed", 200, None, 4),
    ],
)
def test_each_corpus_has_the_papers_settings(name, words, limit, batch):
    own = Resolved(PAPER).corpora[name]
    assert (own.budget.words, own.sentence_limit, own.training.batch_size) == (words, limit, batch)
    assert (own.protocol_name, own.training.epochs, len(own.seeds)) == ("paper", 50, 5)


def test_the_published_figures_are_keyed_by_our_names():
    systems = {one.system.name for one in Resolved(PAPER).evaluations}
    assert systems - ROUGE2_RECALL.keys() == {"random", "textrank", "avg-rnn+learned"}
    assert METEOR.keys() <= ROUGE2_RECALL.keys() <= systems
    assert list(SIZES) == list(PAPER_CORPORA)
    assert (published("ami", "oracle"), published("nyt", "lead", "meteor")) == (8.7, 30.0)
