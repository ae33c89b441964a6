"""A user's own table, with a row for each document."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from extsum.common.errors import InputError
from extsum.corpora.cells import Row
from extsum.corpora.records import (
    SPLIT_NAMES,
    Document,
    LineBreaks,
    paragraphs_of,
    split_in_name,
)
from extsum.corpora.rows import Columns, entry_rows, table_files


def read(
    paths: Sequence[Path],
    split: str | None,
    *,
    columns: Mapping[str, str | None],
    encoding: str,
    line_breaks: LineBreaks,
    fields: Sequence[str] = (),
) -> Iterator[Document]:
    """`fields` names the further columns that a filter needs."""
    names = {role: name for role, name in columns.items() if name}
    if "references" in names:
        del names["summary"]
    if split:
        names.pop("split", None)
    # The columns `id` and `split` are optional, unless the user gave them other names.
    optional = [role for role in ("id", "split") if names.get(role) == role]
    required = [name for role, name in names.items() if role not in optional]
    wanted = Columns([*required, *fields], optional)
    one_file = len(paths) == 1 and paths[0].is_file()
    numbers: Counter[str | None] = Counter()

    for entry in table_files(paths):
        is_only_file = one_file and entry.where == str(paths[0])
        file_split = split or (None if is_only_file else split_in_name(str(entry.path)))
        for row in entry_rows(entry, wanted, encoding):
            part_split = split or SPLIT_NAMES.get(row.part.strip().lower()) or file_split
            row_split = _split(row, names.get("split")) or part_split
            numbers[part_split] += 1
            text = row.text(names["text"])
            yield Document(
                id=_id(row, names.get("id")) or numbers[part_split],
                paragraphs=text if isinstance(text, list) else paragraphs_of(text, line_breaks),
                references=_references(row, names),
                split=row_split,
                group=row.name(names.get("group")),
                presplit=isinstance(text, list) or line_breaks == "sentence",
                fields={name: row.names(name) for name in fields},
                source=row.where,
            )


def _id(row: Row, column: str | None) -> str | None:
    if column in row.cells and row.name(column) is None:
        raise InputError(
            f"{row.where}: {column!r} is empty. To number the rows, set columns.id to null"
        )
    return row.name(column)


def _split(row: Row, column: str | None) -> str | None:
    if column not in row.cells:
        return None
    name = row.name(column) or ""
    if name.lower() not in SPLIT_NAMES:
        raise InputError(
            f"{row.where}: the split {name!r} is none of {', '.join(SPLIT_NAMES)}. To ignore this "
            "column, set columns.split to null"
        )
    return SPLIT_NAMES[name.lower()]


def _references(row: Row, names: Mapping[str, str]) -> list[list[str]]:
    if "references" in names:
        texts = row.references(names["references"])
    else:
        texts = [row.text(names["summary"])]
    return [text if isinstance(text, list) else text.splitlines() for text in texts]
