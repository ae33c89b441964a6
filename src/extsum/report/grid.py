"""A table as it is shown, and its Markdown and LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from tabulate import tabulate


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
    notes: list[str] = field(default_factory=list)


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*|<>\[\]&]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(text.split()))


def _markdown_cell(cell: Cell) -> str:
    text = f"**{_markdown_text(cell.text)}**" if cell.bold else _markdown_text(cell.text)
    return text + "†" * cell.dagger + (f" ({cell.aside})" if cell.aside else "")


def _markdown_table(grid: Grid) -> str:
    if any(len(row) != len(grid.header) for row in grid.rows):  # tabulate would shift the header
        raise ValueError(f"a row of {grid.title!r} does not have one cell for each column")
    return tabulate(
        [[_markdown_cell(cell) for cell in row] for row in grid.rows],
        headers=[_markdown_text(" ".join(names)) for names in grid.header],
        tablefmt="pipe",
        colalign=["left" if i < grid.stubs else "right" for i in range(len(grid.header))],
        disable_numparse=True,  # or 30.0 would become 30
    )


def markdown(grids: Sequence[Grid]) -> str:
    """Return the tables with padded columns, so that they read well in a terminal too."""
    parts = []
    for number, grid in enumerate(grids):
        parts.append(f"{'##' if number else '#'} {_markdown_text(grid.title)}")
        parts.append(_markdown_table(grid))
        if grid.notes:
            parts.append("\n".join(f"- {_markdown_text(note)}" for note in grid.notes))
    return "\n\n".join(parts) + "\n"


_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"${character}$" for character in "|<>"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "[": "{[}",  # after a line break, LaTeX would read a bare [ as the start of a length
        "†": r"$\dagger$",
    }
)


def _latex_cell(cell: Cell) -> str:
    text = cell.text.translate(_LATEX)
    text = rf"\textbf{{{text}}}" if cell.bold else text
    return text + r"$^\dagger$" * cell.dagger + (f" ({cell.aside})" if cell.aside else "")


def latex(grids: Sequence[Grid]) -> str:
    lines = [r"% Needs \usepackage{booktabs}."]
    for grid in grids:
        groups = [
            rf"\multicolumn{{{len(list(columns))}}}{{c}}{{{group.translate(_LATEX)}}}"
            for group, columns in groupby(group for group, _ in grid.header)
        ]
        head = [groups] if any(group for group, _ in grid.header) else []
        head.append([name.translate(_LATEX) for _, name in grid.header])
        lines += [
            r"\begin{table*}",
            r"\centering",
            rf"\begin{{tabular}}{{{'l' * grid.stubs}{'r' * (len(grid.header) - grid.stubs)}}}",
            r"\toprule",
            *(" & ".join(row) + r" \\" for row in head),
            r"\midrule",
            *(" & ".join(map(_latex_cell, row)) + r" \\" for row in grid.rows),
            r"\bottomrule",
            r"\end{tabular}",
            rf"\caption{{{' '.join([f'{grid.title}.', *grid.notes]).translate(_LATEX)}}}",
            r"\end{table*}",
        ]
    return "\n".join(lines) + "\n"
