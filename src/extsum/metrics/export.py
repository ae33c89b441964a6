"""The `export` stage: a system's summaries and per-document scores, for other tools."""

import json
from pathlib import Path

from extsum.io.csv_files import write_csv
from extsum.io.files import atomic
from extsum.io.storage import Output, read_table


def export(*, scores: Path, file: Output, ending: str) -> None:
    table = read_table(scores).drop_columns("index")
    if ending == "csv":
        write_csv(file.path, table)
        return
    with atomic(file.path) as scratch, scratch.open("w", encoding="utf-8") as out:
        for batch in table.to_batches():
            out.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in batch.to_pylist())
