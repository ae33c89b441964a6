"""ACLSum: 250 papers on language processing, each with three human-written summary sentences."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from extsum.corpora.files import suffix_of, walk
from extsum.corpora.records import RawDocument, Record
from extsum.corpora.tables.columns import Columns
from extsum.corpora.tables.rows import entry_rows
from extsum.errors import InputError
from extsum.io.split_names import split_in_name

SECTIONS = ("abstract", "introduction", "conclusion")
ASPECTS = ("challenge", "approach", "outcome")


def read(paths: Sequence[Path], split: str | None) -> Iterator[Record]:
    for entry in walk(paths, lambda name: suffix_of(name) == ".jsonl"):
        for row in entry_rows(entry, Columns(["id", "sentences", "summary"])):
            try:
                sentences = [s for section in SECTIONS for s in row.cells["sentences"][section]]
                summary = [row.cells["summary"][aspect] for aspect in ASPECTS]
            except (KeyError, TypeError):
                raise InputError(
                    f"{row.where}: ACLSum's `sentences` holds {', '.join(SECTIONS)}, and its "
                    f"`summary` holds {', '.join(ASPECTS)}"
                ) from None
            yield RawDocument(
                id=row.name("id") or row.place,
                paragraphs=sentences,
                references=[summary],
                split=split or split_in_name(entry.path.name),
                presplit=True,
                source=row.where,
            )
