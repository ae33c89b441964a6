"""The `check_transfer` stage: a model from another corpus must not have seen the scored texts."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from extsum.corpora.copies import Copies, sketch
from extsum.errors import InputError
from extsum.io.splits import TRAIN_AND_VALID
from extsum.io.storage import Output, read_blocks, write_json


def check_transfer(
    *, trained_on: Path, scored_on: Path, verdict: Output, split: str, names: list[str]
) -> None:
    """`names` are those of the two corpora."""
    seen, scored = _documents(trained_on, TRAIN_AND_VALID), _documents(scored_on, split)
    texts = pa.chunked_array([*seen["text"].chunks, *scored["text"].chunks], pa.string())
    sketches = [sketch(text.as_py()) for text in texts]
    originals = Copies(sketches, lambda number: texts[number].as_py()).originals()
    of_scored = set(originals[len(seen) :])
    pairs = zip(seen["id"].to_pylist(), originals, strict=False)
    if leaked := [name for name, original in pairs if original in of_scored]:
        raise InputError(
            f"{len(leaked):,} training or validation documents of {names[0]} are copies of {split} "
            f"documents of {names[1]}, so its models have seen those. Add them to "
            f"`corpora.{names[0]}.exclude`: {json.dumps(leaked, ensure_ascii=False)}"
        )
    write_json(verdict, shared_documents=0)


def _documents(path: Path, split: str) -> pa.Table:
    schema = pa.schema({"id": pa.string(), "text": pa.string()})
    blocks = (
        pa.table([block["id"], pc.binary_join(block["paragraphs"], " ")], schema=schema)
        for block in read_blocks([path], ["id", "paragraphs"], split)
    )
    return pa.concat_tables([schema.empty_table(), *blocks])
