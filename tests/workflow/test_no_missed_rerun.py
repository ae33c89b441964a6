"""After any edits to the config, the inputs, the code and the results, a run gives what it would
give from nothing."""

import json
import os
import random
import shutil
from importlib.util import cache_from_source
from pathlib import Path

import pytest

from extsum.io.storage import read_table
from tests.studies import Study, copy_source

# Each is the first seed of a sequence. EXTSUM_TEST_EDITS asks for more of them.
SEQUENCES = range(int(os.environ.get("EXTSUM_TEST_EDITS", 1)))
RUNS, EDITS_IN_A_RUN = 3, 4
SETTINGS = [
    *({"training": {"learning_rate": rate}} for rate in (0.01, 0.1)),
    *({"seeds": seeds} for seeds in ([1], [2], [1, 2])),
    *({"shards": count} for count in (1, 2)),
    *({"corpora": {"mine": {"budget": {"words": words}}}} for words in (12, 7)),
    *({"corpora": {"mine": {"sample": {"test": size}}}} for size in (2, 4)),
    *({"corpora": {"mine": {"accept": checks}}} for checks in ([], ["swapped"])),
    *({"trigram_blocking": value} for value in (False, True)),
]
# Most keep the file's size. Each is undone if it is drawn again.
INPUT_EDITS = [("data/rows.jsonl", "word11", "wrod11"), ("vectors.txt", "word12", "wrod12")]
CODE_EDITS = [
    ("src/extsum/families/kedzie/network.py", "by_score(logit)", "by_score(-logit)"),
    ("src/extsum/families/baselines/lead.py", "1 / np.", "1 * np."),
    ("src/extsum/nn/training/loop.py", "[self.seed, epoch]", "[epoch, self.seed]"),
    ("src/extsum/metrics/scoring_job.py", "[len(summary) for", "[len(summary) + 1 for"),
]


def swap(path, first, second):
    """Keep the file's time, as the worst of editors and copies do."""
    text, status = path.read_text(), path.stat()
    old, new = (first, second) if first in text else (second, first)
    assert old in text
    path.write_text(text.replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    Path(cache_from_source(path)).unlink(missing_ok=True)  # or Python would be misled


def damage(study, rng):
    folders = ("cache/*/*", "models/*/*/*", "corpora/mine", "predictions/*/*", "scores/*/*")
    folders += ("tables", "state", "state/jobs/**")
    files = sorted(
        path for path in study.results.glob(f"{rng.choice(folders)}/*") if path.is_file()
    )
    path, way = rng.choice(files), rng.choice(["delete", "zero", "cut", "replace"])
    content, status = path.read_bytes(), path.stat()
    half = len(content) // 2
    if way == "delete":
        path.unlink()
    else:
        alike = [other.read_bytes() for other in files if other.suffix == path.suffix]
        ways = {"zero": content[:half] + bytes(len(content) - half), "cut": content[:half]}
        path.write_bytes(ways.get(way) or rng.choice(alike))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    return f"{way} {path.relative_to(study.results)}"


def edit(study, rng):
    """Return the study, and what was done to it."""
    kind = rng.choice(["config", "config", "input", "code", "results", "results", "notes"])
    if kind == "config":
        return study.changed(**(change := rng.choice(SETTINGS))), change
    if kind == "results":
        return study, damage(study, rng)
    if kind == "notes":
        shutil.rmtree(study.folder / ".snakemake", ignore_errors=True)
        return study, "no .snakemake"
    name, first, second = rng.choice(INPUT_EDITS if kind == "input" else CODE_EDITS)
    swap(study.folder / name, first, second)
    return study, name


def content_of(path):
    if path.suffix == ".parquet":
        table = read_table(path)
        rows = table.select([name for name in table.column_names if name != "seconds"]).to_pylist()
        return list(map(repr, rows))  # so that NaN equals NaN
    return json.loads(path.read_bytes()) if path.suffix == ".json" else path.read_bytes()


@pytest.mark.parametrize("seed", SEQUENCES)
def test_results_equal_those_of_a_run_from_nothing(tmp_path, seed):
    rng, history = random.Random(seed), []
    study = Study.small(tmp_path / "study", experiments={"small": {"systems": ["lead", "avg-rnn"]}})
    copy_source(study.folder)
    env = {"PYTHONPATH": str(study.folder / "src")}
    study.run("small", env=env)
    for number in range(RUNS):
        for _ in range(EDITS_IN_A_RUN):
            study, what = edit(study, rng)
            history.append(what)
        study.run("small", env=env)
        fresh = study.copied(tmp_path / str(number), "results", ".snakemake", "src")
        jobs = fresh.call("small", env=env).jobs
        for path in (path for job in jobs.values() for path in job["outputs"]):
            if not path.endswith(".arrow"):  # their content reaches the weights
                assert content_of(study.folder / path) == content_of(fresh.folder / path), (
                    path,
                    history,
                )
