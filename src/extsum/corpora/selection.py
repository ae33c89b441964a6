"""Choosing among a corpus's documents: by a column, and by a seeded sample."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence

from extsum.corpora.records import RawDocument
from extsum.corpora.splits import Stub
from extsum.errors import InputError, suggest
from extsum.io.hashing import stable_hash

MAX_SUGGESTIONS = 50
BOOLEANS = {"true": "YES or ON", "false": "NO or OFF"}


class Filter:
    """Keeps the documents whose columns have the wanted values, in any letter case."""

    def __init__(self, wanted: Mapping[str, Sequence[str]]) -> None:
        self.wanted = {column: set(map(str.casefold, values)) for column, values in wanted.items()}
        self.seen: dict[str, set[str]] = defaultdict(set)

    def objection(self, document: RawDocument) -> str | None:
        """Return why a document is filtered out, or None if it is kept."""
        fields = {"id": [str(document.id)]} | document.fields
        reason = None
        for column, wanted in self.wanted.items():
            if column not in fields:
                raise InputError(
                    f"filter: this format has no {column!r}; {suggest(column, fields)}"
                )
            values = set(map(str.casefold, fields[column]))
            seen = self.seen[column]
            seen |= values if len(seen) < MAX_SUGGESTIONS else values & wanted
            if not values & wanted:
                reason = reason or f"filtered by {column}"
        return reason

    def check_all_were_met(self) -> None:
        """Refuse a value that no document has: a misspelt one would silently shrink the corpus."""
        for column, seen in self.seen.items():
            for value in sorted(self.wanted[column] - seen):
                hint = suggest(value, (text[:40] for text in seen))
                if value in BOOLEANS:
                    hint += f". YAML reads an unquoted {BOOLEANS[value]} as {value}: add quotes"
                raise InputError(f"filter.{column}: no document has the value {value!r}; {hint}")


class Sample:
    """The documents with the highest seeded hash of their text, whatever their order."""

    def __init__(self, size: int | None, seed: int) -> None:
        self.size, self.seed = size, seed
        self._heap: list[tuple[int, str, int, Stub]] = []
        self._offered = 0

    def offer(self, stub: Stub) -> Stub | None:
        """Add a document, and return the one that no longer fits, which may be the new one."""
        self._offered += 1
        item = (stable_hash(self.seed, "sample", stub.digest), str(stub.id), self._offered, stub)
        if self.size is None or len(self._heap) < self.size:
            heapq.heappush(self._heap, item)
            return None
        return heapq.heappushpop(self._heap, item)[-1]

    def members(self) -> list[Stub]:
        """Return the sampled documents in the order in which they were offered."""
        return [item[-1] for item in sorted(self._heap, key=lambda item: item[2])]
