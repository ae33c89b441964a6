"""Corpora as the field's tools write them."""

import gzip
import json

import pyarrow as pa
import pytest
from pyarrow import feather

from extsum import InputError
from extsum.corpora.readers.table import read
from extsum.corpora.records import Skipped
from tests.corpora.archives import tar, write_files

COLUMNS = {"text": "text", "summary": "summary", "id": "id", "split": "split"}
ROWS = [{"text": "Café one.", "summary": "A."}, {"text": "Two.", "summary": "B."}]
PAIRS = [([row["text"]], [row["summary"]]) for row in ROWS]
CSV = "text,summary\nCafé one.,A.\nTwo.,B.\n"


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def arrow_stream(rows):
    table, sink = pa.Table.from_pylist(rows), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table, max_chunksize=1)
    return sink.getvalue().to_pybytes()


def documents(*paths, encoding="utf-8", read_as=None, **columns):
    options = {"encoding": encoding, "read_as": read_as, "line_breaks": "paragraph"}
    return list(read(paths, None, columns=COLUMNS | columns, **options))


def pairs(*paths, **options):
    return [(one.paragraphs, one.references) for one in documents(*paths, **options)]


@pytest.mark.parametrize("name", ["a.tar", "a.tgz"])
@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": CSV},
        {"a.json": json.dumps(ROWS)},
        {"a.jsonl": lines(*ROWS)},
        {"a.arrow": arrow_stream(ROWS)},
        {"a.target": "A.\nB.\n", "a.source": "Café one.\nTwo.\n"},
    ],
)
def test_plain_tables_inside_a_gzipped_tar_of_any_name(tmp_path, name, files):
    assert pairs(write_files(tmp_path, {name: tar(files)}) / name) == PAIRS


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("train.txt", lines(*ROWS), {"read_as": "jsonl"}),
        ("papers.txt.gz", gzip.compress(lines(*ROWS).encode()), {"read_as": "jsonl"}),
        ("dev.dataset", gzip.compress(lines(*ROWS).encode()), {"read_as": "jsonl.gz"}),
        ("export", CSV, {"read_as": "csv"}),
        (
            "Book1.txt",
            CSV.replace(",", "\t").encode("utf-16"),
            {"read_as": "tsv", "encoding": "utf-16"},
        ),
    ],
)
def test_a_name_that_does_not_tell_needs_the_setting_that_the_error_names(
    tmp_path, name, content, options
):
    path = write_files(tmp_path, {name: content}) / name
    with pytest.raises(InputError, match="set `read_as` or give --read-as"):
        documents(path)
    assert pairs(path, **options) == PAIRS


def test_arxiv_as_released(tmp_path):
    row = {"article_id": "1", "article_text": ["one .", "two ."], "abstract_text": ["<S> a . </S>"]}
    files = {f"arxiv/{name}.txt": lines(row) for name in ("train", "val", "test")}
    found = documents(write_files(tmp_path, files | {"arxiv/vocab": "the 9"}), read_as="jsonl")
    assert sorted(one.split for one in found) == ["test", "train", "valid"]
    assert found[0].paragraphs == row["article_text"]
    assert found[0].references == [row["abstract_text"]]


def test_a_saved_hugging_face_dataset_without_the_caches_of_its_maps(tmp_path):
    rows = [{"article": row["text"], "highlights": row["summary"]} for row in ROWS]
    files = {"dataset_dict.json": "{}", "test/state.json": "{}", "test/dataset_info.json": "{}"}
    names = ("test/data-00000-of-00001", "test/cache-0a1b2c", "validation/data-00000-of-00001")
    files |= {f"{name}.arrow": arrow_stream(rows) for name in names}
    found = documents(write_files(tmp_path, files))
    assert [one.split for one in found] == ["test", "test", "valid", "valid"]
    assert pairs(tmp_path / "test") == PAIRS


def test_feather_and_cut_arrow(tmp_path):
    feather.write_feather(pa.Table.from_pylist(ROWS), tmp_path / "a.feather")
    assert pairs(tmp_path / "a.feather") == PAIRS
    (cut := tmp_path / "b.arrow").write_bytes(arrow_stream(ROWS)[:-20])
    with pytest.raises(InputError, match="cut off"):
        documents(cut)


@pytest.mark.parametrize("endings", [("source", "target"), ("txt.src", "txt.tgt")])
def test_pairs_of_files_line_by_line(tmp_path, endings):
    texts = ["\ufeffCafé\rone.\r\nTwo.\r\n\r\n", "A.\nB."]
    files = {f"test.{ending}": text for ending, text in zip(endings, texts, strict=True)}
    write_files(tmp_path, files)
    assert pairs(tmp_path) == pairs(*sorted(tmp_path.iterdir())) == PAIRS
    assert {one.split for one in documents(tmp_path)} == {"test"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.source": "1\n2\n", "a.target": "1\n"}, r"a\.target ends before line 2"),
        ({"a.source": "1\n", "a.target": "1\n2\n"}, r"a\.source ends before line 2"),
        ({"a.source": "1\r2\r", "a.target": "1\r2\r"}, "line ends of Mac OS 9"),
        ({"a.source": "1\n", "b.target": "1\n"}, r"has no a\.target beside it"),
    ],
)
def test_files_that_do_not_line_up_are_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        documents(write_files(tmp_path, files))


def test_bertsums_tokens_and_memsums_sentences(tmp_path):
    bertsum = [{"src": [["It", "rained", "."], ["Yes"]], "tgt": [["Rain", "."]]}]
    memsum = {"text": ["It rained .", "Yes"], "summary": ["Rain ."], "indices": [[0]]}
    write_files(tmp_path, {"cnndm.valid.0.json": json.dumps(bertsum), "val_X.jsonl": lines(memsum)})
    assert pairs(tmp_path) == [(["It rained .", "Yes"], [["Rain ."]])] * 2
    assert [one.split for one in documents(tmp_path)] == ["valid"] * 2


def test_sections_of_sentences_are_not_taken_for_sentences_of_tokens(tmp_path):
    write_files(tmp_path, {"a.jsonl": lines({"text": [["It rained.", "Yes."]], "summary": "A."})})
    with pytest.raises(InputError, match="must be text or a list of sentences"):
        documents(tmp_path)


def test_dialogsum_has_one_reference_in_training_and_three_in_testing(tmp_path):
    test = {"dialogue": "Hi.", "summary1": "A.", "summary2": "B.", "summary3": "C."}
    train = {"dialogue": "Hi.", "summary": "D.", "summary1": "a draft"}
    write_files(tmp_path, {"x.test.jsonl": lines(test), "x.train.jsonl": lines(train)})
    assert [one.references for one in documents(tmp_path)] == [["A.", "B.", "C."], ["D."]]


def test_a_column_is_not_guessed_among_two_or_against_the_users_name(tmp_path):
    write_files(tmp_path, {"a.csv": "article,document,summary\n1,2,3\n"})
    with pytest.raises(InputError, match="'article' and 'document' could each stand for it"):
        documents(tmp_path)
    with pytest.raises(InputError, match="has no column 'src'"):
        documents(tmp_path, text="src")
    assert pairs(tmp_path, text="document") == [(["2"], ["3"])]


@pytest.mark.parametrize("bad", [{"text": "\ud83d"}, {"text": ["\ud83d"]}, {"summary": "a\udc00"}])
def test_half_of_a_surrogate_pair_costs_only_its_row(tmp_path, bad):
    first, second = documents(write_files(tmp_path, {"a.jsonl": lines(ROWS[0] | bad, ROWS[1])}))
    assert first == Skipped(1, "its text holds half of a surrogate pair")
    assert (second.id, second.paragraphs) == (2, ["Two."])


@pytest.mark.parametrize(
    "name",
    [
        "{}/data-00000-of-00001.arrow",
        "data/{}-00000-of-00001.arrow",
        "{}/dataset.arrow",
        "{}.arrow",
    ],
)
@pytest.mark.parametrize("other", ["ca_test", "train.bpe"])
def test_another_split_or_a_copy_is_not_merged_with_a_split(tmp_path, name, other):
    files = {name.format(split): arrow_stream(ROWS) for split in ("train", "test", other)}
    with pytest.raises(InputError, match=f"{other}.* is beside .* may be another split or a copy"):
        documents(write_files(tmp_path, files))


def test_the_parts_of_a_split_are_merged(tmp_path):
    names = ["train", "train_2", "test_a", "test_b", "dev/sport", "dev/sport_news"]
    assert len(documents(write_files(tmp_path, {f"{name}.csv": CSV for name in names}))) == 12


@pytest.mark.parametrize("other", ["abstract", "reference", "summary2"])
def test_a_column_named_summary_stands_alone(tmp_path, other):
    assert (
        pairs(write_files(tmp_path, {"a.jsonl": lines(*(r | {other: "C."} for r in ROWS))}))
        == PAIRS
    )


def test_dialogsums_splits_joined_in_one_table(tmp_path):
    write_files(tmp_path, {"a.csv": "text,summary,summary1,summary2\nHi.,A.,,\nHo.,,B.,C.\n"})
    assert [one.references for one in documents(tmp_path)] == [["A."], ["B.", "C."]]


def test_a_token_with_a_space_and_a_broken_id(tmp_path):
    row = {"id": "a", "src": [["Add", "2 1/2", "cups"]], "tgt": [["Add"]]}
    good, bad = documents(write_files(tmp_path, {"a.jsonl": lines(row, row | {"id": "\ud83d"})}))
    assert (good.paragraphs, type(bad), bad.id) == (["Add 2 1/2 cups"], Skipped, 2)


def test_a_compressed_file_is_not_blamed_on_its_encoding(tmp_path):
    write_files(tmp_path, {"dev.dataset": gzip.compress(lines(*ROWS).encode())})
    with pytest.raises(InputError, match=r"is compressed. Add \.gz"):
        documents(tmp_path, read_as="jsonl")


@pytest.mark.parametrize("chunk", [1, 7, 1000])
def test_a_json_array_is_read_in_pieces_and_must_be_whole(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr("extsum.corpora.tables.objects.CHUNK", chunk)
    whole = json.dumps(ROWS, indent=1)
    assert pairs(write_files(tmp_path, {"a.json": f" {whole}\n"})) == PAIRS
    for broken in (whole[:-1], whole[:-9], whole + whole, whole.replace("},", "}")):
        with pytest.raises(InputError, match="is not valid JSON, or is cut off"):
            pairs(write_files(tmp_path, {"a.json": broken}))
