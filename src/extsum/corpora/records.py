"""What a reader yields."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from extsum.text.document import Part
from extsum.text.prepare import Text

SPLITS = ("train", "valid", "test")
ABSENT = "named by the corpus's index, but absent"


@dataclass
class RawDocument:
    """A text as its corpus has it: not yet tidied, nor split into sentences."""

    id: str | int  # an int is a row number, which `ingest` prefixes with the split
    paragraphs: list[str]
    references: Sequence[Text]  # `ingest` splits a string into sentences
    split: str | None = None  # None leaves the choice to `ingest`
    group: str | None = None  # documents of one group stay in one split
    presplit: bool = False  # the paragraphs are sentences already
    needs_reference: bool = True  # unless the whole corpus has none
    tokens: list[list[str]] | None = None  # for each sentence, where the corpus gives them
    labels: list[int] | None = None  # the corpus's own, as it writes them
    places: Sequence[list[int]] = ()  # where tidying has put each labelled text's sentences
    picks: list[int] | None = None  # its labels, as numbers of the tidied sentences
    reference_is_extract: bool = False  # it has no summary, and those sentences stand in
    row: int | None = None  # its place among the rows of its split, or of a table without splits
    fields: dict[str, list[str]] = field(default_factory=dict)  # what `filter` can ask about
    parts: Sequence[Part] = ()  # here, each one's start is the number of a paragraph
    source: str = ""  # where it was read, for messages


@dataclass
class Skipped:
    id: str | int
    reason: str
    split: str | None = None


Record = RawDocument | Skipped


def squeeze(texts: Iterable[str]) -> list[str]:
    """Collapse whitespace, and drop the texts that have nothing else."""
    return [" ".join(words) for text in texts if (words := text.split())]


def prose(paragraphs: list[str]) -> str:
    """Join paragraphs whose own line breaks mean nothing, as those in XML do."""
    return "\n\n".join(squeeze(paragraphs))
