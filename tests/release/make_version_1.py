"""Make `version-1.tar.xz`: a tiny study, as the first release wrote it.

    .venv/bin/python tests/release/make_version_1.py [ARCHIVE]

It takes the release's code from Git and the libraries from this Python, which should have the
versions in the release's `envs/constraints.txt`. It needs the extra `pretrained`. The archive
stands for what users already have, so a failing test is never a reason to make it again.
"""

import io
import json
import os
import random
import re
import socket
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import asdict
from pathlib import Path

import pyarrow.parquet as pq
import yaml
from pyarrow import feather

HERE = Path(__file__).resolve().parent
COMMIT = "dd2451f"
INPUT_TIME = 1_700_000_000  # job keys hold the inputs' times, and tar keeps only whole seconds
LEFT_OUT = (
    "results/logs",
    "results/manifests",
    "results/state/running",
    "results/report-plots",
    "workflow",
)

ADJECTIVES = ["old", "small", "red", "quiet"]
NOUNS = ["farmer", "dog", "teacher", "boat", "garden", "letter"]
VERBS = ["found", "painted", "followed", "carried"]
TEXT = (
    "The quiet teacher found a letter. A red boat followed the dog. "
    "The zebra sneezed twice. The old farmer painted a small garden. A dog carried the letter."
)
# Tokenised sentences spare the tests a load of spaCy for each run.
SENTENCES = [f"{sentence.strip()} ." for sentence in TEXT.split(".")[:-1]]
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


def documents():
    rng = random.Random(0)

    def sentence():
        first, second = rng.sample(NOUNS, 2)
        return f"The {rng.choice(ADJECTIVES)} {first} {rng.choice(VERBS)} a {second}."

    for number, split in enumerate(["train"] * 8 + ["valid"] * 2 + ["test"] * 4):
        text = [sentence() for _ in range(4)]
        summary = [rng.choice(text), sentence()]
        yield {"id": f"t{number}", "split": split, "text": " ".join(text), "summary": summary}
    # It is skipped, so that the notices have a row.
    yield {"id": "empty", "split": "train", "text": "", "summary": ["Nothing happened."]}


def write_inputs(study, release):
    rng = random.Random(0)
    rows = list(documents())
    outside = [{"id": row["id"], "summary": row["summary"][-1]} for row in rows]
    words = ["the", "a", ".", *ADJECTIVES, *NOUNS[:-1], *VERBS]  # one noun has no vector
    vectors = [" ".join([word, *(f"{rng.gauss(0, 1):.3f}" for _ in range(6))]) for word in words]
    files = {
        "config.yaml": yaml.safe_dump(CONFIG, sort_keys=False, default_flow_style=None),
        "tales.jsonl": "".join(json.dumps(row) + "\n" for row in rows),
        "outside.jsonl": "".join(json.dumps(row) + "\n" for row in outside),
        "vectors.txt": "\n".join(vectors) + "\n",
        "max_pool.py": (release / "docs/examples/max_pool.py").read_text(),
    }
    for name, content in files.items():
        (study / name).write_text(content)
        os.utime(study / name, (INPUT_TIME, INPUT_TIME))


def kept_files(study):
    for path in sorted(study.rglob("*")):
        name = path.relative_to(study)
        hidden = any(part.startswith((".", "__")) for part in name.parts)
        if path.is_file() and not hidden and not any(map(name.is_relative_to, LEFT_OUT)):
            yield path


def write_expected(study, release):
    """Record what the release itself reads from the study."""
    sys.path[:0] = [str(release / "src"), str(HERE)]
    from contents import describe

    import extsum

    assert Path(extsum.__file__).is_relative_to(release)
    os.chdir(study)
    runs = {}
    for model in MODELS:
        folder = f"results/models/tales/{model}/1"
        summarizer = extsum.Summarizer(folder, tokenized=True, code=["max_pool.py"])
        summary = summarizer.summarize(SENTENCES)
        runs[folder] = {"picks": summary.picks, "scores": summary.scores}
    first = next(iter(runs))
    raw = extsum.Summarizer(first).summarize(TEXT)
    table = pq.read_table("results/tables/kinds.parquet").to_pylist()
    expected = {
        "commit": COMMIT,
        "sentences": SENTENCES,
        "runs": runs,
        "raw": {"run": first, "text": TEXT, **asdict(raw)},
        "rouge2_r": {row["system"]: row["score"] for row in table if row["metric"] == "rouge2_r"},
        "files": {str(path.relative_to(study)): describe(path) for path in kept_files(study)},
    }
    (study / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


def text_of(path):
    """Binary files are decoded: their cells are compressed, and their bytes spell short names."""
    if path.suffix in (".parquet", ".arrow"):
        table = pq.read_table(path) if path.suffix == ".parquet" else feather.read_table(path)
        return repr((dict(table.schema.metadata), table.to_pydict()))
    if path.suffix == ".safetensors":
        content = path.read_bytes()
        return content[8 : 8 + int.from_bytes(content[:8], "little")].decode()
    return path.read_text("utf-8")


def check_private(study, places):
    """Refuse a file that names a folder of this machine, or the machine."""
    names = [*map(str, places), socket.gethostname()]
    private = re.compile("|".join(rf"(?<![\w./]){re.escape(name)}\b" for name in names))
    for path in kept_files(study):
        if found := private.search(text_of(path)):
            sys.exit(f"{path.relative_to(study)} holds {found.group()}")


def pack(study, archive):
    def anonymous(member):
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        member.mode = 0o644
        return member

    with tarfile.open(archive, "w:xz", preset=9) as tar:
        for path in kept_files(study):
            tar.add(path, path.relative_to(study), filter=anonymous)


def make(archive, scratch):
    release, study = scratch / "release", scratch / "study"
    source = subprocess.check_output(["git", "archive", COMMIT], cwd=HERE.parents[1])
    with tarfile.open(fileobj=io.BytesIO(source)) as tar:
        tar.extractall(release, filter="data")
    study.mkdir()
    write_inputs(study, release)

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(release / "src")}
        subprocess.run([sys.executable, *arguments], cwd=study, env=environment, check=True)

    # `init` keeps our config and adds the Snakefile that the release's users have.
    python("-c", "from extsum.cli.main import main; main(['init', '.'])")
    python("-m", "snakemake", "all", "exports", "--cores", "2", "--quiet", "rules")
    write_expected(study, release)
    check_private(study, [scratch.parent, HERE.parents[1], Path.home(), sys.prefix])
    pack(study, archive)
    print(f"Wrote {archive}: {archive.stat().st_size // 1000} kB")


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve() if sys.argv[1:] else HERE / "version-1.tar.xz"
    with tempfile.TemporaryDirectory() as temporary:
        make(target, Path(temporary).resolve())
