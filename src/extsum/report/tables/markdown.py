"""Tables as Markdown, with padded columns so that they read well in a terminal too."""

import re
from collections.abc import Sequence

from tabulate import tabulate

from extsum.report.tables.grid import Cell, Grid

# Only what would be read as markup where it stands. Entities serve every dialect of Markdown.
MARKUP = re.compile(r"[\\`*|~$]|<(?=[A-Za-z/!?])|&(?=#?\w+;)|\](?=[(\[:])|(?<![^\W_])_|_(?![^\W_])")


def markdown_text(text: str) -> str:
    return MARKUP.sub(lambda found: f"&#{ord(found[0])};", " ".join(text.split()))


def markdown(grids: Sequence[Grid]) -> str:
    parts = []
    for number, grid in enumerate(grids):
        parts += [f"{'##' if number else '#'} {markdown_text(grid.title)}", _table(grid)]
        notes = [markdown_text(note) for note in (*grid.remarks, *grid.notes)]
        notes += [f"Signature: `{text.replace('`', '')}`" for text in grid.signatures]
        parts += ["\n".join(f"- {note}" for note in notes)] if notes else []
    return "\n\n".join(parts) + "\n"


def _cell(cell: Cell) -> str:
    text = f"**{markdown_text(cell.text)}**" if cell.bold else markdown_text(cell.text)
    return text + "†" * cell.dagger + (f" ({cell.aside})" if cell.aside else "")


def _table(grid: Grid) -> str:
    if any(len(row) != len(grid.header) for row in grid.rows):  # tabulate would shift the header
        raise ValueError(f"a row of {grid.title!r} does not have one cell for each column")
    return tabulate(
        [[_cell(cell) for cell in row] for row in grid.rows],
        headers=[markdown_text(" ".join(names)) for names in grid.header],
        tablefmt="pipe",
        colalign=["left" if i < grid.stubs else "right" for i in range(len(grid.header))],
        disable_numparse=True,  # or 30.0 would become 30
    )
