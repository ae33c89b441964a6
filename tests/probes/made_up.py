"""Documents and systems whose answers are known."""

import re

from extsum.common.seeds import stable_hash
from tests.news import stories


def documents(count, sentences=12, seed=0):
    return [re.split(r"(?<=\.) ", row["text"]) for row in stories(count, seed, sentences)]


def by_content(sentences, count=3):
    return sorted(range(len(sentences)), key=lambda n: stable_hash(sentences[n]))[:count]


def row_of(result, metric, probe="shuffle"):
    rows = result.table.filter(metric=metric).to_dicts()
    (row,) = (row for row in rows if row["probe"] == probe)
    return row


def following(result):
    return [row_of(result, f"follows_{what}")["score"] for what in ("slot", "sentence")]
