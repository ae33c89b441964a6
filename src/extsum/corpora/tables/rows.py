"""Rows from users' tables, as spreadsheets and scripts really save them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from extsum.corpora.files import ARCHIVES, Entry, reading, suffix_of, walk
from extsum.corpora.tables.aligned import PARTNERS, aligned_rows, partners_of, with_partner
from extsum.corpora.tables.cells import Row
from extsum.corpora.tables.columnar import arrow_rows, parquet_rows
from extsum.corpora.tables.columns import HEADER_SEARCH_ROWS, Columns, WrongColumns, grid_rows
from extsum.corpora.tables.decoded import decoded_rows
from extsum.corpora.tables.delimited import delimited_rows
from extsum.corpora.tables.objects import Objects, json_lists
from extsum.corpora.tables.workbooks import CELL_LIMIT, Grid, sheets
from extsum.errors import InputError
from extsum.io.split_names import SPLIT_NAMES, split_in_name
from extsum.text.subtitles import SUBTITLES, checked_subtitles

# Hugging Face and Kaggle put these beside a corpus. A cache repeats its rows.
NOT_TABLES = re.compile(r"dataset[_-](infos?|dict|metadata)\.json|state\.json|cache-\w+\.arrow")


class ReadOptions(NamedTuple):
    """What a file's name does not say about it."""

    encoding: str = "utf-8"
    read_as: str | None = None  # the ending that it lacks, such as `jsonl` or `jsonl.gz`


DEFAULT_OPTIONS = ReadOptions()


def _object_rows(where: str, objects: Objects, columns: Columns) -> Iterator[Row]:
    def checked() -> Iterator[tuple[str, dict[str, object]]]:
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
    lenient = replace(columns, required=(), optional=(*columns.required, *columns.optional))
    keys: list[str] = []
    for place, item in chain(top, items):
        if (item_keys := list(item)) != keys:
            keys, positions = item_keys, lenient.find(item_keys, f"{where}, {place}")
        yield Row(where, place, {name: item[keys[i]] for name, i in positions.items()})


def _json(entry: Entry, columns: Columns, encoding: str) -> Iterator[Row]:
    lists = json_lists(entry, encoding, columns.all_in)
    tables = ((name, _object_rows(entry.where, objects, columns)) for name, objects in lists)
    return _joined(entry.where, tables)


def _joined(where: str, named: Iterable[tuple[str, Iterator[Row]]]) -> Iterator[Row]:
    """Chain a file's tables. Several must be named as splits, or one may be a draft or a copy."""
    names = []
    for name, rows in named:
        names.append(name)
        if len(names) > 1 and not all(seen.strip().lower() in SPLIT_NAMES for seen in names):
            raise InputError(
                f"{where} holds several tables ({', '.join(map(repr, names))}). Keep one, or "
                "name them train, valid and test."
            )
        yield from (replace(row, table=name) for row in rows) if name else rows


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
    for row in grid_rows(where, header, cut, columns):
        for name, cell in row.cells.items():
            if isinstance(cell, str) and len(cell) == CELL_LIMIT:
                raise InputError(
                    f"{row.where}: {name!r} is cut off at Excel's limit of {CELL_LIMIT:,} "
                    "characters. Keep long texts in CSV, JSON Lines or Parquet."
                )
        yield row


def _subtitles(entry: Entry, columns: Columns, encoding: str) -> Iterator[Row]:
    text = checked_subtitles(entry.text(encoding), entry.where)
    record = {"id": str(entry.path.with_suffix("")), "text": text}
    return _object_rows(entry.where, iter([("its subtitles", record)]), columns)


FORMATS: dict[str, Callable[[Entry, Columns, str], Iterator[Row]]] = {
    ".csv": delimited_rows,
    ".tsv": delimited_rows,
    ".json": _json,
    ".jsonl": _json,
    ".ndjson": _json,
    ".parquet": parquet_rows,
    ".arrow": arrow_rows,
    ".feather": arrow_rows,
    ".xlsx": _workbook,
    ".xlsm": _workbook,
    ".xls": _workbook,  # not readable, but the error says how to convert it
    ".vtt": _subtitles,
    ".srt": _subtitles,
}


def entry_rows(entry: Entry, columns: Columns, encoding: str = "utf-8") -> Iterator[Row]:
    row = None
    with reading(entry.where):
        for row in FORMATS[entry.suffix](entry, columns, encoding):
            yield row
    if row is None:
        raise InputError(f"{entry.where} has no rows")


def tables(
    paths: Sequence[Path], columns: Columns, options: ReadOptions
) -> Iterator[tuple[Entry, Iterator[Row]]]:
    """Yield each file with its rows, which must be read before the next file is asked for."""
    partners = partners_of(paths)
    for path in paths:
        entry = None
        for entry in _table_files(path, options.read_as):
            if entry.suffix in PARTNERS:
                yield entry, aligned_rows(entry, path, paths, columns, options.encoding)
            else:
                yield entry, entry_rows(entry, columns, options.encoding)
        if entry is None and path not in partners:
            raise InputError(
                f"{path} is not a table and holds none. Tables end in {', '.join(FORMATS)}. For "
                "one with another name, set `read_as` or give --read-as: jsonl for JSON Lines, "
                "jsonl.gz if that is compressed, or tsv for a spreadsheet saved as text. "
                "Texts that pair line by line need the endings .source and .target, or in a "
                "command --reference-files."
            )


def _table_files(root: Path, read_as: str | None) -> Iterator[Entry]:
    def is_wanted(path: PurePosixPath) -> bool:
        if NOT_TABLES.fullmatch(path.name) or suffix_of(path) in PARTNERS.values():
            return False
        if suffix_of(path) in FORMATS or suffix_of(path) in PARTNERS:
            return True
        # A folder holds notes and word lists too, so there a file must be named for its split.
        is_given = root.is_file() and root.name.startswith(str(path))
        return bool(read_as and (is_given or split_in_name(path.name)))

    # Subtitles that lie beside a table are what it was made from.
    entries = walk([root], lambda path: is_wanted(path) and suffix_of(path) not in SUBTITLES)
    first = next(entries, None)
    for entry in chain([first], entries) if first else walk([root], is_wanted):
        is_known = entry.suffix in FORMATS or entry.suffix in PARTNERS
        yield entry if is_known else entry.with_ending(f".{read_as}")


def read_rows(
    path: Path, columns: Columns, options: ReadOptions = DEFAULT_OPTIONS
) -> Iterator[Row]:
    """Read what a command was given, which may stand for the files beside it too."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if (decoded := decoded_rows(path, columns, options.encoding)) is not None:
        yield from decoded
        return
    for _, rows in tables(with_partner(path), columns, options):
        yield from rows


def is_table(path: Path, options: ReadOptions) -> bool:
    """Tell a table, or an archive that may hold one, from a plain text file."""
    endings = {suffix.strip().lower() for suffix in path.suffixes[-2:]}
    return bool(options.read_as or endings & {*FORMATS, *ARCHIVES})


def has_columns(path: Path, columns: Columns, options: ReadOptions) -> bool:
    return _first_error(path, columns, options) is None


def lacks_columns(path: Path, columns: Columns, options: ReadOptions) -> bool:
    """A table that fails for another reason, such as having no rows, neither has nor lacks them."""
    return isinstance(_first_error(path, columns, options), WrongColumns)


def _first_error(path: Path, columns: Columns, options: ReadOptions) -> InputError | None:
    try:
        next(read_rows(path, columns, options))
    except InputError as error:
        return error
    return None
