import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pyarrow as pa
import pytest

from extsum.corpora.files import walk
from extsum.errors import InputError

MEMBERS = {"d/a.txt": b"one", "d/b.txt": b"two", "d/c.png": b"", "__MACOSX/d/._a.txt": b"x"}


def as_zip(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_tar(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


ARCHIVES = {
    "x.zip": as_zip(MEMBERS),
    "x.tar": as_tar(MEMBERS),
    "x.tgz": gzip.compress(as_tar(MEMBERS)),
    "x.tar.bz2": bz2.compress(as_tar(MEMBERS)),
    "x.tar.xz": lzma.compress(as_tar(MEMBERS)),
    "x.tar.zst": pa.compress(as_tar(MEMBERS), "zstd", asbytes=True),
    "nested.tar": as_tar({"x.zip": as_zip(MEMBERS)}),
}


def read(folder, name, content):
    (folder / name).write_bytes(content)
    entries = walk([folder], lambda path: path.suffix == ".txt")
    return {str(entry.path): entry.read() for entry in entries}


@pytest.mark.parametrize("name", ARCHIVES)
def test_archives_give_their_wanted_files(tmp_path, name):
    assert read(tmp_path, name, ARCHIVES[name]) == {"d/a.txt": b"one", "d/b.txt": b"two"}


def test_a_compressed_file_loses_its_ending(tmp_path):
    assert read(tmp_path, "a.txt.gz", gzip.compress(b"one")) == {"a.txt": b"one"}


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_cut_archive_is_an_error(tmp_path, name):
    # 1,024 bytes end between a tar's members, where tarfile itself notices nothing.
    cut = ARCHIVES[name][: 1_024 if name.endswith(".tar") else -10]
    with pytest.raises(InputError, match=f"{name}.* cut off"):
        read(tmp_path, name, cut)


def test_an_empty_member_is_named(tmp_path):
    with pytest.raises(InputError, match=r"x\.zip/a\.txt is empty"):
        read(tmp_path, "x.zip", as_zip({"a.txt": b""}))


def test_a_members_name_never_becomes_a_file(tmp_path):
    (folder := tmp_path / "data").mkdir()
    assert list(read(folder, "x.tar", as_tar({"../a.txt": b"one"})).values()) == [b"one"]
    assert sorted(tmp_path.rglob("*")) == [folder, folder / "x.tar"]


def test_nesting_is_limited(tmp_path):
    content = as_zip(MEMBERS)
    for _ in range(3):
        content = as_zip({"x.zip": content})
    with pytest.raises(InputError, match="nested 3 deep at most"):
        read(tmp_path, "x.zip", content)


def test_reading_stops_at_the_limit_of_unpacked_size(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(bytes(2**21)))
    entries = walk([tmp_path], bool)
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        next(entries).read(limit=2**20)


def test_a_zip_with_a_password_is_skipped_where_that_is_allowed(tmp_path):
    content = bytearray(as_zip({"a.txt": b"one"}))
    content[content.index(b"PK\x01\x02") + 8] |= 1  # the flag of an encrypted member
    (path := tmp_path / "x.zip").write_bytes(content)
    assert list(walk([path], lambda name: True, skipped := [])) == []
    assert "password" in skipped[0].reason
    with pytest.raises(InputError, match="password"):
        list(walk([path], lambda name: True))
