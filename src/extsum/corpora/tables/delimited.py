"""Rows of CSV and TSV files."""

import csv
from collections.abc import Iterator
from itertools import chain, islice

from extsum.corpora.files import Entry
from extsum.corpora.tables.cells import Row
from extsum.corpora.tables.columns import HEADER_SEARCH_ROWS, Columns, grid_rows
from extsum.errors import InputError
from extsum.text.limits import MAX_RECORD_BYTES

DELIMITERS = ",\t;|"
UNQUOTED = "\t|"  # prose has none of these


def delimited_rows(entry: Entry, columns: Columns, encoding: str) -> Iterator[Row]:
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
    # The header is the first line with the most wanted names. If no line has any, it is the first
    # line with several cells.
    header, skip, delimiter = max(
        guesses,
        key=lambda guess: (columns.count_in(guess[0]), len(guess[0]) > 1),
    )
    grid = _records(chain(top[skip + 1 :], lines), skip + 2, delimiter, len(header), entry.where)
    yield from grid_rows(entry.where, header, grid, columns)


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
