import json
import zipfile

import pytest

from extsum.corpora.readers.aclsum import read
from extsum.errors import InputError

PAPER = {
    "id": "P1",
    "sentences": {"conclusion": ["C ."], "abstract": ["A .", "B ."], "introduction": ["I ."]},
    "summary": {"outcome": "Third.", "challenge": "First.", "approach": "Second."},
}


def test_a_wheel_gives_sections_and_aspects_in_reading_order(tmp_path):
    with zipfile.ZipFile(wheel := tmp_path / "aclsum.whl", "w") as archive:
        archive.writestr("aclsum/__init__.py", "")
        archive.writestr("aclsum/dataset/val.jsonl", json.dumps(PAPER))
    [paper] = read([wheel], None)
    assert (paper.id, paper.split, paper.presplit) == ("P1", "valid", True)
    assert paper.paragraphs == ["A .", "B .", "I .", "C ."]
    assert paper.references == [["First.", "Second.", "Third."]]
    assert next(read([wheel], "test")).split == "test"


def test_another_layout_is_an_error_with_the_line(tmp_path):
    (path := tmp_path / "test.jsonl").write_text(json.dumps(PAPER | {"summary": "Text."}))
    with pytest.raises(InputError, match=r"test\.jsonl, line 1: ACLSum's"):
        list(read([path], None))
