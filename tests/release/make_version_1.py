"""Make `version-1.tar.xz`: a tiny study, as the first release wrote it.

    .venv/bin/python tests/release/make_version_1.py [ARCHIVE]

It needs the extra `pretrained`.
"""

from dataclasses import asdict

import pyarrow.parquet as pq
from making import TEXT, json_lines, making, tales

MODELS = [
    "avg-rnn",
    "cnn-seq2seq+learned",
    "rnn-summarunner+no-nouns",
    "avg-cheng-lapata+shuffled",
    "neusum-2",
    "neusum-adaptive",
    "avg-linear",
    "max-rnn",
    "pretrained-rnn",
]
CONFIG = {
    "run": {"corpora": ["tales"], "experiments": ["kinds", "oracles"]},
    "corpora": {"tales": {"path": "tales.jsonl", "budget": {"words": 12}}},
    "vectors": "vectors.txt",
    "seeds": [1],
    "shards": 2,
    "model": {
        "encoder_size": 3,
        "filter_maps": [3, 3],
        "extractor_size": 3,
        "mlp_size": 4,
        "position_size": 2,
        "min_count": 1,
    },
    "training": {"epochs": 2, "learning_rate": 0.01, "batch_size": 4},
    "encoders": {"max": {"file": "max_pool.py", "name": "MaxPool", "options": {"size": 4}}},
    "extractors": {"linear": {"file": "max_pool.py", "name": "Linear"}},
    "systems": {"outside": {"summaries": "outside.jsonl"}},
    "experiments": {
        "kinds": {
            "systems": ["random", "textrank", *MODELS, "outside", "oracle"],
            "control": "lead",
        },
        "oracles": {"systems": ["oracle-greedy", "oracle-exact"]},
    },
}


def write_inputs(release):
    rows = list(tales(["train"] * 8 + ["valid"] * 2 + ["test"] * 4, length=4))
    # It is skipped, so that the notices have a row.
    rows.append({"id": "empty", "split": "train", "text": "", "summary": ["Nothing happened."]})
    outside = [{"id": row["id"], "summary": row["summary"][-1]} for row in rows]
    files = {
        "tales.jsonl": json_lines(rows),
        "outside.jsonl": json_lines(outside),
        "max_pool.py": (release.code / "docs/examples/max_pool.py").read_text(),
    }
    release.write_inputs(CONFIG, files)


def write_expected(release):
    runs = [f"results/models/tales/{model}/1" for model in MODELS]
    raw = release.imported().Summarizer(runs[0]).summarize(TEXT)
    table = pq.read_table("results/tables/kinds.parquet").to_pylist()
    release.write_expected(
        runs=release.summaries(runs, code=["max_pool.py"]),
        raw={"run": runs[0], "text": TEXT, **asdict(raw)},
        rouge2_r={row["system"]: row["score"] for row in table if row["metric"] == "rouge2_r"},
    )


if __name__ == "__main__":
    with making("dd2451f", "version-1.tar.xz") as release:
        write_inputs(release)
        release.run_study("all", "exports")
        write_expected(release)
