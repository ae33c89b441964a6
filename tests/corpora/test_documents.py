"""From a reader to `Document`s, through `ingest` and `segment`."""

import pyarrow.parquet as pq
import pytest

from extsum.corpora import READERS
from extsum.corpora.documents import read_documents
from extsum.corpora.ingest import ingest
from extsum.corpora.records import RawDocument
from extsum.corpora.splits import Splitting
from extsum.io.storage import Output
from extsum.text.document import Document, Part
from extsum.text.segment import segment

PARAGRAPHS = [
    "Rain fell all day . The river rose .",
    " ",
    "We measured it . </s> It stood at two metres . It still rose .",
    "</s>",
    "The town was spared .",
]
PARTS = [Part(0, "Opening"), Part(1, "Method"), Part(3, "Blank"), Part(4, "End"), Part(5, "None")]


def read(files, split, presplit):
    yield RawDocument("a", PARAGRAPHS, ["It rained ."], "test", presplit=presplit, parts=PARTS)
    yield RawDocument("b", ["Snow came early ."], ["It snowed ."], "train", presplit=presplit)


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    monkeypatch.setitem(READERS, "made-up", f"{__name__}:read")

    def sentences(presplit=False):
        files = {name: tmp_path / f"{name}.parquet" for name in ("documents", "notices", "facts")}
        ingest(
            **{name: Output(path) for name, path in files.items()},
            paths={"all": []},
            downloads={},
            format="made-up",
            options={"presplit": presplit},
            filter={},
            min_words=0,
            min_summary_words=0,
            sample={},
            split=Splitting(0, 0, seed=1),
            exclude=[],
            drop_overlap=True,
            sort_by_id=True,
        )
        output = Output(tmp_path / "sentences.parquet")
        segment(documents=files["documents"], sentences=output, tokenized=True, shard=0, shards=1)
        return output.path

    return sentences


@pytest.mark.parametrize(("presplit", "starts"), [(False, [0, 2, 5]), (True, [0, 1, 3])])
def test_a_readers_parts_start_at_the_same_words_in_the_document(prepare, presplit, starts):
    ((_, (plain, parted)),) = read_documents([prepare(presplit)])
    assert parted.parts == tuple(map(Part, starts, ["Opening", "Method", "End"]))
    assert [parted.sentences[start].split()[0] for start in starts] == ["Rain", "We", "The"]
    assert plain.parts == ()


def test_a_split_is_read_with_what_is_asked_for(prepare, tmp_path):
    path = prepare()
    ((indices, (document,)),) = read_documents([path], "train")
    tokens = [["Snow", "came", "early", "."]]
    assert (indices, document) == (
        [0],
        Document("b", ["Snow came early ."], [["It snowed ."]], tokens),
    )
    facts = tmp_path / "facts.parquet"
    ((indices, (document,)),) = read_documents([path], "test", extras=(), facts=facts)
    assert (indices, document.unit, document.tokens, document.references) == ([1], 1, None, [])


def test_a_file_from_before_parts_is_read(prepare):
    pq.write_table(pq.read_table(path := prepare()).drop_columns("parts"), path)
    ((_, documents),) = read_documents([path])
    assert [(document.id, document.parts) for document in documents] == [("b", ()), ("a", ())]
