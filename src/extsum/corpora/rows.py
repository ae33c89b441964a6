"""Rows from users' tables, as spreadsheets and scripts really save them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from extsum.common.errors import InputError
from extsum.corpora.cells import Row
from extsum.corpora.files import MAX_RECORD_BYTES, Entry, reading, suffix_of, walk
from extsum.corpora.objects import Objects, json_lines, json_parts
from extsum.corpora.records import SPLIT_NAMES
from extsum.corpora.workbooks import CELL_LIMIT, Grid, sheets

HEADER_SEARCH_ROWS = 30
DELIMITERS = ",\t;|"
UNQUOTED = "\t|"  # prose has none of these
# Hugging Face and Kaggle put these metadata files beside a corpus.
NOT_TABLES = re.compile(r"dataset[_-](infos?|dict|metadata)\.json|state\.json")


@dataclass(frozen=True)
class Columns:
    """The columns that a caller wants. Letter case and stray spaces do not count."""

    required: Sequence[str]
    optional: Sequence[str] = ()

    def all_in(self, header: Iterable[Any]) -> bool:
        return set(map(_normalised, self.required)) <= set(map(_normalised, header))

    def find(self, header: Sequence[Any], where: str) -> dict[str, int]:
        """Return the position of each wanted column that the header has."""
        positions = {}
        for name in (*self.required, *self.optional):
            found = [i for i, title in enumerate(header) if title == name]
            found = found or [
                i for i, title in enumerate(header) if _normalised(title) == _normalised(name)
            ]
            if len(found) > 1:
                raise InputError(f"{where} has {len(found)} columns named {name!r}")
            if found:
                positions[name] = found[0]
            elif name in self.required:
                shown = [repr(str(title)[:40]) for title in header[:20] if title not in ("", None)]
                has = ", ".join(shown)
                raise InputError(f"{where} has no column {name!r}. Its columns are: {has}")
        return positions


def _normalised(name: Any) -> str:
    return " ".join(str(name).replace("\ufeff", "").split()).casefold()


def _grid_rows(
    where: str, header: Sequence[Any], grid: Iterable[tuple[str, Sequence[Any]]], columns: Columns
) -> Iterator[Row]:
    positions = columns.find(header, where)
    needed = max(positions.values(), default=-1) + 1
    for place, cells in grid:
        if all(cell is None or not str(cell).strip() for cell in cells):
            continue
        if len(cells) < needed or any(str(cell or "").strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{where}, {place} has {len(cells)} cell(s) where the header has {len(header)}. "
                "The file is cut off, or a cell with a separator or a line break lacks its quotes."
            )
        wanted_cells = {name: cells[position] for name, position in positions.items()}
        # Files that were joined end to end repeat their header.
        if not wanted_cells or not all(
            _normalised(str(cell)[:200]) == _normalised(name) for name, cell in wanted_cells.items()
        ):
            yield Row(where, place, wanted_cells, flat=True)


def _delimited(entry: Entry, columns: Columns, encoding: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_RECORD_BYTES)
    lines = entry.lines(encoding)
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    guesses = [
        (next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []), i, delimiter)
        for i, line in enumerate(top)
        for delimiter in DELIMITERS
    ]
    if not guesses:
        return
    wanted = set(map(_normalised, columns.required))
    # The header is the first line with the most wanted names. If no line has any, it is the first
    # line with several cells.
    header, skip, delimiter = max(
        guesses,
        key=lambda guess: (len(wanted & set(map(_normalised, guess[0]))), len(guess[0]) > 1),
    )
    grid = _records(chain(top[skip + 1 :], lines), skip + 2, delimiter, len(header), entry.where)
    yield from _grid_rows(entry.where, header, grid, columns)


def _records(
    lines: Iterator[str], number: int, delimiter: str, width: int, where: str
) -> Iterator[tuple[str, list[str]]]:
    """Yield the cells of each record. `number` is that of the first line."""
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(take(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number, failure = number + len(taken), None
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells, failure = [], error
        # Scripts write tabs without quoting, so there a quote may be text. Then each line is whole.
        if delimiter in UNQUOTED and (failure or len(taken) > 1 or len(cells) != width):
            plain = [line.rstrip("\r\n").split(delimiter) for line in taken]
            if width > 1 and all(len(row) == width or row == [""] for row in plain):
                yield from ((f"line {i}", row) for i, row in enumerate(plain, number))
                continue
        if failure:
            raise InputError(
                f"{where}, line {number}: {failure}. The file is cut off, or a quote inside a "
                "cell is not doubled."
            )
        yield f"line {number}", cells


def _object_rows(where: str, objects: Objects, columns: Columns) -> Iterator[Row]:
    def checked() -> Iterator[tuple[str, dict[str, Any]]]:
        for place, item in objects:
            if not isinstance(item, dict):
                raise InputError(f"{where}, {place}: expected a JSON object with named fields")
            if item:
                yield place, item

    items = checked()
    top = list(islice(items, HEADER_SEARCH_ROWS))
    header = list(dict.fromkeys(name for _, item in top for name in item))
    if top and not columns.all_in(header):
        columns.find(header, where)
    # An object may leave out a field that others have, or spell it in its own way.
    lenient = Columns((), (*columns.required, *columns.optional))
    keys: list[str] = []
    for place, item in chain(top, items):
        if (item_keys := list(item)) != keys:
            keys, positions = item_keys, lenient.find(item_keys, f"{where}, {place}")
        yield Row(where, place, {name: item[keys[i]] for name, i in positions.items()})


def _json_lines(entry: Entry, columns: Columns, encoding: str) -> Iterator[Row]:
    return _object_rows(entry.where, json_lines(entry.lines(encoding), entry.where), columns)


def _json(entry: Entry, columns: Columns, encoding: str) -> Iterator[Row]:
    parts = json_parts(entry, encoding, columns.all_in)
    tables = ((name, _object_rows(entry.where, objects, columns)) for name, objects in parts)
    return _joined(entry.where, tables)


def _joined(where: str, parts: Iterable[tuple[str, Iterator[Row]]]) -> Iterator[Row]:
    """Chain a file's tables. Several must be named as splits, or one may be a draft or a copy."""
    names = []
    for name, rows in parts:
        names.append(name)
        if len(names) > 1 and not all(part.strip().lower() in SPLIT_NAMES for part in names):
            raise InputError(
                f"{where} holds several tables ({', '.join(map(repr, names))}). Keep one, or "
                "name them train, valid and test."
            )
        yield from (replace(row, part=name) for row in rows)


def _workbook(entry: Entry, columns: Columns, encoding: str) -> Iterator[Row]:
    def tables() -> Iterator[tuple[str, Iterator[Row]]]:
        found = False
        closest: list[Any] = []
        for name, grid in sheets(entry):
            for _, header in islice(grid, HEADER_SEARCH_ROWS):
                if columns.all_in(header):
                    found = True
                    yield name, _sheet_rows(entry.where, name, header, grid, columns)
                    break
                closest = max(closest, header, key=lambda row: sum(map(bool, row)))
        if closest and not found:
            columns.find(closest, entry.where)

    return _joined(entry.where, tables())


def _sheet_rows(
    where: str, sheet: str, header: list[Any], grid: Grid, columns: Columns
) -> Iterator[Row]:
    # A sheet stores no empty cells at a row's end, and may have remarks beside the table.
    width = len(header)
    cut = ((f"{sheet} row {number}", (cells + [None] * width)[:width]) for number, cells in grid)
    for row in _grid_rows(where, header, cut, columns):
        for name, cell in row.cells.items():
            if isinstance(cell, str) and len(cell) == CELL_LIMIT:
                raise InputError(
                    f"{row.where}: {name!r} is cut off at Excel's limit of {CELL_LIMIT:,} "
                    "characters. Keep long texts in CSV, JSON Lines or Parquet."
                )
        yield row


def _parquet(entry: Entry, columns: Columns, encoding: str) -> Iterator[Row]:
    with entry.seekable() as stream:
        try:
            file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            header = file.schema_arrow.names
            names = {name: header[i] for name, i in columns.find(header, entry.where).items()}
            batches = file.iter_batches(256, columns=sorted({*names.values()}), use_threads=False)
            for number, item in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
                cells = {name: item[title] for name, title in names.items()}
                yield Row(entry.where, f"row {number}", cells)
        except pa.ArrowException as error:
            raise InputError(f"{entry.where} is not Parquet, or is cut off: {error}") from None


FORMATS: dict[str, Callable[[Entry, Columns, str], Iterator[Row]]] = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".json": _json,
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".parquet": _parquet,
    ".xlsx": _workbook,
    ".xlsm": _workbook,
    ".xls": _workbook,  # not readable, but the error says how to convert it
}


def entry_rows(entry: Entry, columns: Columns, encoding: str = "utf-8") -> Iterator[Row]:
    row = None
    with reading(entry.where):
        for row in FORMATS[entry.suffix](entry, columns, encoding):
            yield row
    if row is None:
        raise InputError(f"{entry.where} has no rows")


def _is_table(path: PurePosixPath) -> bool:
    return suffix_of(path) in FORMATS and not NOT_TABLES.fullmatch(path.name)


def table_files(paths: Sequence[Path]) -> Iterator[Entry]:
    for path in paths:
        entry = None
        for entry in walk([path], _is_table):
            yield entry
        if entry is None:
            raise InputError(
                f"{path} is not a table and holds none. Tables end in {', '.join(FORMATS)}"
            )


def read_rows(path: Path, columns: Columns, encoding: str = "utf-8") -> Iterator[Row]:
    if not path.exists():
        raise InputError(f"{path} does not exist")
    for entry in table_files([path]):
        yield from entry_rows(entry, columns, encoding)


def has_columns(path: Path, names: Sequence[str], encoding: str) -> bool:
    try:
        return bool(next(read_rows(path, Columns(names), encoding)))
    except InputError:
        return False
