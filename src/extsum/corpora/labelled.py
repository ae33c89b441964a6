"""Settling a corpus's own labels at ingest, once their form and the splits are known."""

from collections.abc import Iterable, Iterator, Sequence

from extsum.corpora.labels import LabelForm
from extsum.corpora.notices import Notices
from extsum.corpora.records import RawDocument, Record
from extsum.corpora.splits import Stub
from extsum.corpora.spool import Spool


def noting_form(records: Iterable[Record], form: LabelForm) -> Iterator[Record]:
    for record in records:
        if isinstance(record, RawDocument) and record.labels is not None:
            form.note(record.labels, len(record.paragraphs), record.source)
        yield record
    form.check()


def with_picks(
    stubs: Sequence[Stub], spool: Spool, form: LabelForm, all_train: bool, noted: Notices
) -> list[Stub]:
    """Store each document's picks. Without a summary, its labelled sentences are its reference.

    With `all_train`, as under folds, every document is learned from and so needs labels.
    """
    summarised = {stub.split for stub in stubs if spool.document(stub).references}
    kept = []
    for stub in stubs:
        document, reason = spool.document(stub), ""
        if document.labels is None:
            reason = "no labels" if all_train or stub.split == "train" else ""
        elif (given := form.picks(document.labels, len(document.places))) is None:
            reason = "labels that do not fit its sentences"
        else:
            document.picks = [pick for number in given for pick in document.places[number]]
        if not reason and not document.references:
            # Scores against extracts and against summaries must not share a mean.
            if not document.picks or (stub.split != "train" and stub.split in summarised):
                reason = "no reference"
            else:
                document.references = [
                    [document.paragraphs[pick] for pick in sorted(document.picks)]
                ]
                document.reference_is_extract = True
                if stub.split != "train":
                    noted.add(stub, "scored against its labelled sentences", kept=True)
        if reason:
            noted.add(stub, reason)
        else:
            spool.replace(stub, document)
            kept.append(stub)
    return kept
