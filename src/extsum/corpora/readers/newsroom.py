"""Newsroom (Grusky et al. 2018), from its released JSON Lines files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from extsum.corpora.readers import table
from extsum.corpora.records import Record
from extsum.io.split_names import split_in_name


def read(
    paths: Sequence[Path],
    split: str | None,
    *,
    read_as: str | None = None,
    fields: Sequence[str] = (),
) -> Iterator[Record]:
    # Even a single file is one of the official splits.
    if not split and len(paths) == 1 and paths[0].is_file():
        split = split_in_name(paths[0].name)
    columns = {"text": "text", "summary": "summary"}
    return table.read(
        paths,
        split,
        columns=columns,
        encoding="utf-8",
        line_breaks="paragraph",
        read_as=read_as,
        fields=fields,
    )
