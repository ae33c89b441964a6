"""CSV files that are safe to open in a spreadsheet."""

import json
import re
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv

from extsum.io.files import atomic

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")


def write_csv(path: Path, table: pa.Table) -> None:
    with atomic(path) as scratch:
        pyarrow.csv.write_csv(_safe(table), str(scratch))


def csv_bytes(table: pa.Table) -> bytes:
    pyarrow.csv.write_csv(_safe(table), stream := pa.BufferOutputStream())
    return stream.getvalue().to_pybytes()


def _safe(table: pa.Table) -> pa.Table:
    """Spell lists as JSON, and put an apostrophe before text that would run as a formula."""
    return pa.table(
        [_cells(column) for column in table.columns],
        names=[_text(name) for name in table.column_names],
    )


def _cells(column: pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        return column
    return pa.array([_text(value) for value in column.to_pylist()], pa.large_string())


def _text(value: Any) -> str | None:
    if value is None:
        return None
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
    return f"'{text}" if _FORMULA.match(text) else text
