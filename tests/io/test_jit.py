"""Where compiled kernels are kept, when an install is shared or read-only."""

import os

import numba
import pytest

from extsum import jit


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "__file__", str(tmp_path / "package/common/jit.py"))
    monkeypatch.setattr(jit, "_cache_folder", jit._cache_folder.__wrapped__)
    monkeypatch.setattr(jit, "_digest_of_kernels", lambda: "")
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "tmp"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    return tmp_path


def doubled():
    return jit.kernel(lambda number: 2 * number)(4)


@pytest.mark.parametrize("closed", range(4))
def test_the_first_place_that_can_be_written_is_used(install, closed):
    places = ["package", "home", "tmp"]
    for name in places[:closed]:
        (install / name).touch()  # even root can make no folder there
    assert doubled() == 8
    used = {path.relative_to(install).parts[0] for path in install.rglob("*.nbi")}
    assert used == set(places[closed : closed + 1])
    assert not numba.config.CACHE_DIR


def test_no_folder_of_another_user_is_used(install, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: os.geteuid() + 1)
    assert doubled() == 8
    assert not list(install.rglob("*.nbi"))
