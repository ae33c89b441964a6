"""The single-document summaries of DUC 2001, for training, and DUC 2002, for testing."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html.entities import html5
from pathlib import Path, PurePosixPath

from extsum.corpora.files import Entry, walk
from extsum.corpora.records import RawDocument, Record, Skipped, prose
from extsum.errors import InputError

SPLIT_SEED = 43929524
VALIDATION_SHARE = 0.15

# A document set's number has two digits in 2001, and three in 2002.
_DOCUMENT = re.compile(
    r"(?:^|/)(?:training/(d\d\d[a-z])/docs|test/docs/(d\d\d[a-z])|docs/(d\d{3}[a-z]))/[^/]+$"
)
_SUMMARIES = re.compile(
    r"(?:^|/)(?:training/d\d\d[a-z]|(?:original\.|(duplicate)\.)?summaries)"
    r"/(d\d{2,3}[a-z])([a-z])/perdocs$"
)
# One closing tag of 2001 lacks its ">".
_SUM = re.compile(r"<SUM\b([^>]*)>(.*?)(?=</?SUM\b)", re.DOTALL)

# By prefix: the elements that hold the text, and what separates paragraphs.
PUBLISHERS = {
    "AP": (("TEXT",), r"\n {3}"),
    "WSJ": (("LP", "TEXT"), r"\n {3}"),
    "SJMN": (("LEADPARA", "TEXT"), ";"),
    "LA": (("P",), r"\Z"),
    "FT": (("TEXT",), r"\Z"),
    "FBIS": (("TEXT",), r"\n {2}"),
}
# Some summaries cite a wrong document number. These are the right ones, by folder and wrong number.
MISNAMED = {
    ("d05ac", "FBIS4-35908"): "FBIS4-45908",
    ("d09bb", "SMN91-06154062"): "SJMN91-06154062",
    ("d17cc", "AP870611-0085"): "WSJ870611-0085",
    ("d23dd", "SJMN91-0605144"): "SJMN91-06015144",
    ("d38gg", "APP890515-0232"): "AP890515-0232",
    ("d49ii", "WSJ891125-0090"): "AP891125-0090",
    ("d49ii", "FT931-100514"): "FT931-10514",
    ("d55kk", "FB153-57782"): "FBIS3-57782",
    ("d59kk", "LA081489-0225"): "LA081489-0025",
}


def read(paths: Sequence[Path], split: str | None, *, encoding: str) -> Iterator[Record]:
    documents: list[RawDocument] = []
    folders: dict[tuple[str, str], dict[str, str]] = {}
    for entry in walk(paths, _wanted):
        if found := _DOCUMENT.search(str(entry.path)):
            record = _document(entry, "".join(found.groups("")), encoding)
            if isinstance(record, RawDocument):
                documents.append(record)
            else:
                yield record
        elif found := _SUMMARIES.search(str(entry.path)):
            duplicate, docset, letter = found.groups()
            if not (duplicate and (docset, letter) in folders):
                folders[docset, letter] = _summaries(entry, docset + letter, encoding)

    references = defaultdict(list)
    for (docset, _), summaries in sorted(folders.items()):
        for number, text in summaries.items():
            references[f"{docset}-{number}"].append(prose([text]))
    for document in documents:
        document.references = references.get(str(document.id), [])
    _assign_splits(documents, split)
    yield from documents
    for name in sorted(references.keys() - {document.id for document in documents}):
        yield Skipped(name, "summary without a document", split)


def _wanted(path: PurePosixPath) -> object:
    return _DOCUMENT.search(str(path)) or _SUMMARIES.search(str(path))


def _assign_splits(documents: list[RawDocument], split: str | None) -> None:
    """Kedzie's split, which gives validation the documents that have the most references."""
    for document in documents:
        document.split = split or ("test" if document.fields["year"] == ["2002"] else "train")
    if split:
        return
    pool = [doc for doc in documents if doc.split == "train" and doc.references]
    pool.sort(key=lambda document: str(document.id))
    random.Random(SPLIT_SEED).shuffle(pool)
    pool.sort(key=lambda document: len(document.references))
    for document in pool[len(pool) - int(VALIDATION_SHARE * len(pool)) :]:
        document.split = "valid"


def _elements(tag: str, sgml: str) -> list[str]:
    return re.findall(rf"<{tag}(?:\s[^>]*)?>(.*?)</{tag}>", sgml, re.DOTALL)


def _plain(sgml: str) -> str:
    """Drop tags and expand entities. A bare ampersand is text."""
    text = re.sub(r"</?[A-Za-z][^<>]*>", "", sgml).replace("&hyph;", "-")
    return re.sub(r"&(\w+;)", lambda entity: html5.get(entity[1], entity[0]), text)


def _document(entry: Entry, docset: str, encoding: str) -> Record:
    name = entry.path.name
    publisher = next(filter(name.startswith, PUBLISHERS), None)
    if name.endswith("~") or not publisher:
        return Skipped(f"{docset}-{name}", "backup file" if publisher else "unknown publisher")
    sgml = entry.text(encoding)
    numbers, bodies = _elements("DOCNO", sgml), _elements("TEXT", sgml)
    if not numbers or not bodies or len(bodies) < sgml.count("<TEXT>"):
        raise InputError(f"{entry.where} is cut off, or lacks a DOCNO or a TEXT element")
    tags, separator = PUBLISHERS[publisher]
    inside = "".join(bodies) if publisher == "LA" else sgml
    blocks = [_plain(block) for tag in tags for block in _elements(tag, inside)]
    return RawDocument(
        id=f"{docset}-{numbers[0].strip()}",
        paragraphs=[text for block in blocks for text in re.split(separator, block)],
        references=[],
        fields={"publisher": [publisher], "year": ["2002" if len(docset) == 5 else "2001"]},
        source=entry.where,
    )


def _summaries(entry: Entry, folder: str, encoding: str) -> dict[str, str]:
    """Return one summariser's texts by their documents' numbers."""
    sgml = entry.text(encoding)
    elements = _SUM.findall(sgml)
    if not elements or len(elements) < sgml.count("<SUM"):
        raise InputError(f"{entry.where} is cut off, or has no SUM element")
    summaries = {}
    for attributes, text in elements:
        if not (number := re.search(r'DOCREF\s*=\s*"\s*([^"\s]+)', attributes)):
            raise InputError(f"{entry.where} has a SUM element without a DOCREF")
        summaries[MISNAMED.get((folder, number[1]), number[1])] = _plain(text)
    return summaries
