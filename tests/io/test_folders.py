import pytest

from extsum.errors import InputError
from extsum.io.folders import files_in


def test_files_come_in_order_of_name_without_clutter(tmp_path):
    for name in ("b.csv", "a/z.csv", ".DS_Store", "~$b.csv", ".git/config", "__MACOSX/b.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert list(files_in(tmp_path)) == [tmp_path / "a/z.csv", tmp_path / "b.csv"]


def test_a_circular_link_is_named(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    with pytest.raises(InputError, match="loop is a link to a folder that contains it"):
        list(files_in(tmp_path))
