"""The texts that `score` and `label` read, each with its references."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from extsum.corpora.files import walk
from extsum.corpora.tables.aligned import aligned_lines, looks_like_a_table
from extsum.corpora.tables.cells import Id, Row
from extsum.corpora.tables.columns import SUMMARIES, Columns
from extsum.corpora.tables.references import NUMBERED, references_in
from extsum.corpora.tables.rows import (
    DEFAULT_OPTIONS,
    ReadOptions,
    has_columns,
    is_table,
    lacks_columns,
    read_rows,
)
from extsum.corpora.tables.texts import ABOUT_PARTS, document_in
from extsum.errors import InputError
from extsum.io.progress import Progress
from extsum.metrics.inputs import BATCH
from extsum.text.document import PartKind


class PairBatch(NamedTuple):
    ids: list[Id]
    texts: list[Any]  # each a string or a list of sentences, or else a document in parts
    references: list[list[Any]]
    sources: list[str | list[str]]  # empty unless they were asked for
    absent: list[bool]  # its text is null, and not just empty


@dataclass(frozen=True)
class PairReader:
    """The references are in a column of lists, or in one of single ones, or in files of lines."""

    text: str
    references: str | None = "references"
    reference: str | None = None  # serves a table that lacks `references`
    synonyms: Sequence[Sequence[str]] = ()
    reference_files: Sequence[Path] = ()
    saved: ReadOptions = DEFAULT_OPTIONS
    source: str | None = None  # the column of the summarised documents, if they are needed
    has_documents: bool = False  # the texts are documents, and not summaries
    parts: PartKind | None = None

    def batches(self, file: Path) -> Generator[PairBatch, None, None]:
        rows, progress = self._rows(file), Progress("rows")
        has_ids, seen = False, set[str]()
        while batch := list(islice(rows, BATCH)):
            has_ids = has_ids or any("id" in row.cells for row in batch)
            numbers = range(progress.done + 1, progress.done + len(batch) + 1)
            ids = [row.id() for row in batch] if has_ids else list[Id](numbers)
            for name, row in zip(ids, batch, strict=True):
                if (spelled := str(name)) in seen and name is not None:
                    raise InputError(
                        f"{row.where}: the id {name!r} occurs twice, so that document would count "
                        "twice. Remove one row, or give each system a file of its own."
                    )
                seen.add(spelled)
            texts = list(map(self._text, batch))
            sources = [row.text(self.source) for row in batch] if self.source else []
            absent = [row.lacks_text(self.text) for row in batch]
            yield PairBatch(ids, texts, list(map(self._references, batch)), sources, absent)
            progress.advance(len(batch))

    def _text(self, row: Row) -> Any:
        return (
            document_in(row, self.text, self.parts) if self.has_documents else row.text(self.text)
        )

    def has_references(self, file: Path) -> bool:
        names = filter(None, [self.references, self.reference])
        return bool(self.reference_files) or any(
            has_columns(file, Columns([name]), self.saved) for name in names
        )

    def _rows(self, file: Path) -> Iterator[Row]:
        if self.reference_files:
            return self._lines(file)
        numbered = NUMBERED if SUMMARIES in self.synonyms else ()

        def columns(name: str | None) -> Columns:
            optional = ["id", *(numbered if name == self.reference else ())]
            optional += ABOUT_PARTS * self.has_documents
            return Columns([self.text, *filter(None, [name, self.source])], optional, self.synonyms)

        takes_single = not self.references or (
            self.reference
            and not has_columns(file, columns(self.references), self.saved)
            and not lacks_columns(file, columns(self.reference), self.saved)
        )
        return read_rows(
            file, columns(self.reference if takes_single else self.references), self.saved
        )

    def _lines(self, file: Path) -> Iterator[Row]:
        if self.source:
            raise InputError(
                "a metric reads the summarised documents, so give a table that has them"
            )
        paths = (file, *self.reference_files)
        for path in paths:
            if path.is_dir() or is_table(path, DEFAULT_OPTIONS):
                raise _not_lines(str(path))
        # Each file stays open for as long as its walk is kept.
        walks = [walk([path], lambda name: True) for path in paths]
        entries = list(map(next, walks))
        for number, lines in aligned_lines(entries, self.saved.encoding):
            for entry, line in zip(entries, lines, strict=True) if number == 1 else ():
                if looks_like_a_table(line):
                    raise _not_lines(entry.where)
            cells = {self.text: lines[0], "references": list(lines[1:])}
            yield Row(str(file), f"line {number}", cells)

    def _references(self, row: Row) -> list[Any]:
        if self.reference and self.reference in row.cells:
            return references_in(row, self.reference)
        has_lists = self.references or self.reference_files
        return row.references(self.references or "references") if has_lists else []


def _not_lines(where: str) -> InputError:
    return InputError(
        f"{where} is a table or a folder, and --reference-files pairs plain lines. Save a text on "
        "each line, or put the references into a column."
    )
