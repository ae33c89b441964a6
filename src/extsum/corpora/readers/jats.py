"""Journal articles in JATS XML, as PubMed Central and PLOS publish them, with their abstracts."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from extsum.corpora.files import suffix_of, walk
from extsum.corpora.readers.markup import Element, paragraphs_in, parse_xml
from extsum.corpora.records import RawDocument, Record, Skipped, prose

# fmt: off
NOT_PROSE = frozenset({
    "table-wrap", "table-wrap-group", "table", "array", "fig", "fig-group", "caption", "graphic",
    "media", "supplementary-material", "disp-formula", "disp-formula-group", "tex-math", "math",
    "chem-struct-wrap", "code", "preformat", "ref-list", "fn", "fn-group", "def-list", "glossary",
    "ack", "title", "label", "object-id", "alt-text",
})
# fmt: on
_VERSION = re.compile(r"(PMC\d+)\.\d+")  # two versions of an article belong in one split


def read(paths: Sequence[Path], split: str | None) -> Iterator[Record]:
    skipped: list[Skipped] = []
    for entry in walk(paths, lambda name: suffix_of(name) in (".xml", ".nxml"), skipped):
        root = parse_xml(entry)
        articles = [root] if root.tag == "article" else root.findall("article")
        if not articles:
            yield Skipped(entry.path.stem, "not a JATS article", split)
        for number, article in enumerate(articles, 1):
            body, abstract = article.find("body"), _main_abstract(article)
            yield RawDocument(
                id=entry.path.stem if len(articles) == 1 else f"{entry.path.stem}-{number}",
                paragraphs=[] if body is None else paragraphs_in(body, NOT_PROSE),
                references=[] if abstract is None else [prose(paragraphs_in(abstract, NOT_PROSE))],
                split=split,
                group=version[1] if (version := _VERSION.fullmatch(entry.path.stem)) else None,
                fields={"article_type": [article.get("article-type", "")]},
                source=entry.where,
            )
    yield from skipped


def _main_abstract(article: Element) -> Element | None:
    """Prefer the untyped abstract: a typed one is a teaser or a summary for lay readers."""
    abstracts = article.findall("front/article-meta/abstract")
    return min(abstracts, key=lambda abstract: "abstract-type" in abstract.attrib, default=None)
