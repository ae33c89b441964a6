"""What the tests of all releases share."""

import json
import tarfile
from pathlib import Path

import pytest

from extsum.io.arrays import map_arrays
from extsum.io.storage import read_metadata, read_table
from tests.release.contents import describe


def expected_in(archive):
    with tarfile.open(Path(__file__).with_name(archive)) as tar:
        return json.load(tar.extractfile("expected.json"))


def open_all(study):
    """Read each file whole, and return what is in it by its path."""
    found = {}
    for path in study.rglob("*"):
        name = path.relative_to(study)
        if path.is_dir() or path.suffix == ".pdf":
            continue
        found[name.as_posix()] = describe(path, read_table, map_arrays)
        is_stamped_json = path.suffix == ".json" and path.parts[-2] == "downloads"
        if path.suffix in (".parquet", ".arrow") or path.name == "settings.json" or is_stamped_json:
            assert read_metadata(path)["format_version"] == 1, name
    return found


def assert_same(summary, expected):
    assert summary.picks == expected["picks"]
    # Another kind of CPU rounds differently.
    assert summary.scores == pytest.approx(expected["scores"], abs=1e-5)
