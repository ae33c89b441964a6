"""The texts wait on disk, because their splits and order depend on the whole corpus."""

import json
from collections.abc import Iterable
from typing import IO

from extsum.corpora.copies import sketch
from extsum.corpora.notices import Notices
from extsum.corpora.records import RawDocument
from extsum.corpora.selection import Sample
from extsum.corpora.splits import Stub
from extsum.io.hashing import stable_hash
from extsum.text.document import Part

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
                self._append(document)
        return sample.members()

    def document(self, stub: Stub) -> RawDocument:
        self._file.seek(stub.offset)
        document = RawDocument(**json.loads(self._file.readline()))
        document.parts = [Part(*part) for part in document.parts]
        return document

    def text(self, stub: Stub) -> str:
        return " ".join(self.document(stub).paragraphs)

    def replace(self, stub: Stub, document: RawDocument) -> None:
        stub.offset = self._file.seek(0, 2)
        self._append(document)

    def _append(self, document: RawDocument) -> None:
        self._file.write(json.dumps(vars(document)).encode() + b"\n")
