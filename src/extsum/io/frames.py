"""Artifacts as polars frames, and frames as artifacts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from extsum.io.csv_files import write_csv
from extsum.io.storage import Output, read_table, write_table


def read_frame(path: Path, columns: Sequence[str] | None = None) -> pl.DataFrame:
    return pl.DataFrame(read_table(path, columns))


def save_frame(outputs: Sequence[Output], frame: pl.DataFrame, **facts: Any) -> None:
    """Write the first output as Parquet and the second as CSV."""
    table = frame.fill_nan(None).to_arrow(compat_level=pl.CompatLevel.oldest())
    write_table(outputs[0].noting(**facts), table.schema, table)
    write_csv(outputs[1].path, table)
