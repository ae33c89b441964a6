"""An experiment's table, and the findings."""

from collections.abc import Mapping
from typing import Any

import polars as pl

SQUARED = "following:squared"  # the signature that the measures of following had in 0.2.0
OLDER_MEASURE = (
    "This is the older measure of following, from extsum 0.2.0. It is about the square of the "
    "share that it seems to give, so 25 may mean half. Run the study again for the linear one."
)


def upgraded(rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """Version 0.1.0 wrote fewer columns, and 0.2.0 no signature for its measures of following."""
    absent = [pl.lit(None, kind).alias(name) for name, kind in schema.items() if name not in rows]
    rows = rows.with_columns(*absent, label="label" if "label" in rows else "system")
    is_following = pl.col("metric").is_in(["follows_slot", "follows_sentence"])
    is_older = is_following & pl.col("signature").is_null()
    return rows.with_columns(
        signature=pl.when(is_older).then(pl.lit(SQUARED)).otherwise("signature"),
        caveat=pl.when(is_older).then(pl.lit(OLDER_MEASURE)).otherwise("caveat"),
    )


def noting_older_measure(findings: pl.DataFrame) -> pl.DataFrame:
    """Those of 0.2.0 have no kind, so only their text tells which they are."""
    is_older = pl.col("text").str.contains("Between two shuffles it keeps to", literal=True)
    noted = pl.col("text") + f" {OLDER_MEASURE}"
    return findings.with_columns(text=pl.when(is_older).then(noted).otherwise("text"))


def stored_criteria(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """Up to version 0.2.0, the level and the margin stood among a table's other settings."""
    return settings.get("criteria", settings)
