"""The New York Times Annotated Corpus (LDC2008T19), filtered as Kedzie et al. did."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from extsum.corpora.files import suffix_of, walk
from extsum.corpora.readers.markup import Element, paragraphs_in, parse_xml
from extsum.corpora.records import RawDocument, Record, Skipped, prose

# fmt: off
EXCLUDED = frozenset({
    "Style", "Home and Garden", "Paid Death Notices", "Automobiles", "Real Estate",
    "Week in Review", "Corrections", "The Public Editor", "Editors' Notes",
})
# fmt: on
SUMMARIES = {
    "abstract": "body/body.head/abstract",
    "teaser": "body/body.content/block[@class='online_lead_paragraph']",
}
TEXT = "body/body.content/block[@class='full_text']"
# The paper tests on the corpus's last 18 months, and validates on the 12 months before them.
VALIDATION_YEAR = 2005


def read(paths: Sequence[Path], split: str | None, *, summaries: Sequence[str]) -> Iterator[Record]:
    for entry in walk(paths, lambda path: suffix_of(path) == ".xml"):
        root = parse_xml(entry)
        name = _attribute(root, "head/docdata/doc-id", "id-string") or entry.path.stem
        year = _year(root, entry.where)
        if root.tag != "nitf" or not year:
            yield Skipped(name, "not a dated NITF article", split)
            continue
        article_split = split or _split(int(year))
        sections = [section.strip() for section in _meta(root, "online_sections").split(";")]
        if EXCLUDED.intersection(sections):
            yield Skipped(name, "in an excluded section", article_split)
            continue
        yield RawDocument(
            id=name,
            paragraphs=_paragraphs(root, TEXT),
            references=[prose(_paragraphs(root, SUMMARIES[kind])) for kind in summaries],
            split=article_split,
            fields={"section": sections, "year": [year]},
            source=entry.where,
        )


def _split(year: int) -> str:
    return "train" if year < VALIDATION_YEAR else "valid" if year == VALIDATION_YEAR else "test"


def _year(root: Element, where: str) -> str | None:
    """Take the year from the folder, as the paper did, or from a moved article's metadata."""
    found = re.findall(r"/(\d{4})/\d\d(?:\.tgz)?/(?:\d\d/)*[^/]+$", where)
    dates = [_meta(root, "publication_year"), _attribute(root, "head/pubdata", "date.publication")]
    return next((date[:4] for date in found + dates if re.match(r"\d{4}", date)), None)


def _attribute(root: Element, path: str, name: str) -> str:
    element = root.find(path)
    return "" if element is None else element.get(name, "").strip()


def _meta(root: Element, name: str) -> str:
    return _attribute(root, f"head/meta[@name='{name}']", "content")


def _paragraphs(root: Element, path: str) -> list[str]:
    return [text for block in root.iterfind(path) for text in paragraphs_in(block)]
