"""Reading a corpus's stored sentences as `Document`s."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from extsum.corpora.fold_view import NO_FOLD, Fold
from extsum.io.storage import read_language, read_table
from extsum.text.document import Document, Part

Extra = Literal["references", "tokens", "picks"]


class Block(NamedTuple):
    indices: list[int]  # each document's number in its corpus
    documents: list[Document]


def read_documents(
    shards: Sequence[Path],
    split: str | None = None,
    *,
    extras: Sequence[Extra] = ("references", "tokens"),
    fold: Fold = NO_FOLD,
    facts: Path | None = None,
) -> Iterator[Block]:
    """Yield the documents in the corpus's order, with their sentences, parts and `extras`.

    Tokens take the longest to read. `picks` are the corpus's own labels. With `facts`, the file
    that `ingest` wrote, a document also knows its unit, its fold and why it may be suspect.
    """
    language = read_language(shards[0])
    known = read_table(facts, ["unit", "suspect", "fold"]) if facts else None
    for table in fold.blocks(shards, ["index", "id", "sentences", "parts", *extras], split):
        indices = table["index"].to_pylist()
        found = [{}] * len(table) if known is None else known.take(indices).to_pylist()
        documents = [
            Document(
                row["id"],
                row["sentences"],
                row.get("references", []),
                row.get("tokens"),
                row.get("picks"),
                tuple(Part(**part) for part in row.get("parts") or ()),  # older files have none
                language,
                **its_facts,
            )
            for row, its_facts in zip(table.to_pylist(), found, strict=True)
        ]
        yield Block(indices, documents)
