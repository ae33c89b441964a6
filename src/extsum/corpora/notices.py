"""Every record that was left out, and every document that deserves a second look."""

from collections import Counter
from typing import NamedTuple

import pyarrow as pa

from extsum.corpora.records import Record
from extsum.corpora.splits import Stub

NOTICES = pa.schema(
    {"id": pa.string(), "split": pa.string(), "reason": pa.string(), "kept": pa.bool_()}
)


# By words of the reason.
REMEDIES = {
    "no text": "Fill in the text if it should be there.",
    "no reference": "Fill in the summary if it should be there.",
    "no labels": "Training needs them once `columns.labels` is set.",
    "do not fit": "Give sentence numbers from 0, or a 0 or 1 for every sentence.",
    "labelled sentences": "Give the split summaries to score against those instead.",
    "a sentence over": "Split it, or give the text as a string.",
    "also in": "A copy would be tested on what was learned from it; the later split stays whole.",
    "repeats": "Tests count such rows as one; `exclude` leaves them out.",
    "contains its reference": "Findings are checked without these; `exclude` leaves them out.",
    "absent": "Add the missing files to compare with published figures.",
    "over the limit": "Cut such a text into several documents.",
    "under": "`min_words` and `min_summary_words` set these limits.",
    "filtered": "`filter` chooses these.",
    "sample": "`sample` chooses these.",
    "excluded": "`exclude` or the format chooses these.",
}


def remedy_for(reason: str) -> str:
    found = (remedy for words, remedy in REMEDIES.items() if words in reason)
    return next(found, "Check the files if that is more than you expect.")


def full_id(record: Stub | Record) -> str:
    return record.id if isinstance(record.id, str) else f"{record.split or 'row'}-{record.id}"


class Notice(NamedTuple):
    id: str
    split: str | None
    reason: str
    kept: bool


class Notices:
    def __init__(self) -> None:
        self.all: list[Notice] = []

    def add(self, record: Stub | Record, reason: str, kept: bool = False) -> None:
        self.all.append(Notice(full_id(record), record.split, reason, kept))

    def count(self, kept: bool) -> str:
        reasons = Counter(notice.reason for notice in self.all if notice.kept == kept)
        return ", ".join(f"{number:,} ({reason})" for reason, number in reasons.most_common())
