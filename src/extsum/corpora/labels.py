"""A corpus's own extract labels: the numbers of some sentences, or a 0 or 1 for each."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from extsum.corpora.tables.cells import Row
from extsum.errors import InputError

NUMBERS, FLAGS = "numbers", "flags"
TELLING_ZEROS = 7  # where chance would give this many, one corpus in a thousand has none
_PRINTED_NUMBER = re.compile(r"(-?\d+)(?:\.0*)?|(true|false)", re.IGNORECASE)


def read_labels(row: Row, column: str) -> list[int] | None:
    """Return a cell's whole numbers, or None if it is empty."""
    value = row.cells.get(column)
    if not row.has(column) or (isinstance(value, str) and not value.strip()):
        return None
    if isinstance(value, str):
        value = _from_text(value)
    items: list[Any] = value if isinstance(value, list) else [value]
    if items and all(isinstance(item, list) for item in items):
        items = items[0]  # MemSum lists several extracts, of which the first is the best
    found = [_PRINTED_NUMBER.fullmatch(str(item).strip()) for item in items]
    if not all(found):
        raise InputError(
            f"{row.where}: {column!r} must hold sentence numbers, or a 0 or 1 for each sentence, "
            f"but holds {str(row.cells[column])[:60]}"
        )
    return [int(number[1] or number[2].lower() == "true") for number in found if number]


def _from_text(text: str) -> Any:
    """A spreadsheet has no lists, so they come as JSON, Python or NumPy prints them, or bare."""
    text = text.strip()
    if text.startswith("[["):
        try:
            return json.loads(text)
        except ValueError:
            return text
    if text[0] + text[-1] in ("[]", "()", "{}"):
        text = text[1:-1]
    return [item.strip("'\"") for item in re.findall(r"[^\s,;]+", text)]


def _forms(labels: Sequence[int], sentences: int) -> set[str]:
    """Return the ways in which these labels can be read. `[0, 1]` on two sentences has both."""
    are_numbers = len(set(labels)) == len(labels) and all(
        0 <= label < sentences for label in labels
    )
    are_flags = len(labels) == sentences and set(labels) <= {0, 1}
    return {form for form, fits in ((NUMBERS, are_numbers), (FLAGS, are_flags)) if fits}


class LabelForm:
    """Learns from the whole corpus how its labels are written."""

    def __init__(self) -> None:
        self._votes: Counter[str] = Counter()
        self._seen = self._has_zero = False
        self._past_the_end = ""  # where a number equals the count of sentences
        self._zeros_by_chance = 0.0

    def note(self, labels: Sequence[int], sentences: int, where: str) -> None:
        self._seen = True
        if len(forms := _forms(labels, sentences)) == 1 and labels:
            self._votes.update(forms)
        self._has_zero |= 0 in labels
        if labels and forms == {NUMBERS}:
            self._zeros_by_chance += len(labels) / sentences
        if not forms and max(labels) == sentences:
            self._past_the_end = where

    @property
    def may_count_from_one(self) -> bool:
        return not self._has_zero and self._zeros_by_chance >= TELLING_ZEROS

    def check(self) -> None:
        if not self._seen:
            raise InputError("columns.labels: no row has a value in that column. Check its name.")
        if self._past_the_end and not self._has_zero:
            raise InputError(
                f"{self._past_the_end}: a label is one past the last sentence, and no label is 0, "
                "so they seem to count from 1. Subtract 1 from each."
            )

    def picks(self, labels: Sequence[int], sentences: int) -> list[int] | None:
        """Return the numbers of the labelled sentences, or None if the labels do not fit."""
        form = FLAGS if self._votes[FLAGS] > self._votes[NUMBERS] else NUMBERS
        if form not in _forms(labels, sentences):
            return None
        return list(labels) if form == NUMBERS else [n for n, flag in enumerate(labels) if flag]
