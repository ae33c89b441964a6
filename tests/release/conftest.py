import tarfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.release.checks")

HERE = Path(__file__).parent


@pytest.fixture
def enter(tmp_path, monkeypatch):
    """Make a fresh copy of an archive's study the working directory."""

    def unpack(archive):
        with tarfile.open(archive) as tar:
            tar.extractall(tmp_path, filter="data")
        monkeypatch.chdir(tmp_path)
        return tmp_path

    return unpack


def real(archive):
    if not archive.exists():
        pytest.skip(f"EXTSUM_TEST_DATA has no {archive.name}")
    return archive


@pytest.fixture
def version_1(enter):
    """The study that the first release wrote."""
    return enter(HERE / "version-1.tar.xz")


@pytest.fixture
def real_version_1(shared_data, enter):
    """The same for a study of real news, which we may not redistribute."""
    return enter(real(shared_data / "release-1.tar.xz"))


@pytest.fixture
def release_0_2_0(enter):
    """The study that 0.2.0 wrote in `results`, and its `extsum probe --out probed`."""
    return enter(HERE / "release-0.2.0.tar.xz")


@pytest.fixture
def real_release_0_2_0(shared_data, enter):
    """Its study of real news."""
    return enter(real(shared_data / "release-2.tar.xz"))
