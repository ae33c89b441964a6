from extsum.corpora.readers.newsroom import read
from tests.corpora import archives


def test_a_single_file_is_the_split_that_it_names(tmp_path):
    row = '{"text": "One.\\n\\nTwo.", "summary": "A. B.", "density_bin": "mixed"}'
    archives.write_files(tmp_path, {"dev.jsonl": row})
    [one] = read([tmp_path / "dev.jsonl"], None, fields=["density_bin"])
    assert (one.split, one.paragraphs) == ("valid", ["One.", "Two."])
    assert one.fields == {"density_bin": ["mixed"]}
