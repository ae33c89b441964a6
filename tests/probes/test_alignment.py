from collections import Counter

import pytest

import extsum

STORY = ["Storms closed the ports.", "Ferries stopped early on Monday.", "The mayor was away."]


def test_each_sentence_gets_its_source_or_none():
    summary = ["On Monday, ferries stopped.", "Quarks have colour.", "", "STORMS closed ports"]
    assert extsum.align(STORY, summary) == [1, None, None, 0]
    assert extsum.align([], ["Anything."]) == [None]


def test_a_tie_favours_no_place():
    found = Counter(
        extsum.align(["Ports closed.", f"Filler {n}.", "Ports closed."], ["Ports closed."])[0]
        for n in range(200)
    )
    assert found.keys() == {0, 2}
    assert 75 < found[0] < 125


def test_strings_are_refused():
    with pytest.raises(extsum.InputError, match="lists of sentences"):
        extsum.align(" ".join(STORY), STORY)
