"""A table as it is shown, before it becomes Markdown, LaTeX or HTML."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

# Each mark has one meaning, in every table.
BOLD = "Bold: not shown to be worse than any rival. Oracles are not rivals."
DAGGER = "†: it differs from its control."
BRACKETS = "In brackets: its score minus its control's."

Heading = str | tuple[str, str]  # a column's name, alone or after its group


@dataclass(frozen=True)
class Cell:
    text: str = ""
    bold: bool = False
    dagger: bool = False
    aside: str = ""  # shown in brackets after the text


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[tuple[str, str]]  # each column's group, such as a corpus, and its own name
    rows: list[list[Cell]]
    stubs: int = 1  # the columns on the left that name a row
    notes: list[str] = field(default_factory=list)  # sentences that a paper's caption has too
    remarks: list[str] = field(default_factory=list)  # those that it leaves out
    signatures: list[str] = field(default_factory=list)  # of its metrics
    leading: list[int] = field(default_factory=list)  # the columns of the metric that findings use
    is_detail: bool = False  # the report folds it away

    @staticmethod
    def of(
        title: str,
        header: Iterable[Heading],
        rows: Iterable[Sequence[str | Cell]],
        stubs: int = 1,
        notes: Iterable[str] = (),
    ) -> "Grid":
        """A string stands for a cell without marks."""
        columns = [("", name) if isinstance(name, str) else name for name in header]
        cells = [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        return Grid(title, columns, cells, stubs, list(notes))


def with_leading_first(grid: Grid) -> Grid:
    """Put each leading column first in its group, so that a narrow screen shows it.

    Three columns of names would fill such a screen, so then only the first stays before it.
    """
    if not grid.leading:
        return grid
    groups, stubs = [group for group, _ in grid.header], grid.stubs if grid.stubs < 3 else 1
    order = sorted(
        range(len(groups)),
        key=lambda n: (n >= stubs, groups.index(groups[n]), n not in grid.leading),
    )
    rows = [[row[n] for n in order] for row in grid.rows]
    return replace(grid, header=[grid.header[n] for n in order], rows=rows, stubs=stubs, leading=[])


def group_spans(header: list[tuple[str, str]]) -> list[tuple[str, int]]:
    """Return each group with its number of columns, or nothing if no column has a group."""
    spans = [(group, len(list(same))) for group, same in groupby(group for group, _ in header)]
    return spans if any(group for group, _ in spans) else []
