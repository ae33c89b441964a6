"""Tables as LaTeX that a two-column paper can take as it is."""

import re
from collections.abc import Iterator, Sequence

from extsum.report.tables.grid import Cell, Grid
from extsum.report.tables.page_fit import COLUMN, GAP, TablePart, fitted

ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"${character}$" for character in "|<>"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "[": "{[}",  # after a line break, LaTeX would read a bare [ as the start of a length
        "*": "{*}",
        '"': "''",
        "†": r"$\dagger$",
        "±": r"$\pm$",
    }
)
MINUS = re.compile(r"(?<![^\s(])-(?=\d)")
# A line may break after these, and within a long run of anything else.
PIECE = re.compile(r"[^+@_/|.\s-]{0,10}[+@_/|.-]?")
LONG_WORD = 14


def latex_text(text: str, breakable: bool = False) -> str:
    """With `breakable`, a long name may run over several lines."""

    def word(given: str) -> str:
        pieces = (
            filter(None, PIECE.findall(given)) if breakable and len(given) > LONG_WORD else [given]
        )
        return r"\hspace{0pt}".join(piece.translate(ESCAPES) for piece in pieces)

    return MINUS.sub("$-$", " ".join(map(word, text.split())))


def label_of(name: str, grid: Grid, is_first: bool) -> str:
    """The first table of an experiment has its name, and each other adds its own title."""
    title = re.sub(r"[^a-z0-9]+", "-", grid.title.lower()).strip("-")
    return name if is_first else f"{name}-{title}"


def latex(grids: Sequence[Grid], name: str) -> str:
    lines, labels = [r"% Needs \usepackage{booktabs}."], set[str]()
    for number, grid in enumerate(grids):
        label = stem = f"tab:{label_of(name, grid, is_first=not number)}"
        for place, part in enumerate(fitted(grid)):
            while label in labels:
                label = f"{stem}-{(place := place + 1)}"
            labels.add(label)
            lines += _float(part, label, is_first=label == stem)
        lines += [f"% Signature: {' '.join(text.split())}" for text in grid.signatures]
    return "\n".join(lines) + "\n"


def _float(part: TablePart, label: str, is_first: bool) -> list[str]:
    grid, kind = part.grid, "table" if part.width <= COLUMN else "table*"
    title = grid.title[:1].upper() + grid.title[1:] if ":" not in grid.title else grid.title
    caption = " ".join([f"{title}.", *grid.notes]) if is_first else f"{title}, continued."
    columns = [
        f"p{{{part.stub_width:g}em}}" if part.is_wrapped(n) else "l" if n < grid.stubs else "r"
        for n in range(len(grid.header))
    ]
    return [
        "",
        rf"\begin{{{kind}}}[tp]",
        r"\centering\small\sloppy",
        rf"\setlength{{\tabcolsep}}{{{GAP / 2:g}em}}",
        rf"\begin{{tabular}}{{@{{}}{''.join(columns)}@{{}}}}",
        r"\toprule",
        *_head(part),
        r"\midrule",
        *(
            _row([_cell(cell, part.is_wrapped(n)) for n, cell in enumerate(row)])
            for row in grid.rows
        ),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{{latex_text(caption, breakable=True)}}}",
        rf"\label{{{label}}}",
        rf"\end{{{kind}}}",
    ]


def _head(part: TablePart) -> Iterator[str]:
    if groups := list(part.groups()):
        cells = []
        for lines, span in groups:
            left, right = "@{}" * (span.start == 0), "@{}" * (span.stop == len(part.grid.header))
            cells.append(
                rf"\multicolumn{{{len(span)}}}{{{left}c{right}}}{{{_stacked(lines, 'c')}}}"
            )
        yield _row(cells)
        yield "".join(rf"\cmidrule(l){{{s.start + 1}-{s.stop}}}" for lines, s in groups if lines)
    columns = range(len(part.grid.header))
    yield _row([_stacked(part.heading(n), "l" if n < part.grid.stubs else "r") for n in columns])


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _stacked(lines: Sequence[str], side: str) -> str:
    if len(lines) < 2:
        return latex_text("".join(lines))
    joined = r" \\ ".join(map(latex_text, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{joined}\end{{tabular}}"


def _cell(cell: Cell, is_wrapped: bool) -> str:
    text = latex_text(cell.text, breakable=is_wrapped)
    text = rf"\textbf{{{text}}}" if cell.bold else text
    text += r"$^\dagger$" * cell.dagger + (f" ({latex_text(cell.aside)})" if cell.aside else "")
    return rf"\raggedright {text}" if is_wrapped else text
