"""Make `release-0.2.0.tar.xz`: a tiny study with what that release added, as it wrote it.

    .venv/bin/python tests/release/make_0_2_0.py [ARCHIVE]

It needs the extras `bertsum` and `live`.
"""

from pathlib import Path

from endpoint import URL, fixed_endpoint
from making import WORDS, json_lines, making, tales

# Each kind of answer: picks in the study, and sentences in the saved probe.
FUNCTIONS = """\
def note_call():
    with open(".calls", "a") as file:
        file.write("x")


def longest(sentences):
    note_call()
    return sorted(range(len(sentences)), key=lambda n: (-len(sentences[n]), sentences[n]))[:2]


def ending(sentences):
    note_call()
    return sentences[-2:]
"""
PROBE = ["probe", "tales.jsonl", "--system", "my.py:ending", "--probes", "shuffle", "slide"]
PROBE += ["--documents", "12", "--out", "probed"]
COMPARED = [
    ("avg-rnn", "lead", "tales"),
    ("bertsum", "avg-rnn", "tales"),
    ("longest", "llm", "tales"),
    ("avg-rnn+learned", "lead", "fables"),
]
CONFIG = {
    "run": {"corpora": ["tales", "fables"]},
    "corpora": {
        "tales": {"path": "tales.jsonl", "experiments": ["kinds", "probed"]},
        "fables": {
            "path": "fables.jsonl",
            "columns": {"split": None},
            "split": {"folds": 2, "valid": 0.25},
            "seeds": [1],
            "experiments": ["folded"],
        },
    },
    "budget": {"words": 12},
    "splitter": None,
    "vectors": "vectors.txt",
    "seeds": [1, 2, 3],
    "shards": 1,
    "model": {"encoder_size": 3, "extractor_size": 3, "mlp_size": 4, "min_count": 1},
    "training": {"epochs": 2, "learning_rate": 0.01, "batch_size": 4, "precision": "float32"},
    "finetune": {"model": "encoder", "window": 24},  # a document takes several windows
    "systems": {
        "longest": {"function": {"file": "my.py", "name": "longest"}},
        "llm": {"endpoint": {"url": URL, "model": "steady"}, "decoding": {"temperature": 0}},
        # The answers of a system that samples are stored under other keys.
        "sampler": {"endpoint": {"url": URL, "model": "sampling"}, "prompt": "Shorten:\n{text}"},
    },
    "experiments": {
        "kinds": {"systems": ["avg-rnn", "bertsum", "longest", "llm"], "control": "lead"},
        "probed": {
            "systems": ["lead", "avg-rnn", "longest", "llm", "sampler"],
            "probes": ["shuffle", "slide"],
        },
        "folded": {"systems": ["avg-rnn+learned"], "control": "lead"},
    },
}


def write_inputs(release):
    rows = list(tales(["train"] * 8 + ["valid"] * 2 + ["test"] * 12 + [None] * 16, length=10))
    files = {"tales.jsonl": json_lines(rows[:22]), "fables.jsonl": json_lines(rows[22:])}
    release.write_inputs(CONFIG, files | {"my.py": FUNCTIONS})
    tiny_encoder = release.helper("benchmarks/tiny_encoder.py", "tiny_encoder")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "max_position_embeddings": 32}
    tiny_encoder(release.study / "encoder", ["The", *WORDS], **sizes)


def write_expected(release):
    study = release.imported().load("results")
    from contents import column_digests, plotted

    runs = sorted(str(path) for path in Path("results/models").glob("*/*/*"))
    release.write_expected(
        runs=release.summaries(runs),
        probe=PROBE,
        names={name: getattr(study, name) for name in ("corpora", "experiments", "systems")},
        scores=column_digests(study.scores()),
        plots={name: plotted(study.plot(name)) for name in study.experiments},
        compared=[{"of": one, "rows": study.compare(*one).to_dicts()} for one in COMPARED],
    )


if __name__ == "__main__":
    with making("4368d15", "release-0.2.0.tar.xz") as release:
        write_inputs(release)
        with fixed_endpoint(release.helper("tests/probes/server.py", "Handler")):
            release.run_study("all", "exports")
        release.command(*PROBE)
        write_expected(release)
