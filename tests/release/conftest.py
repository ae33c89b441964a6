import tarfile
from pathlib import Path

import pytest


def unpack(archive, folder):
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    return folder


@pytest.fixture
def version_1(tmp_path, monkeypatch):
    """A fresh copy of the study that the first release wrote, as the working directory."""
    monkeypatch.chdir(unpack(Path(__file__).with_name("version-1.tar.xz"), tmp_path))
    return tmp_path


@pytest.fixture
def real_version_1(shared_data, tmp_path, monkeypatch):
    """The same for a study of real news, which we may not redistribute."""
    if not (archive := shared_data / "release-1.tar.xz").exists():
        pytest.skip(f"EXTSUM_TEST_DATA has no {archive.name}")
    monkeypatch.chdir(unpack(archive, tmp_path))
    return tmp_path
