"""The stages `perturb`, `probe` and `answer`."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pyarrow as pa

from extsum.errors import InputError
from extsum.families.predictions import check_split
from extsum.io.plugins import function_in
from extsum.io.storage import Output, read_language, read_table, write_table
from extsum.metrics.protocols import Rouge
from extsum.probes.cases import CASES, read_replies, report_trouble, run_cases
from extsum.probes.choosing import choose_probes
from extsum.probes.edits import Change, Edit, make_edits
from extsum.probes.systems import ProbedSystem
from extsum.probes.written import export_edits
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


def _stories(sentences: Path, marks: Path | None = None) -> list[Document]:
    rows = read_table(sentences, ["index", "id", "sentences", "references", "tokens"]).to_pylist()
    language = read_language(sentences)
    noted: list[dict[str, Any]] = [{}] * len(rows)
    if marks:
        indices = [row["index"] for row in rows]
        noted = read_table(marks, ["unit", "suspect", "fold"]).take(indices).to_pylist()
    return [
        Document(
            row["id"], row["sentences"], row["references"], row["tokens"], language=language, **more
        )
        for row, more in zip(rows, noted, strict=True)
    ]


def _edits(path: Path, stories: Sequence[Document]) -> list[Edit]:
    by_id = {story.id: story for story in stories}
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
    functions: Mapping[str, Mapping[str, Any]],
    draws: int,
    documents: int | None,
    files: Mapping[str, Path],
    splitter: Path = Path(),
) -> None:
    """`functions` and their `files` are the user's own probes, by name."""
    check_split(sentences, split)
    own = {name: function_in(files[name], **function) for name, function in functions.items()}
    chosen = choose_probes(probes, ablations, own, lambda: splitter)
    made = make_edits(_stories(sentences), chosen, draws, 0, documents)
    rows = [
        {"id": one.story.id, "probe": one.probe, "draw": one.draw, **one.change._asdict()}
        for one in made
    ]
    write_table(edits, EDITS, rows)


def export(*, sentences: Path, edits: Path, file: Output) -> None:
    export_edits(file.path, _edits(edits, _stories(sentences)))


def _open(opener: str, *arguments: Mapping[str, Any]) -> ProbedSystem:
    return resolve_name(opener)(**ChainMap(*map(dict, arguments)))


def probe(
    *,
    sentences: Path,
    marks: Path,
    edits: Path,
    cases: Output,
    rouge: Mapping[str, Any],
    opener: str,
    files: Mapping[str, Any],
    settings: Mapping[str, Any],
    places: Mapping[str, Any],
    options: Mapping[str, Any],
) -> bool:
    """`opener` makes the system from the last four. Tell whether another attempt may get more."""
    system = _open(opener, files, settings, places, options)
    found = run_cases(system, _edits(edits, _stories(sentences, marks)), Rouge(**rouge))
    write_table(cases, CASES, found)
    return system.has_failed


def answer(
    *,
    sentences: Path,
    summaries: Output,
    split: str,
    opener: str,
    files: Mapping[str, Any],
    settings: Mapping[str, Any],
    places: Mapping[str, Any],
    options: Mapping[str, Any],
) -> bool:
    """Summarise a split as it is, for the ordinary tables. A missing answer is an empty summary."""
    check_split(sentences, split)
    system = _open(opener, files, settings, places, options)
    system.check_reads(read_language(sentences))
    edits = make_edits(_stories(sentences), [], 0, 0)
    answers = read_replies(edits, system.replies(edits)[0], Rouge())
    rows = [
        {"id": edit.story.id, "summary": summary, "trouble": facts["trouble"]}
        for edit, (summary, facts) in zip(edits, answers, strict=True)
    ]
    if not any(row["summary"] for row in rows):
        raise InputError(f"the system gave no summary at all: {rows[0]['trouble']}")
    report_trouble([(row["id"], row["trouble"]) for row in rows])
    write_table(summaries, SUMMARIES, rows)
    return system.has_failed
