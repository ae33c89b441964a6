"""The paper's own figures, from real corpora."""

import json
import lzma
import os
import tarfile

import polars as pl
import pytest
from lxml import etree

from extsum.corpora.readers import jats
from extsum.corpora.readers.cnndm import restore
from extsum.corpora.records import ABSENT
from tests.studies import TINY, Study, write_rows

pytestmark = pytest.mark.skipif(
    not os.environ.get("EXTSUM_TEST_WHOLE"), reason="set EXTSUM_TEST_WHOLE to read whole corpora"
)


def one_corpus(folder, **corpus):
    config = TINY | {
        "run": {"corpora": ["real"], "experiments": ["baselines"]},
        "experiments": {"baselines": {"systems": ["lead", "oracle"]}},
        "corpora": {"real": corpus},
    }
    return Study(folder, config)


def ingested(study):
    """Return the number of documents by split, and of skipped records by reason."""
    folder = study.results / "corpora" / "real"
    study.run("results/corpora/real/documents.parquet")
    splits = pl.read_parquet(folder / "documents.parquet")["split"]
    reasons = pl.read_parquet(folder / "notices.parquet").filter(kept=False)["reason"]
    return dict(splits.value_counts().rows()), dict(reasons.value_counts().rows())


def test_ami_has_the_prescribed_splits_and_the_papers_lead(tmp_path, shared_data):
    path = str(shared_data / "ami.tar.xz")
    study = one_corpus(tmp_path, format="ami", path=path, paper_corpus="ami").run("baselines")
    assert ingested(study)[0] == {"train": 98, "valid": 20, "test": 20}
    assert study.row("baselines", "lead")["score"] == pytest.approx(2.0, abs=0.15)
    text = " ".join((study.results / "tables" / "baselines.md").read_text().split())
    assert "| lead R-2 recall (no stopwords) | 2.0 | 2.0 | ok |" in text
    assert "| valid documents | 20 | 19 | MISMATCH |" in text


def test_cnn_stories_fall_into_sees_splits(tmp_path, shared_data):
    path = str(shared_data / "cnn.tar.xz")
    sizes, skipped = ingested(one_corpus(tmp_path, format="cnndm", path=path, tokenized=True))
    assert sizes == {"train": 4860 - 4, "valid": 74, "test": 66}
    # The 200 are the raw, renamed ones.
    assert skipped == {"no text": 4, "in none of the split lists": 200, ABSENT: 24_718}
    notices = pl.read_parquet(tmp_path / "results/corpora/real/notices.parquet")
    assert len(notices.filter(reason="repeats another train text")) == 15 + 4  # exactly, or nearly


def test_raw_cnn_stories_are_read(tmp_path, shared_data):
    with tarfile.open(shared_data / "cnn.tar.xz") as archive:
        raw = (member for member in archive if "raw_sample/" in member.name)
        archive.extractall(tmp_path / "data", raw, filter="data")
    sizes, skipped = ingested(one_corpus(tmp_path, format="cnndm", path="data"))
    assert (sizes, skipped) == ({"train": 160, "valid": 20, "test": 20}, {})


def test_each_pubmed_central_article_is_kept_or_has_a_reason(tmp_path, shared_data):
    path = str(shared_data / "pmc.tar.xz")
    sizes, skipped = ingested(one_corpus(tmp_path, format="jats", path=path))
    assert sum(sizes.values()) == 746
    assert skipped == {"no reference": 19, "no text": 9, "text under 1000 words": 1}


def test_no_table_caption_formula_or_reference_list_is_among_the_text(shared_data, monkeypatch):
    parse, marks = jats.parse_xml, []

    def marked(entry):
        root = parse(entry)
        for part in root.iter("td", "th", "caption", "tex-math", "{*}math", "ref", "fn"):
            for element in part.iter(etree.Element):
                element.text = "NOT-PROSE"
            marks.append(part.tag)
        return root

    monkeypatch.setattr(jats, "parse_xml", marked)
    for article in jats.read([shared_data / "pmc.tar.xz"], None):
        assert "NOT-PROSE" not in str([article.paragraphs, article.references]), article.id
    assert {"td", "caption", "tex-math", "ref"} <= set(marks)


def test_cnn_dailymail_gives_the_papers_lead_and_oracle(tmp_path, shared_data, spacy_model):
    with lzma.open(shared_data / "cnndm-test.jsonl.xz", "rt", encoding="utf-8") as lines:
        rows = ({name: restore(text) for name, text in json.loads(one).items()} for one in lines)
        write_rows(tmp_path / "test.jsonl", rows)
    study = one_corpus(
        tmp_path,
        path={"test": "test.jsonl"},
        columns={"text": "article", "summary": "reference"},
        tokenized=True,
        paper_corpus="cnndm",
    ).run("baselines")
    lead, oracle = study.row("baselines", "lead"), study.row("baselines", "oracle")
    assert lead["documents"] == 11_490
    assert lead["score"] == pytest.approx(24.4, abs=0.2)
    assert oracle["score"] == pytest.approx(36.2, abs=0.7)
