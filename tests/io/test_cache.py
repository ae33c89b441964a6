import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from extsum.errors import InputError
from extsum.io.checksums import sha256_of
from extsum.io.downloads import cache
from extsum.io.downloads.catalogue import DOWNLOADS, Download
from extsum.io.downloads.fetch import fetch
from extsum.io.storage import Output, read_metadata


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """A download named `toy`, in the only folder that pip may look in, and an empty cache."""
    (wheels := tmp_path / "wheels").mkdir()
    with zipfile.ZipFile(path := wheels / "toy-1.0-py3-none-any.whl", "w") as archive:
        info = "toy-1.0.dist-info"
        archive.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1.0\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", wheels.as_uri())
    monkeypatch.setenv("EXTSUM_CACHE", str(tmp_path / "the cache"))
    monkeypatch.setitem(DOWNLOADS, "toy", Download("pip", "toy==1.0", sha256_of(path)))
    return path


def test_a_download_is_kept_under_its_checksum(wheel, tmp_path):
    content, digest = wheel.read_bytes(), DOWNLOADS["toy"].sha256
    (tmp_path / "the cache" / f"{digest}.part" / "content").mkdir(parents=True)  # of a killed job
    fetch(receipt=Output(receipt := tmp_path / "toy.json"), name="toy")
    assert read_metadata(receipt)["sha256"] == digest

    wheel.unlink()
    assert cache.locate("toy") == tmp_path / "the cache" / digest / wheel.name
    assert cache.locate("toy").read_bytes() == content


def test_jobs_that_start_together_download_once(wheel, caplog):
    caplog.set_level("INFO", "extsum")
    with ThreadPoolExecutor(3) as pool:
        assert [path.name for path in pool.map(cache.locate, ["toy"] * 3)] == [wheel.name] * 3
    assert caplog.messages == ["downloading toy==1.0 with pip"]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"sha256": "0" * 64}, "and should be 0000"), ({"address": "toy==2.0"}, "No matching")],
)
def test_a_failure_caches_nothing_and_says_what_to_do(wheel, change, message):
    DOWNLOADS["toy"] = replace(DOWNLOADS["toy"], **change)
    with pytest.raises(
        InputError, match=f"could not fetch toy: .*{message}.*\nGet toy==.* by hand"
    ):
        cache.locate("toy")
    assert not any(path.is_dir() for path in cache.cache_folder().iterdir())


def test_importing_the_cache_loads_no_download_library():
    code = "import sys, extsum.io.downloads.cache; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"rattler", "requests", "tenacity"} & set(modules)


def test_the_cache_follows_xdg_unless_chosen(tmp_path, monkeypatch):
    monkeypatch.delenv("EXTSUM_CACHE", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache.cache_folder() == tmp_path / "extsum"


@pytest.mark.parametrize("damage", ["zeroed", "deleted"])
def test_a_damaged_download_is_fetched_again(wheel, damage):
    path = cache.locate("toy")
    if damage == "zeroed":
        path.write_bytes(bytes(path.stat().st_size))
    else:
        path.unlink()
        path.with_name(".DS_Store").touch()
    assert cache.locate("toy").read_bytes() == wheel.read_bytes()
