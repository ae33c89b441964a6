"""The texts wait on disk, because their splits and order depend on the whole corpus."""

import json
from collections.abc import Iterable
from typing import IO, Any

from extsum.corpora.copies import sketch
from extsum.corpora.notices import Notices
from extsum.corpora.records import RawDocument
from extsum.corpora.selection import Sample
from extsum.corpora.splits import Stub
from extsum.io.hashing import stable_hash

NOT_SAMPLED = "not in the sample"


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def fill(
        self, documents: Iterable[RawDocument], sample: Sample, notices: Notices
    ) -> list[Stub]:
        for document in documents:
            text = " ".join(document.paragraphs)
            stub = Stub(
                document.id, document.split, stable_hash(text), document.group, self._file.tell()
            )
            if evicted := sample.offer(stub):
                notices.add(evicted, NOT_SAMPLED)
            if evicted is not stub:
                stub.sketch = sketch(text)
                self._append(vars(document))
        return sample.members()

    def row(self, stub: Stub) -> dict[str, Any]:
        self._file.seek(stub.offset)
        return json.loads(self._file.readline())

    def text(self, stub: Stub) -> str:
        return " ".join(self.row(stub)["paragraphs"])

    def replace(self, stub: Stub, row: dict[str, Any]) -> None:
        stub.offset = self._file.seek(0, 2)
        self._append(row)

    def _append(self, row: dict[str, Any]) -> None:
        self._file.write(json.dumps(row).encode() + b"\n")
