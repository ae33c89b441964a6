"""The text that the benchmarks use, and running the workflow on it."""

import json
import lzma
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from benchmarks.sizes import IS_TINY, REPEATS, sized
from extsum.corpora.readers import aclsum
from extsum.corpora.records import RawDocument
from extsum.io.downloads.cache import locate

ROOT = Path(__file__).parents[1]
CODES = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "``": '"', "''": '"'}
STORIES = sized(11_490, 200)
Row = dict[str, Any]


@cache
def rows() -> list[Row]:
    """CNN/DailyMail's test split, cut at full stops; without it, ACLSum repeated."""
    if not (folder := os.environ.get("EXTSUM_TEST_DATA")):
        print("EXTSUM_TEST_DATA is not set, so the text is ACLSum's.", file=sys.stderr)
        papers = [d for d in aclsum.read([locate("aclsum")], None) if isinstance(d, RawDocument)]
        repeated = islice(cycle(papers), STORIES)
        return [{"text": d.paragraphs, "summary": d.references[0]} for d in repeated]
    with lzma.open(Path(folder, "cnndm-test.jsonl.xz"), "rt", encoding="utf-8") as file:
        return [
            {
                "text": re.split(r"(?<= [.!?]) (?![\"')])", _restored(row["article"])),
                "summary": _restored(row["reference"]).splitlines(),
            }
            for row in map(json.loads, islice(file, STORIES))
        ]


def _restored(text: str) -> str:
    return re.sub("|".join(CODES), lambda code: CODES[code[0]], text).strip()


def write_rows(path: Path, items: Iterable[Row]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        file.writelines(json.dumps(item) + "\n" for item in items)
    return path


def write_vectors(path: Path, items: Iterable[Row]) -> Path:
    """Random vectors of GloVe's size: their values do not change the time."""
    words = {word.lower() for item in items for line in item["text"] for word in line.split()}
    rng = np.random.default_rng(0)
    pool = [" ".join(f"{x:.3f}" for x in rng.normal(0, 0.4, 200)) for _ in range(1000)]
    path.write_text("".join(f"{word} {pool[i % 1000]}\n" for i, word in enumerate(sorted(words))))
    return path


def encoder(name: str, folder: Path) -> str | Path:
    """Return a model's name on the hub or, at the tiny size, the folder of a random one."""
    if not IS_TINY:
        return name
    from benchmarks.tiny_encoder import tiny_encoder

    words = {word for row in rows() for line in row["text"] for word in line.split()}
    return tiny_encoder(folder / "encoder", sorted(words), limit=512)


def config(folder: Path, **corpus: Any) -> dict[str, Any]:
    return {
        "results": str(folder / "results"),
        "run": {"corpora": ["news"]},
        "seeds": [1],
        "share_process": False,  # as on a cluster, so that a job's memory is all its own
        "corpora": {"news": {"tokenized": True, "shards": 1} | corpus},
    }


def command(folder: Path, values: dict[str, Any], *arguments: str, cores: int = 1) -> list[str]:
    (folder / "study.yaml").write_text(json.dumps(values))
    options = ["--snakefile", str(ROOT / "Snakefile"), "--configfile", "study.yaml"]
    return [sys.executable, "-m", "snakemake", *arguments, *options, "--cores", str(cores)]


def snakemake(folder: Path, values: dict[str, Any], *arguments: str, cores: int = 1) -> float:
    """Return the seconds that it took."""
    return run(folder, *command(folder, values, *arguments, cores=cores)[1:])


def run(folder: Path, *arguments: object) -> float:
    start = perf_counter()
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(done.stderr[-3000:])
    return perf_counter() - start


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    """The least of several runs, which is the least disturbed."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def show(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    show(*columns)
    print("|---" * len(columns) + "|")
