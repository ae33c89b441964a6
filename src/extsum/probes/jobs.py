"""The stages `perturb`, `probe` and `answer`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TypedDict

import pyarrow as pa

from extsum.corpora.documents import read_documents
from extsum.engine.typed import call_typed
from extsum.families.predictions import check_split
from extsum.families.systems import Picker, Writer
from extsum.io.plugins import function_in
from extsum.io.storage import Output, read_table, write_table
from extsum.metrics.protocols import Rouge
from extsum.probes.cases import CASES, check_answers, read_replies, run_cases
from extsum.probes.choosing import choose_probes
from extsum.probes.edits import Change, Edit, export_edits, make_edits
from extsum.probes.systems import ask
from extsum.text.document import Document

EDITS = pa.schema(
    {
        "id": pa.string(),
        "probe": pa.string(),
        "draw": pa.int32(),
        "origins": pa.list_(pa.int32()),
        "texts": pa.list_(pa.string()),
        "tokens": pa.list_(pa.list_(pa.string())),
        "focus": pa.int32(),
    }
)
SUMMARIES = pa.schema({"id": pa.string(), "summary": pa.list_(pa.string()), "trouble": pa.string()})


class OwnProbe(TypedDict):
    name: str  # of its function
    options: Mapping[str, object]


def _documents(sentences: Path, facts: Path | None = None) -> list[Document]:
    blocks = read_documents([sentences], facts=facts)
    return [document for block in blocks for document in block.documents]


def _edits(path: Path, documents: Sequence[Document]) -> list[Edit]:
    by_id = {document.id: document for document in documents}
    return [
        Edit(by_id[row["id"]], row["probe"], row["draw"], Change(*map(row.get, Change._fields)))
        for row in read_table(path).to_pylist()
    ]


def perturb(
    *,
    sentences: Path,
    edits: Output,
    split: str,
    probes: Sequence[str],
    ablations: Mapping[str, Sequence[str]],
    functions: Mapping[str, OwnProbe],
    draws: int,
    documents: int | None,
    files: Mapping[str, Path],
    splitter: Path = Path(),
) -> None:
    """`functions` and their `files` are the user's own probes, by name."""
    check_split(sentences, split)
    own = {name: function_in(files[name], **function) for name, function in functions.items()}
    chosen = choose_probes(probes, ablations, own, lambda: splitter)
    made = make_edits(_documents(sentences), chosen, draws, 0, documents)
    rows = [
        {"id": edit.original.id, "probe": edit.probe, "draw": edit.draw, **edit.change._asdict()}
        for edit in made
    ]
    write_table(edits, EDITS, rows)


def export(*, sentences: Path, edits: Path, file: Output) -> None:
    export_edits(file.path, _edits(edits, _documents(sentences)))


def _open(
    opener: str, forced_in: str, groups: Mapping[str, Mapping[str, object]]
) -> Picker | Writer:
    """Its arguments come in `groups`: a job's inputs, settings, sources and options."""
    arguments = {name: value for group in groups.values() for name, value in group.items()}
    if forced_in:  # only ever for a system that stores its answers
        arguments["forced_in"] = forced_in
    return call_typed(resolve_name(opener), arguments)


def probe(
    *,
    sentences: Path,
    facts: Path,
    edits: Path,
    cases: Output,
    rouge: Rouge,
    opener: str,
    forced_in: str = "",
    **groups: Mapping[str, object],
) -> bool:
    """`opener` makes the system. Tell whether another attempt may get more."""
    system = _open(opener, forced_in, groups)
    found = run_cases(system, _edits(edits, _documents(sentences, facts)), rouge)
    write_table(cases.noting(particulars=system.particulars), CASES, found)
    return isinstance(system, Writer) and system.has_failed


def answer(
    *,
    sentences: Path,
    summaries: Output,
    split: str,
    opener: str,
    forced_in: str = "",
    **groups: Mapping[str, object],
) -> bool:
    """Summarise a split as it is. Without an answer the summary is null, and so is not scored."""
    check_split(sentences, split)
    system = _open(opener, forced_in, groups)
    edits = make_edits(_documents(sentences), [], 0, 0)
    (replies,) = ask(system, edits).values()
    answers = read_replies(edits, replies, Rouge())
    rows = [
        {"id": edit.original.id, "summary": summary or None, **facts}
        for edit, (summary, facts) in zip(edits, answers, strict=True)
    ]
    check_answers(rows)
    hidden = sum(len(edit.sentences) - row["seen"] for edit, row in zip(edits, rows, strict=True))
    write_table(
        summaries.noting(hidden_sentences=hidden, particulars=system.particulars),
        SUMMARIES,
        rows,
    )
    return isinstance(system, Writer) and system.has_failed
