import pytest

from extsum.corpora.readers.jats import read
from extsum.corpora.records import Skipped, squeeze
from extsum.errors import InputError
from tests.corpora.archives import write_files


def article(body, abstracts="<abstract><p>Short.</p></abstract>"):
    front = f"<front><article-meta>{abstracts}</article-meta></front>"
    return f"<article>{front}<body>{body}</body></article>"


def records(folder, xml):
    (folder / "paper.xml").write_text(xml, encoding="utf-8")
    return list(read([folder], None))


def test_only_prose_is_kept(tmp_path):
    body = """
        <sec><title>Methods</title>
          <p>H<sub>2</sub>O is <bold>wet</bold>.<fig><caption><p>A cup.</p></caption></fig>Yes.</p>
          <table-wrap><table><tr><td><p>12</p></td></tr></table></table-wrap>
          <p>We list <!-- a remark --><list><list-item><p>one item</p></list-item></list> here.</p>
        </sec>"""
    [paper] = records(tmp_path, article(body))
    assert squeeze(paper.paragraphs) == ["H2O is wet. Yes.", "We list", "one item", "here."]
    assert (paper.id, paper.references) == ("paper", ["Short."])


def test_the_untyped_abstract_is_the_reference(tmp_path):
    abstracts = (
        '<abstract abstract-type="summary"><p>Lay.</p></abstract>'
        "<abstract><sec><title>Aim</title><p>One.</p></sec><sec><p>Two.</p></sec></abstract>"
    )
    assert records(tmp_path, article("<p>Text.</p>", abstracts))[0].references == ["One.\n\nTwo."]


def test_a_set_of_articles_is_numbered(tmp_path):
    found = records(tmp_path, f"<pmc-articleset>{article('')}{article('', '')}</pmc-articleset>")
    assert [(one.id, one.references) for one in found] == [
        ("paper-1", ["Short."]),
        ("paper-2", []),
    ]


def test_other_xml_is_skipped(tmp_path):
    assert records(tmp_path, "<book/>") == [Skipped("paper", "not a JATS article")]


def test_html_entities_are_read_and_external_ones_are_not(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    doctype = f'<!DOCTYPE article SYSTEM "absent.dtd" [<!ENTITY other SYSTEM "{other.as_uri()}">]>'
    [paper] = records(tmp_path, doctype + article("<p>&alpha; &amp; &other; end</p>"))
    assert squeeze(paper.paragraphs) == ["α & end"]


def test_a_cut_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"paper\.xml is not well-formed"):
        records(tmp_path, article("<p>Text.</p>")[:-12])


def test_versions_of_an_article_are_one_group(tmp_path):
    files = dict.fromkeys(["PMC1.1.xml", "PMC1.2.xml", "PMC2.xml", "pone.1.xml"], "<article/>")
    found = read([write_files(tmp_path, files)], None)
    assert [one.group for one in found] == ["PMC1", "PMC1", None, None]
