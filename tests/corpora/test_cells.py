import pytest

from extsum.corpora.tables.cells import Row
from extsum.errors import InputError


def row(value, flat=False):
    return Row("a.csv", "line 2", {"cell": value}, flat)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('["One.", "It\'s two."]', ["One.", "It's two."]),
        ("['One.', \"It's two.\"]", ["One.", "It's two."]),
        ("['One.'\n 'Two.']", ["One.", "Two."]),
        ('[["One.", "Two."], ["Three."]]', [["One.", "Two."], ["Three."]]),
        ('[["One.",\xa0"Two."],\xa0["Three."]]', [["One.", "Two."], ["Three."]]),
        ('["One.\nTwo.", "Three."]', ["One.\nTwo.", "Three."]),
        ("[]", []),
        ("[array(['red blue'], dtype=object)]", [["red blue"]]),
        ("[array(['a', 'b'], dtype='<U1')\n array(['c'], dtype='<U1')]", [["a", "b"], ["c"]]),
        ("[list(['a', 'b']) list(['c'])]", [["a", "b"], ["c"]]),
        ("[np.str_('a'), np.str_('b')]", ["a", "b"]),
        ("['a', nan, None]", ["a", "", ""]),
        ('c("a", "b", NA)', ["a", "b", ""]),
        ('list(c("a", "b"), "c")', [["a", "b"], "c"]),
        ("('a', 'b')", ["a", "b"]),
        ('{"a","b"}', ["a", "b"]),
        ("character(0)", []),
        ('("Yes")', ['("Yes")']),
        ("c(x) is the cost.", ["c(x) is the cost."]),
        ("[1] Smith and others [2]", ["[1] Smith and others [2]"]),
        ('["Yes"] he said ["no"]', ['["Yes"] he said ["no"]']),
    ],
)
def test_a_csv_cell_may_spell_a_list(cell, expected):
    assert row(cell, flat=True).references("cell") == expected


@pytest.mark.parametrize(
    "cell",
    [
        '["One.", "Tw',
        "['One.', 'It's two.']",
        '["One.", "Two."] and',
        "['a' 'b' ... 'y' 'z']",
        "[array(['a', ..., 'z'], dtype=object)]",
        'c("a", "b',
        "[b'a', b'b']",
        "0    a\n1    b\ndtype: object",
    ],
)
def test_a_damaged_list_is_not_taken_for_one_sentence(cell):
    with pytest.raises(InputError, match="line 2: 'cell' starts as a list but is not one"):
        row(cell, flat=True).text("cell")


@pytest.mark.parametrize("value", [None, float("nan")])
def test_missing_values_are_empty(value):
    one = row(value)
    assert (one.name("cell"), one.text("cell"), one.references("cell")) == (None, "", [])


@pytest.mark.parametrize("value", [{"a": "b"}, [["a nested sentence"]], b"bytes", "half \ud83d"])
def test_what_is_not_text_is_refused(value):
    with pytest.raises(InputError, match=r"a\.csv, line 2: 'cell'"):
        row(value).text("cell")
