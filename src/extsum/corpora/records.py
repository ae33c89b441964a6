"""What a reader yields."""

import re
from dataclasses import dataclass, field
from typing import Literal

SPLITS = ("train", "valid", "test")
SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["valid", "validation", "val", "dev", "development"], "valid"),
    **dict.fromkeys(["test", "testing"], "test"),
}

LineBreaks = Literal["paragraph", "sentence", "space"]


@dataclass
class Document:
    id: str | int  # an int is a row number, which `ingest` prefixes with the split
    paragraphs: list[str]
    references: list[list[str]]  # each a list of sentences
    split: str | None = None  # None leaves the choice to `ingest`
    group: str | None = None  # documents of one group stay in one split
    presplit: bool = False  # the paragraphs are sentences already
    split_references: bool = False  # the references hold paragraphs, not sentences
    tokens: list[list[str]] | None = None  # for each sentence, where the corpus gives them
    fields: dict[str, list[str]] = field(default_factory=dict)  # what `filter` can ask about
    source: str = ""  # where it was read, for messages


@dataclass
class Skipped:
    id: str | int
    reason: str
    split: str | None = None


Record = Document | Skipped


def squeeze(texts: list[str]) -> list[str]:
    """Collapse whitespace, and drop the texts that have nothing else."""
    return [" ".join(words) for text in texts if (words := text.split())]


def paragraphs_of(text: str, line_breaks: LineBreaks) -> list[str]:
    """Cut text at the line breaks that end a paragraph or a sentence."""
    paragraphs: list[str] = []
    previous = ""
    for line in map(str.strip, text.splitlines()):
        if line and previous and _continues(previous, line, line_breaks):
            paragraphs[-1] += f" {line}"
        elif line:
            paragraphs.append(line)
        previous = line
    return paragraphs


def _continues(previous: str, line: str, line_breaks: LineBreaks) -> bool:
    if line_breaks == "paragraph":
        return line[0].islower() and not previous.rstrip(" \"')]’”").endswith(tuple(".!?:…"))
    return line_breaks == "space"


def split_in_name(name: str) -> str | None:
    """Return the split that a path such as `data/validation-00001.parquet` names, if any."""
    for part in reversed(name.lower().split("/")):
        found = {SPLIT_NAMES[word] for word in re.findall("[a-z]+", part) if word in SPLIT_NAMES}
        if len(found) == 1:
            return found.pop()
    return None
