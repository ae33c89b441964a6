"""Files that travel inside a page, so that each can be saved from a page that was mailed alone."""

import base64
from pathlib import PurePath
from typing import NamedTuple

from extsum.report.tables.grid import Grid
from extsum.report.tables.latex import latex
from extsum.report.tables.markdown import markdown

KINDS = {
    ".md": ("Markdown", "text/markdown;charset=utf-8"),
    ".tex": ("LaTeX", "application/x-tex"),
    ".bib": ("BibTeX", "application/x-bibtex"),
    ".csv": ("CSV", "text/csv;charset=utf-8"),
    ".svg": ("SVG", "image/svg+xml"),
    ".pdf": ("PDF", "application/pdf"),
}


class Attachment(NamedTuple):
    name: str
    kind: str
    address: str


def attached(name: str, content: str | bytes) -> Attachment:
    kind, media_type = KINDS[PurePath(name).suffix]
    data = base64.b64encode(content.encode() if isinstance(content, str) else content).decode()
    return Attachment(name, kind, f"data:{media_type};base64,{data}")


def grid_files(grid: Grid, name: str) -> list[Attachment]:
    return [attached(f"{name}.md", markdown([grid])), attached(f"{name}.tex", latex([grid], name))]
