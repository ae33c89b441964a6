"""What `ingest` found out about each document, for the tests of significance."""

import pyarrow as pa

LEAKED, HOLDS_REFERENCE = "leaked", "holds its reference"
MARKS = pa.schema(
    {
        "split": pa.string(),
        "unit": pa.int64(),  # the index of the split's first document with this text
        "suspect": pa.string(),
    }
)
