import sys

from extsum.io.plugins import load_plugin, pin_plugin, with_helpers


def write(folder, **files):
    folder.mkdir()
    for name, text in files.items():
        (folder / f"{name}.py").write_text(text)
    return folder / "mine.py"


def test_each_file_gets_its_own_helper_as_it_is_now(tmp_path):
    files = [
        write(tmp_path / str(number), mine="from my_helper import X", my_helper=f"X = {number}")
        for number in (1, 2)
    ]
    assert [load_plugin(file)["X"] for file in files] == [1, 2]
    files[1].with_name("my_helper.py").write_text("X = 3")
    assert load_plugin(files[1])["X"] == 3
    assert not list(tmp_path.rglob("__pycache__"))


def test_only_what_a_file_imports_counts_or_can_be_imported(tmp_path):
    text = "def later():\n    import my_first\n    return my_first.my_second.X"
    file = write(
        tmp_path / "code", mine=text, my_first="import my_second", my_second="X = 5", colorsys=""
    )
    assert [path.stem for path in with_helpers(file)] == ["mine", "my_first", "my_second"]
    assert load_plugin(file)["later"]() == 5
    sys.modules.pop("colorsys", None)
    assert hasattr(__import__("colorsys"), "rgb_to_hsv")


def test_no_edit_reaches_a_job_that_has_pinned_its_file(tmp_path):
    (file := tmp_path / "mine.py").write_text("SCALE = 1")
    pin_plugin(file)
    file.write_text("SCALE = -50")
    assert load_plugin(file)["SCALE"] == 1
