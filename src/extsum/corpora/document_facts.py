"""What `ingest` found out about each document, for folds and for the tests of significance."""

import pyarrow as pa

LEAKED, HOLDS_REFERENCE = "leaked", "holds its reference"
FACTS = pa.schema(
    {
        "split": pa.string(),
        "unit": pa.int64(),  # the index of the split's first document with this text
        "suspect": pa.string(),
        "fold": pa.int32(),  # the one that tests it, counted from 1; null without cross-validation
        "validates": pa.list_(pa.int32()),  # the folds in which it is a validation document
    }
)
