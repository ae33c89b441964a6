"""How well a fit did on the validation split, in each of its epochs.

A fit without epochs has no rows, and notes its one `validation` score in the metadata.
"""

import pyarrow as pa

CURVE = pa.schema(
    {
        "epoch": pa.int32(),
        "loss": pa.float64(),
        "validation": pa.float64(),
        "stopped": pa.float64(),  # the share of validation summaries that a model ended early
        "kept": pa.bool_(),
    }
)
