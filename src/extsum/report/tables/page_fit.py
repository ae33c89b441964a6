"""Making a table fit a two-column paper, by wrapping its text and splitting it into parts.

Widths are in ems of the table's font, and err on the wide side of Computer Modern's.
"""

import math
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from extsum.report.tables.grid import Cell, Grid, group_spans

COLUMN, PAGE, GAP = 21.5, 44.0, 0.8
STUB_WIDTHS = (22.0, 16.0, 12.0, 9.0, 7.0)  # to which the names of rows are wrapped, in turn
ALL_STUBS = 24.0  # in a table that is split into several
MOST_LINES = 36
FILLED = 0.7  # the share of a wrapped line that its text takes
HEADING_LETTERS, LONGEST_WORD = 10, 20
SHORT_ASIDE, NO_BREAK = re.compile(r"\([^()]{1,14}\)"), "\N{NO-BREAK SPACE}"
WIDTHS = {"ijl.,:;!'|": 0.28, " -f": 0.34, "rst()[]": 0.4, "0123456789": 0.5, "mwMW%@": 1.03}
WIDTH_OF = {letter: width for letters, width in WIDTHS.items() for letter in letters}
LOWER, OTHER, BOLDER, MINUS = 0.56, 0.79, 1.17, 0.45  # a minus is that much wider than a hyphen


@dataclass(frozen=True)
class TablePart:
    """Some of a grid's rows and columns, which fit."""

    grid: Grid
    stub_width: float

    def natural_width(self, column: int) -> float:
        return max((_cell_width(row[column]) for row in self.grid.rows), default=0)

    def is_wrapped(self, column: int) -> bool:
        return column < self.grid.stubs and self.natural_width(column) > self.stub_width

    def height(self, row: list[Cell]) -> int:
        """Return its lines."""
        widest = max(map(_cell_width, row[: self.grid.stubs]), default=0) / self.stub_width
        return math.ceil(widest / FILLED) if widest > 1 else 1

    def heading(self, column: int) -> list[str]:
        return _lines(self.grid.header[column][1], self._body_width(column))

    def groups(self) -> Iterator[tuple[list[str], range]]:
        """Yield each group's lines, and its columns."""
        start = 0
        for group, span in group_spans(self.grid.header):
            columns = range(start, start := start + span)
            yield _lines(group, self._span_width(columns)), columns

    @property
    def width(self) -> float:
        beyond = (
            max(max(map(_text_width, lines), default=0) - self._span_width(columns), 0)
            for lines, columns in self.groups()
        )
        return self._span_width(range(len(self.grid.header))) + sum(beyond)

    def _body_width(self, column: int) -> float:
        return self.stub_width if self.is_wrapped(column) else self.natural_width(column)

    def _span_width(self, columns: range) -> float:
        widths = (max([self._body_width(n), *map(_text_width, self.heading(n))]) for n in columns)
        return sum(widths) + GAP * (len(columns) - 1)


def fitted(grid: Grid) -> list[TablePart]:
    """Split by columns where no wrapping is enough, and by rows where a page is too short."""
    whole = (TablePart(grid, width) for width in STUB_WIDTHS)
    first = next((part for part in whole if part.width <= PAGE), None)
    parts = [first] if first else _by_columns(grid)
    return [piece for part in parts for piece in _by_rows(part)]


def _by_columns(grid: Grid) -> Iterator[TablePart]:
    """A group's columns stay together, if they fit a page."""

    def part(columns: list[int]) -> TablePart:
        kept = [*range(grid.stubs), *columns]
        rows = [[row[n] for n in kept] for row in grid.rows]
        header = [grid.header[n] for n in kept]
        return TablePart(replace(grid, header=header, rows=rows), min(16, ALL_STUBS / grid.stubs))

    taken: list[int] = []
    for column in range(grid.stubs, len(grid.header)):
        group = grid.header[column][0]
        opens = bool(group) and grid.header[column - 1][0] != group
        more = [n for n in range(column, len(grid.header)) if grid.header[n][0] == group]
        if taken and part(taken + (more if opens else [column])).width > PAGE:
            yield part(taken)
            taken = []
        taken.append(column)
    yield part(taken)


def _by_rows(part: TablePart) -> list[TablePart]:
    """The pieces are about equally tall, so that the last is no stray row."""
    heights = [part.height(row) for row in part.grid.rows]
    share = sum(heights) / max(math.ceil(sum(heights) / MOST_LINES), 1)
    pieces: list[list[list[Cell]]] = [[]]
    for row, above in zip(part.grid.rows, accumulate(heights, initial=0), strict=False):
        if above >= share * len(pieces):
            pieces.append([])
        pieces[-1].append(row)
    return [replace(part, grid=replace(part.grid, rows=rows)) for rows in pieces]


def _lines(text: str, width: float) -> list[str]:
    """A few words in brackets stay on one line."""
    text = SHORT_ASIDE.sub(lambda found: found[0].replace(" ", NO_BREAK), text)
    longest = min(max(map(len, text.split(" "))), LONGEST_WORD)
    lines = textwrap.wrap(text, max(int(width / 0.5), HEADING_LETTERS, longest))
    return [line.replace(NO_BREAK, " ") for line in lines]


def _text_width(text: str) -> float:
    letters = sum(WIDTH_OF.get(letter, LOWER if letter.islower() else OTHER) for letter in text)
    return letters + MINUS * sum(word.startswith(("-", "(-")) for word in text.split())


def _cell_width(cell: Cell) -> float:
    aside = _text_width(f" ({cell.aside})") if cell.aside else 0
    return _text_width(cell.text) * (BOLDER if cell.bold else 1) + 0.45 * cell.dagger + aside
