"""What `extsum check` prints. It calls the workflow's own stages, in a temporary folder."""

import logging
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name

from extsum.api.score import Scorer
from extsum.cli.pairs import PairReader
from extsum.cli.score_tables import score_file
from extsum.corpora.fold_view import training_sizes
from extsum.corpora.notices import remedy_for
from extsum.corpora.tables.aligned import with_partner
from extsum.corpora.tables.columns import TEXTS, Columns
from extsum.corpora.tables.rows import ReadOptions, has_columns, lacks_columns
from extsum.engine.job_file import Job
from extsum.engine.making import arguments_of
from extsum.engine.typed import call_typed
from extsum.errors import InputError
from extsum.io.storage import read_blocks, read_language, read_table
from extsum.metrics.corpus_check import OVERRULE, find_problems
from extsum.metrics.protocols import Rouge
from extsum.study.artifacts import transfer_checks
from extsum.study.plan import StudyPlan
from extsum.text.languages.detection import IN_COMMAND, IN_CONFIG
from extsum.text.languages.table import ENGLISH, check_language
from extsum.text.languages.words import total_words
from extsum.text.prepare import all_references, summary_sentences
from extsum.text.problems import stop_for
from extsum.text.subtitles import SUBTITLES

SHOWN_DOCUMENTS, SHOWN_LINES, WIDTH = 2, 3, 96


def table_roles(
    file: Path, text: str | None, summary: str | None, saved: ReadOptions
) -> dict[str, str | None]:
    """Return a table's `columns` as a corpus, or nothing if it is one for `extsum score`."""

    def has(*names: str) -> bool:
        return has_columns(file, Columns(names, (), [TEXTS]), saved)

    def lacks(name: str) -> bool:
        return lacks_columns(file, Columns([name]), saved)

    is_scored = has("summary", "references") or has("summary", "reference")
    if not text and not has("text") and is_scored:
        return {}
    columns: dict[str, str | None] = {"text": text or "text"}
    if file.suffix.lower() in SUBTITLES:
        return columns | {"summary": None}
    if summary or not lacks("summary") or lacks("references"):
        return columns | {"summary": summary or "summary"}
    return columns | {"references": "references"}


def table_config(
    file: Path, columns: Mapping[str, str | None], saved: ReadOptions, parts: str | None
) -> dict[str, object]:
    paths = list(map(str, with_partner(file))) or [str(file)]
    corpus = {"path": paths, "columns": columns, "parts": parts, **saved._asdict()}
    name = "baselines" if columns.get("summary") or columns.get("references") else "probed"
    run = {"corpora": ["table"], "experiments": [name]}
    probed = {"systems": ["lead"], "probes": ["shuffle"]}  # all that needs no references
    return {"run": run, "corpora": {"table": corpus}, "experiments": {"probed": probed}}


def check_study(config: Mapping[str, object], is_table: bool = False) -> None:
    stops = []
    with tempfile.TemporaryDirectory() as folder:
        plan = StudyPlan({**config, "results": folder})
        plan.use_download_cache()
        for corpus in plan.study.needed_corpora:
            print(f"== {corpus} ==")
            try:
                _check_corpus(plan, corpus, is_table)
            except InputError as error:
                hint = ". Name yours with --text and --summary, or under `columns`" * (
                    "has no column" in str(error)
                )
                stops.append(f"{corpus} would stop a run:\n{error}{hint}")
        if not stops:
            stops += _transfer_stops(plan)
    if stops:
        raise InputError("\n".join(stops))


def _transfer_stops(plan: StudyPlan) -> Iterator[str]:
    """Both corpora are ingested by now."""
    for check in transfer_checks(*plan.study.evaluations, *plan.study.all_probed):
        try:
            _run(plan.job("check_transfer", check.wildcards))
        except InputError as error:
            yield str(error)


def _run(job: Job) -> None:
    call_typed(resolve_name(job.function), arguments_of(job, {}))


def _check_corpus(plan: StudyPlan, corpus: str, is_table: bool) -> None:
    job = plan.job("ingest", {"corpus": corpus})
    paths = job.files
    quiet = logging.getLogger(job.function.partition(":")[0])  # its counts are printed below
    quiet.disabled = True
    try:
        _run(job)
    finally:
        quiet.disabled = False
    language = read_language(paths["documents"])
    for row in next(read_blocks([paths["documents"]])).slice(0, SHOWN_DOCUMENTS).to_pylist():
        print(f"Document {_line(row['id'])} ({row['split']})")
        _show("text", row["paragraphs"], language, "sentence" if row["presplit"] else "paragraph")
        if parts := row["parts"]:
            names = ", ".join(filter(None, dict.fromkeys(part["name"] for part in parts)))
            print(f"  {parts[0]['kind']}: {len(parts):,}" + f" ({_line(names)})" * bool(names))
        for reference in row["references"][:SHOWN_LINES]:
            _show("reference", reference, language)
    splits = read_table(paths["facts"], ["split"])[0].value_counts().to_pylist()
    print("Kept:", ", ".join(f"{split['counts']:,} {split['values']}" for split in splits))
    _show_parts(paths["documents"])
    if len(folds := training_sizes(paths["facts"])) > 1:
        print(f"Folds: {len(folds)}, which train on {min(folds):,} documents or more")
    _show_notices(paths["notices"])
    arguments = arguments_of(plan.job("check_corpus", {"corpus": corpus}), {})
    accepted = arguments.pop("accept")
    del arguments["verdict"]
    arguments["language_remedy"] = IN_COMMAND if is_table else IN_CONFIG
    for name in stop_for(call_typed(find_problems, arguments), accepted, OVERRULE):
        print(f"Accepted by the config: {name}")


def _show_parts(documents: Path) -> None:
    counts, sizes = Counter[str](), Counter[str]()
    for block in read_blocks([documents], ["parts"]):
        for parts in filter(None, block["parts"].to_pylist()):
            counts[parts[0]["kind"]] += 1
            sizes[parts[0]["kind"]] += len(parts)
    for kind, count in counts.most_common():
        print(f"With parts: {count:,}, which have {sizes[kind] / count:,.1f} {kind} on average")


def _show_notices(path: Path) -> None:
    ids = defaultdict(list)
    for row in read_table(path).to_pylist():
        ids[row["kept"], row["reason"]].append(row["id"])
    for (kept, reason), names in sorted(ids.items()):
        outcome = "Kept, but noted" if kept else "Left out"
        print(f"{outcome}: {len(names):,} ({reason}), such as {names[0]!r}. {remedy_for(reason)}")


def check_pairs(file: Path, saved: ReadOptions, given: str | None) -> None:
    language = check_language(given or ENGLISH)
    reader = PairReader("summary", reference="reference", saved=saved)
    with closing(reader.batches(file)) as batches:
        for name, summary, references in islice(
            zip(*next(batches)[:3], strict=True), SHOWN_DOCUMENTS
        ):
            print(f"Document {_line(str(name))}")
            _show("summary", summary_sentences(summary, language), language)
            for reference in all_references(references, language)[:SHOWN_LINES]:
                _show("reference", reference, language)
    scorer = Scorer(Rouge(stem=True, language=language), "" if given else IN_COMMAND)
    scored = score_file(file, scorer, reader, (), None)
    print(f"Kept: {len(scored.ids):,}")
    if scored.left_out:
        print(f"Left out: {scored.left_out:,} (no reference). {remedy_for('no reference')}")
    if scored.unanswered:
        print(f"Left out: {len(scored.unanswered):,} (no summary).")


def _line(text: str) -> str:
    """A corpus's control characters must not reach the terminal."""
    start = "".join(letter if letter.isprintable() else " " for letter in text[: 2 * WIDTH])
    return start if len(start) <= WIDTH else f"{start[: WIDTH - 1]}…"


def _show(title: str, lines: Sequence[str], language: str, unit: str = "sentence") -> None:
    words = total_words(lines, language)
    print(f"  {title}: {len(lines):,} {unit}{'s' * (len(lines) != 1)}, {words:,} words")
    for line in lines[:SHOWN_LINES]:
        print(f"    | {_line(line)}")
