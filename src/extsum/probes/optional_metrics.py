"""Optional metrics of the summaries in a system's cases, and the stage `probe_metric`."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from extsum.corpora.documents import read_documents
from extsum.engine.typed import call_typed
from extsum.io.storage import Output, read_table, write_table
from extsum.metrics.interface import MetricInput
from extsum.metrics.optional import AppliedMetric
from extsum.metrics.optional_jobs import noting_signatures, opened, values_schema
from extsum.probes.cases import Case
from extsum.probes.edits import Change, Edit
from extsum.text.document import Document
from extsum.text.prepare import summary_sentences


def key_of(column: str) -> str:
    """In a case. A user's metric may be called like one of its fields."""
    return f"metric:{column}"


def add_values(cases: Sequence[Case], column: str, values: Iterable[float | None]) -> None:
    for case, value in zip(cases, values, strict=True):
        case[key_of(column)] = None if value is None or math.isnan(value) else float(value)


def values_of(
    metric: AppliedMetric, cases: Sequence[Case], documents: Mapping[str, Document]
) -> np.ndarray:
    """The source is the document as it is, whatever the edit. A case without an answer has NaN."""
    answered = [row for row, case in enumerate(cases) if case["used"] is not None]
    table = np.full((len(cases), len(metric.columns)), np.nan)
    table[answered] = metric.values(
        [_summarised(cases[row], documents[cases[row]["id"]]) for row in answered]
    )
    return table


def _summarised(case: Case, document: Document) -> MetricInput:
    if case.get("answer") is None:
        sources = Edit(document, "", 0, Change(case["origins"], case["texts"])).sources
        summary = [sources[place] for place in case["used"]]
    else:
        summary = summary_sentences(case["answer"], document.language)
    return MetricInput(document.id, summary, document.references, document.sentences)


def probe_metric(*, cases: Path, sentences: Path, values: Output, **metric: object) -> None:
    """Write a row for each case."""
    blocks = read_documents([sentences], extras=["references"])
    documents = {document.id: document for block in blocks for document in block.documents}
    answers = read_table(cases, ["id", "origins", "texts", "answer", "used"]).to_pylist()
    with call_typed(opened, metric) as applied:
        schema, table = values_schema(applied), values_of(applied, answers, documents)
    write_table(
        noting_signatures(values, applied), schema, dict(zip(schema.names, table.T, strict=True))
    )
