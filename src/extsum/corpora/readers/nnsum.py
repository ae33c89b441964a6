"""A corpus as Kedzie et al. preprocessed it. Its sentences and tokens are kept, not its labels."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from extsum.corpora.files import Entry, walk
from extsum.corpora.records import RawDocument, Record, Skipped
from extsum.errors import InputError

_INPUT = re.compile(r"(?:^|/)inputs/(train|valid|test)/[^/]+\.json$")
_REFERENCE = re.compile(r"(?:^|/)human-abstracts/(train|valid|test)/[^/]+$")


def read(paths: Sequence[Path], split: str | None) -> Iterator[Record]:
    references: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for entry in walk(paths, lambda path: _REFERENCE.search(str(path))):
        name = entry.path.stem
        references[name.rpartition(".")[0] or name][entry.path.name] = entry.text().splitlines()

    first_corpus = None
    for entry in walk(paths, lambda path: _INPUT.search(str(path))):
        corpus = entry.path.parents[2]
        if corpus != (first_corpus := first_corpus or corpus):
            raise InputError(
                f"{entry.where}: `path` holds both {first_corpus} and {corpus}; choose one"
            )
        document = _document(entry)
        document.split = split or entry.path.parent.name
        lines_by_file = references.pop(str(document.id), {})
        document.references = [lines for _, lines in sorted(lines_by_file.items())]
        yield document
    for name in sorted(references):
        yield Skipped(name, "summary without a document", split)


def _document(entry: Entry) -> RawDocument:
    text = entry.text()
    try:
        content = json.loads(text)
        sentences = [sentence for sentence in content["inputs"] if sentence["text"].strip()]
        return RawDocument(
            id=str(content["id"]),
            paragraphs=[sentence["text"] for sentence in sentences],
            references=[],
            presplit=True,
            tokens=[_tokens(sentence["tokens"], sentence["text"]) for sentence in sentences],
            source=entry.where,
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{entry.where} is cut off, or is not JSON with an `id` and `inputs` that each have "
            f"`text` and `tokens` ({error})"
        ) from None


def _tokens(tokens: list[str], text: str) -> list[str]:
    """Drop the tokens that spaCy made of stray whitespace when the corpus was preprocessed."""
    return [word for token in tokens for word in token.split()] or text.split()
