"""Artifacts as polars frames, and frames as artifacts."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from extsum.common.csv_files import write_csv
from extsum.common.storage import Output, read_metadata, read_table, write_table


def read_frame(path: Path, columns: Sequence[str] | None = None) -> pl.DataFrame:
    return pl.DataFrame(read_table(path, columns))


def about(path: Path) -> dict[str, str]:
    """Return the wildcards of the job that made an artifact."""
    return read_metadata(path)["key"]["about"]


def by_corpus(paths: Sequence[Path]) -> dict[str, list[Path]]:
    groups = defaultdict(list)
    for path in paths:
        groups[about(path)["corpus"]].append(path)
    return dict(groups)


def save_frame(outputs: Sequence[Output], frame: pl.DataFrame, **facts: Any) -> None:
    """Write the first output as Parquet and the second as CSV."""
    table = frame.fill_nan(None).to_arrow(compat_level=pl.CompatLevel.oldest())
    write_table(outputs[0].noting(**facts), table.schema, table)
    write_csv(outputs[1].path, table)
