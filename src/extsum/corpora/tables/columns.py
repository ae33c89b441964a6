"""Finding the wanted columns in a table's header."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from extsum.corpora.tables.cells import OnlyQueries, Row
from extsum.errors import InputError

HEADER_SEARCH_ROWS = 30
# What the field's corpora call a document, and its one reference.
MEETING, WHOLE_MEETING, QUERIES = "meeting_transcripts", "general_query_list", "specific_query_list"
# fmt: off
TEXTS = ("text", "sentences", "article", "document", "article_text", "dialogue", "src", MEETING)
SUMMARIES = (
    "summary", "reference", "highlights", "abstract", "abstract_text", "tgt", "summary1",
    WHOLE_MEETING,
)
# fmt: on


class WrongColumns(InputError):
    """The table can be read, but a wanted column is missing or in doubt."""


@dataclass(frozen=True)
class Columns:
    """The columns that a caller wants. Letter case and stray spaces do not count.

    A table that lacks a name may have one other of its group in `synonyms`, but not two. Only the
    first wanted name of a group is replaced so.
    """

    required: Sequence[str]
    optional: Sequence[str] = ()
    synonyms: Sequence[Sequence[str]] = ()

    def count_in(self, header: Iterable[Any]) -> int:
        """Return how many of the required columns the header has."""
        titles = list(header)
        return sum(bool(self._places(name, titles)) for name in self.required)

    def all_in(self, header: Iterable[Any]) -> bool:
        return self.count_in(header) == len(self.required)

    def find(self, header: Sequence[Any], where: str) -> dict[str, int]:
        """Return the position of each wanted column that the header has."""
        positions = {}
        for name in (*self.required, *self.optional):
            found = self._places(name, header)
            if len(titles := {normalised(header[place]) for place in found}) > 1:
                rivals = " and ".join(map(repr, sorted(titles)))
                raise WrongColumns(
                    f"{where} has no column {name!r}, and {rivals} could each stand for it. Name "
                    "the one to use."
                )
            if len(found) > 1:
                raise WrongColumns(f"{where} has {len(found)} columns named {titles.pop()!r}")
            if found:
                positions[name] = found[0]
            elif name in self.required and name in SUMMARIES and QUERIES in header:
                raise WrongColumns(f"{where}: {OnlyQueries.REASON}")
            elif name in self.required:
                shown = [repr(str(title)[:40]) for title in header[:20] if title not in ("", None)]
                has = ", ".join(shown)
                raise WrongColumns(f"{where} has no column {name!r}. Its columns are: {has}")
        return positions

    def _places(self, name: str, header: Sequence[Any]) -> list[int]:
        if exact := [place for place, title in enumerate(header) if title == name]:
            return exact
        titles = list(map(normalised, header))
        wanted = normalised(name)
        names = next((group for group in self.synonyms if wanted in group), ())
        asked = map(normalised, (*self.required, *self.optional))
        if wanted in titles or wanted != next((title for title in asked if title in names), None):
            names = [wanted]
        return [place for place, title in enumerate(titles) if title in names]


def normalised(name: Any) -> str:
    return " ".join(str(name).replace("\ufeff", "").split()).casefold()


def grid_rows(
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
        if not positions or not all(
            normalised(str(cells[place])[:200]) == normalised(header[place])
            for place in positions.values()
        ):
            yield Row(where, place, wanted_cells, flat=True)
