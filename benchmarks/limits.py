"""What oversized input costs, and whether the readers stream."""

import json
import os
import subprocess
import sys
import textwrap
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

import pyarrow as pa
from pyarrow import feather

from benchmarks import news
from benchmarks.sizes import sized

DOCUMENTS = sized(2000, 5)
SENTENCES, MEGABYTES, TOKENS = sized((30_000, 16, 12_000), (300, 0.1, 1200))
# It reports for itself, as a child's peak would otherwise count its parent's memory.
MEASURED = """
import sys
from extsum.cli.main import main
try:
    status = main(sys.argv[1:])
finally:
    print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
sys.exit(status)
"""
RANKED = """
import json, sys
from extsum.families.baselines.textrank import TextRank
from extsum.text.document import Document
TextRank().scores(Document("", json.load(open(sys.argv[1]))))
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


def measured(folder: Path, *arguments: str, program: str = MEASURED) -> tuple[float, float, str]:
    """Return a command's processor seconds, its peak MB, and whether it succeeded."""
    before = sum(os.times()[2:4])
    command = [sys.executable, "-c", program, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    outcome = "refused" if done.returncode else "done"
    if "Traceback" in done.stderr:
        raise RuntimeError(done.stderr[-3000:])
    return sum(os.times()[2:4]) - before, int(done.stdout.split()[-1]) / 1000, outcome


def checked(folder: Path, **corpus: object) -> tuple[float, float, str]:
    values = {"results": "results", "corpora": {"mine": {"experiments": ["baselines"]} | corpus}}
    (folder / "mine.yaml").write_text(json.dumps(values))
    return measured(folder, "check", "mine.yaml")


def oversized(folder: Path) -> None:
    rows = news.rows()[:30]
    sentences = list(
        islice((line for row in cycle(news.rows()) for line in row["text"]), SENTENCES)
    )
    text = " ".join(sentences)
    wrapped = textwrap.fill(text[:100_000], 70) + "\n"
    wrapped *= round(MEGABYTES * 1e6 / len(wrapped))
    line = text[:3_500_000]
    news.write_rows(folder / "a.jsonl", [*rows, {"text": wrapped, "summary": "Long."}])
    news.write_rows(folder / "b.jsonl", [*rows, {"text": ["word " * TOKENS], "summary": "Long."}])
    (folder / "line.txt").write_text(line)
    (folder / "sentences.json").write_text(json.dumps(sentences))
    cases = {
        f"A corpus with {MEGABYTES} MB of wrapped text": checked(
            folder, path="a.jsonl", line_breaks="space"
        ),
        f"A corpus with a sentence of {TOKENS:,} tokens": checked(folder, path="b.jsonl"),
        f"`summarize` on {len(line) / 1e6:.2g} MB in one line": measured(
            folder, "summarize", "--model=lead", "line.txt"
        ),
        f"TextRank on {SENTENCES:,} sentences": measured(folder, "sentences.json", program=RANKED),
    }
    news.heading("Oversized input", "Case", "Outcome", "Seconds", "Peak MB")
    for title, (seconds, peak, outcome) in cases.items():
        news.show(title, outcome, f"{seconds:.1f}", f"{peak:.0f}")


def arrow_stream(folder: Path, rows: Sequence[news.Row]) -> None:
    table = pa.Table.from_pylist(list(rows))
    with pa.ipc.new_stream(folder / "data.arrow", table.schema) as writer:
        writer.write_table(table, max_chunksize=1000)  # as `save_to_disk` does


def feather_file(folder: Path, rows: Sequence[news.Row]) -> None:
    feather.write_feather(pa.Table.from_pylist(list(rows)), folder / "data.feather")


def pair_of_files(folder: Path, rows: Sequence[news.Row]) -> None:
    for ending, column in (("source", "text"), ("target", "summary")):
        (folder / f"data.{ending}").write_text(
            "".join(" ".join(" ".join(one[column]).split()) + "\n" for one in rows)
        )


def token_lists(folder: Path, rows: Sequence[news.Row]) -> None:
    for start in range(0, len(rows), 2000):  # BertSum's size of a shard
        shard = [
            {"src": [*map(str.split, row["text"])], "tgt": [*map(str.split, row["summary"])]}
            for row in rows[start : start + 2000]
        ]
        (folder / f"data.{start}.json").write_text(json.dumps(shard))


def json_array(folder: Path, rows: Sequence[news.Row]) -> None:
    (folder / "data.jsonl").write_text(json.dumps(list(rows)))


def document_folders(folder: Path, rows: Sequence[news.Row]) -> None:
    for number, row in enumerate(rows):
        (own := folder / str(number)).mkdir()
        for column in ("text", "summary"):
            (own / f"{column}.txt").write_text("\n".join(row[column]))


def decoded_folders(folder: Path, rows: Sequence[news.Row]) -> None:
    for number, row in enumerate(rows):
        (folder / f"{number:06}_decoded.txt").write_text("\n".join(row["text"][:3]))
        (folder / f"{number:06}_reference.txt").write_text("\n".join(row["summary"]))


LAYOUTS: dict[str, tuple[Callable[[Path, Sequence[news.Row]], None], str]] = {
    "`save_to_disk`": (arrow_stream, "table"),
    "Feather": (feather_file, "table"),
    "`.source` and `.target`": (pair_of_files, "table"),
    "BertSum's shards": (token_lists, "table"),
    "A JSON array": (json_array, "table"),
    "A folder for each document": (document_folders, "folder"),
    "pyrouge's files": (decoded_folders, "decoded"),
}
READ = """
import sys
from pathlib import Path
from extsum.corpora.readers import folder
from extsum.corpora.readers import table
from extsum.corpora.tables.rows import Columns, read_rows
path, options = Path(sys.argv[2]), {"encoding": "utf-8", "line_breaks": "paragraph"}
columns = {"text": "text", "summary": "summary"}
records = {
    "table": lambda: table.read([path], None, columns=columns, **options),
    "folder": lambda: folder.read([path], None, **options),
    "decoded": lambda: read_rows(path, Columns(["summary", "references"])),
}[sys.argv[1]]()
assert sum(1 for record in records) == int(sys.argv[3])
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


def streaming(folder: Path) -> None:
    news.heading("Ten times the documents", "Layout", "Time", "Memory", "Peak MB")
    for number, (title, (write, reader)) in enumerate(LAYOUTS.items()):
        figures = []
        for count in (DOCUMENTS, 10 * DOCUMENTS):
            (place := folder / f"{number}-{count}").mkdir()
            write(place, list(islice(cycle(news.rows()), count)))
            figures.append(measured(folder, reader, place.name, str(count), program=READ))
        (seconds, peak, _), (more_seconds, more_peak, _) = figures
        ratios = (f"{more_seconds / seconds:.1f}", f"{more_peak / peak:.2f}")
        news.show(title, *ratios, f"{more_peak:.0f}")


def main(folder: Path) -> None:
    oversized(folder)
    streaming(folder)
