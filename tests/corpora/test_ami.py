import pytest

from extsum.corpora.readers.ami import read
from extsum.corpora.records import Skipped, squeeze
from extsum.errors import InputError
from tests.corpora.archives import write_files


def xml(inner):
    root = f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{inner}</nite:root>'
    return f'<?xml version="1.0" encoding="ISO-8859-1"?>{root}'.encode("latin-1")


def acts(speaker, *spans):
    links = (f'<nite:child href="ES1a.{speaker}.words.xml#{span}"/>' for span in spans)
    return xml("".join(f"<dact>{link}</dact>" for link in links))


FILES = {
    "corpusResources/meetings.xml": xml(
        '<meeting type="scenario" observation="ES1a" visibility="seen" seen_type="development"/>'
        '<meeting type="scenario" observation="ES2a" visibility="unseen"/>'
        '<meeting type="nonscenario" observation="IB1"/>'
    ),
    "words/ES1a.A.words.xml": xml(
        '<w nite:id="a9" starttime="1">Café</w><gap nite:id="x"/>'
        '<w nite:id="a2" starttime="2" punc="true">?</w><vocalsound nite:id="a3" starttime="3"/>'
        '<w nite:id="a4" starttime="10">Good</w><w nite:id="a5">untimed</w>'
    ),
    "words/ES1a.B.words.xml": xml('<w nite:id="b1" starttime="9.5">Yes</w>'),
    "words/ES2a.A.words.xml": xml('<w nite:id="c1" starttime="1">Hello</w>'),
    "dialogueActs/ES1a.A.dialog-act.xml": acts("A", "id(a9)..id(a2)", "id(a3)", "id(a4)", "id(a5)"),
    "dialogueActs/ES1a.B.dialog-act.xml": acts("B", "id(b1)"),
    "abstractive/ES1a.abssumm.xml": xml(
        "<abstract><sentence>They met.</sentence></abstract><actions><sentence>*NA*.</sentence>"
        "</actions><decisions><sentence>Tea.</sentence><sentence>NA.</sentence></decisions>"
    ),
    "abstractive/IB1.abssumm.xml": xml(""),
}


def records(folder, files=FILES, summaries=("abstract", "actions", "decisions", "problems")):
    return list(read([write_files(folder, files)], None, summaries=summaries))


def test_speakers_are_merged_by_time(tmp_path):
    meeting, *skipped = records(tmp_path)
    assert squeeze(meeting.paragraphs) == ["Café ?", "Yes", "Good", "untimed"]
    assert (meeting.id, meeting.split, meeting.references) == (
        "ES1a",
        "valid",
        [["They met.", "Tea."]],
    )
    assert skipped == [
        Skipped("IB1", "not a scenario meeting"),
        Skipped("ES2a", "no reference", "test"),
    ]


def test_sections_can_be_chosen(tmp_path):
    assert records(tmp_path, summaries=["decisions"])[0].references == [["Tea."]]


@pytest.mark.parametrize("missing", ["corpusResources/meetings.xml", "words/ES1a.B.words.xml"])
def test_a_missing_file_is_named(tmp_path, missing):
    with pytest.raises(InputError, match=f"{missing.partition('/')[2]}.*which is missing"):
        records(tmp_path, {name: text for name, text in FILES.items() if name != missing})
