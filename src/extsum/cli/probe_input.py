"""What `extsum probe` reads: a table of documents, the systems, and a user's own probes."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from extsum.api.probe_documents import check_references, make_documents
from extsum.api.probe_systems import Systems, short_name
from extsum.corpora.tables.columns import SUMMARIES, TEXTS, Columns
from extsum.corpora.tables.references import NUMBERED, references_in
from extsum.corpora.tables.rows import ReadOptions, has_columns, read_rows
from extsum.corpora.tables.texts import ABOUT_PARTS, document_in
from extsum.engine.sources import one_file
from extsum.errors import InputError
from extsum.io.plugins import function_in
from extsum.text.document import Document, PartKind
from extsum.text.languages.detection import IN_COMMAND


def read_probed_documents(
    file: Path,
    text: str | None,
    summary: str | None,
    saved: ReadOptions,
    accepted: list[str],
    language: str | None,
    system: str | None = None,
    parts: PartKind | None = None,
) -> list[Document]:
    """Without their names, the columns are found as a corpus's are."""
    if not text and not any(has_columns(file, Columns([name]), saved) for name in TEXTS):
        next(read_rows(file, Columns((), TEXTS), saved))  # a file that cannot be read says why
        raise InputError(
            f"{file} has none of the columns {', '.join(TEXTS)}. Name yours with --text."
        )
    if not summary and has_columns(file, Columns(["references"]), saved):
        summary = "references"
    synonyms = [TEXTS] * (not text) + [SUMMARIES] * (not summary)
    required = [text := text or "text", *filter(None, [summary])]
    optional = ["id"] if summary else ["id", summary := "summary", *NUMBERED]
    rows = list(read_rows(file, Columns(required, [*optional, *ABOUT_PARTS], synonyms), saved))
    present = {name for row in rows for name in row.cells}
    ids = [row.name("id") if "id" in present else str(number) for number, row in enumerate(rows, 1)]
    seen: set[str | None] = {None}
    for name, row in zip(ids, rows, strict=True):
        if name in seen:
            raise InputError(f"{row.where}: the id is empty, or occurs twice")
        seen.add(name)
    references = None
    if summary in present:
        references = [
            row.references(summary) if summary == "references" else references_in(row, summary)
            for row in rows
        ]
    documents = make_documents(
        ids,
        [document_in(row, text, parts) for row in rows],
        references,
        language,
        IN_COMMAND,
        system,
    )
    check_references(documents, accepted, "add --accept {}")
    return documents


def by_name(given: Sequence[str], name_of: Callable[[str], str]) -> dict[str, str]:
    """Each may start with `NAME=`. Those that would share a name are numbered."""
    pairs = []
    for text in given:
        named = re.fullmatch(r"([\w.+-]+)=(.+)", text)
        is_named = named and not Path(text).exists() and not Path(text.rpartition(":")[0]).is_file()
        pairs.append((named[1], named[2]) if named and is_named else (name_of(text), text))
    counts = Counter(name for name, _ in pairs)
    found = {
        name if counts[name] == 1 else f"{name}-{number}": value
        for number, (name, value) in enumerate(pairs, 1)
    }
    if len(found) < len(given):
        raise InputError("two systems have one name. Name each, as in NAME=SYSTEM.")
    return found


def given_systems(systems: Sequence[str], prompts: Sequence[str]) -> Systems:
    """Several prompts are all for one system, or one for each."""
    if len(prompts) < 2 or not systems:
        return {name: {"system": system} for name, system in by_name(systems, short_name).items()}
    if len(systems) not in (1, len(prompts)):
        raise InputError(f"{len(prompts)} prompts need one --system, or one for each")
    named = by_name([*systems] * (len(prompts) // len(systems)), short_name)
    return {
        name: {"system": system, "prompt": prompt}
        for (name, system), prompt in zip(named.items(), prompts, strict=True)
    }


def own_or_named(text: str) -> Any:
    file, _, name = text.rpartition(":")
    return function_in(one_file("--probes", file), name) if file else text
