"""A row's references, where its table has a column for each."""

from extsum.corpora.tables.cells import Row
from extsum.text.prepare import Text, is_missing

NUMBERED = tuple(f"summary{number}" for number in range(1, 10))  # as in DialogSum's test split


def references_in(row: Row, column: str) -> list[Text]:
    """Numbered columns serve if `column` is empty, or only stands for the first of them."""
    own = row.text(column)
    if NUMBERED[0] in row.cells and (own == row.text(NUMBERED[0]) or is_missing(own)):
        return [row.text(name) for name in NUMBERED if name in row.cells]
    return [own]
