"""A command's rows, read in batches, and the one row of results that each becomes."""

import json
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pyarrow as pa

from extsum.common.csv_files import write_csv
from extsum.common.errors import InputError
from extsum.common.files import atomic
from extsum.common.progress import Progress
from extsum.common.storage import Output, write_table
from extsum.corpora.cells import Row
from extsum.corpora.rows import Columns, read_rows
from extsum.metrics.inputs import BATCH

Id = str | int | float | None
Write = Callable[[list[Id], pa.Table], None]

ENDINGS = (".jsonl", ".parquet", ".csv")


def check_paths(file: Path, out: Path | None) -> None:
    if out and out.suffix.lower() not in ENDINGS:
        raise InputError(f"--out {out} must end in one of {', '.join(ENDINGS)}")
    if out and out.is_dir():
        raise InputError(f"--out {out} is a folder")
    if not file.exists():
        raise InputError(f"{file} does not exist")
    if out and out.exists() and out.samefile(file):
        raise InputError(f"--out {out} is the input file, and would replace it")
    if out and out.resolve().is_relative_to(file.resolve()):
        raise InputError(f"--out {out} is inside {file}, and would be read as input")


def read_batches(
    file: Path, text: str, encoding: str
) -> Generator[tuple[list[Id], list[Row]], None, None]:
    """Yield rows that have the columns `text` and `references`, with their ids."""
    rows = read_rows(file, Columns([text, "references"], ["id"]), encoding)
    progress = Progress("rows")
    has_ids, seen = False, set[str]()
    while batch := list(islice(rows, BATCH)):
        has_ids = has_ids or any("id" in row.cells for row in batch)
        numbers = range(progress.done + 1, progress.done + len(batch) + 1)
        ids = [_id(row) for row in batch] if has_ids else list[Id](numbers)
        for name, row in zip(ids, batch, strict=True):
            if (spelled := str(name)) in seen and name is not None:
                raise InputError(
                    f"{row.where}: the id {name!r} occurs twice, so that document would count "
                    "twice. Remove one row, or give each system a file of its own."
                )
            seen.add(spelled)
        yield ids, batch
        progress.advance(len(batch))


def _id(row: Row) -> Id:
    """Return the id as it was given, so that results can be joined to the input."""
    if type(value := row.cells.get("id")) is int:
        return value
    name = row.name("id")
    return value if name is not None and type(value) in (str, int, float) else name


@contextmanager
def result_writer(out: Path | None, signature: str) -> Iterator[Write]:
    """Yield a function that takes a batch's ids and results. `out` appears only at the end."""
    if out is None:
        yield lambda ids, results: None
        return
    ending = out.suffix.lower()
    with atomic(out) as scratch:
        # Open the file now in every format, so that an unwritable folder fails before the work.
        with scratch.open("w", encoding="utf-8") as file:
            if ending == ".jsonl":
                yield lambda ids, results: file.writelines(_json_lines(ids, results))
                return
        # The id column's type is known only after the last id, so these formats are written at the
        # end. The results are small enough to keep in memory.
        every_id: list[Id] = []
        blocks = []

        def keep(ids: list[Id], results: pa.Table) -> None:
            every_id.extend(ids)
            blocks.append(results)

        yield keep
        table = pa.concat_tables(blocks, promote_options="default").add_column(
            0, "id", _id_column(every_id)
        )
        if ending == ".csv":
            write_csv(scratch, table)
        else:
            write_table(Output(scratch, {"signature": signature}), table.schema, table)


def _json_lines(ids: list[Id], results: pa.Table) -> Iterator[str]:
    for name, row in zip(ids, results.to_pylist(), strict=True):
        yield json.dumps({"id": name, **row}, ensure_ascii=False) + "\n"


def _id_column(ids: list[Id]) -> pa.Array:
    try:
        return pa.array(ids)
    except (pa.ArrowException, OverflowError):  # text beside numbers, or numbers over 64 bits
        return pa.array([None if name is None else str(name) for name in ids])
