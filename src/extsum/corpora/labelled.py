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
    summarised = {stub.split for stub in stubs if spool.row(stub)["references"]}
    kept = []
    for stub in stubs:
        row, reason = spool.row(stub), ""
        if row["labels"] is None:
            reason = "no labels" if all_train or stub.split == "train" else ""
        elif (given := form.picks(row["labels"], len(row["places"]))) is None:
            reason = "labels that do not fit its sentences"
        else:
            row["picks"] = [pick for number in given for pick in row["places"][number]]
        if not reason and not row["references"]:
            # Scores against extracts and against summaries must not share a mean.
            if not row.get("picks") or (stub.split != "train" and stub.split in summarised):
                reason = "no reference"
            else:
                row["references"] = [[row["paragraphs"][pick] for pick in sorted(row["picks"])]]
                row["reference_is_extract"] = True
                if stub.split != "train":
                    noted.add(stub, "scored against its labelled sentences", kept=True)
        if reason:
            noted.add(stub, reason)
        else:
            spool.replace(stub, row)
            kept.append(stub)
    return kept
