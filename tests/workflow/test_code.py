import ast
import json
import subprocess
import sys

from benchmarks.tiny_encoder import tiny_encoder
from extsum.engine.code import SOURCE, UNHASHED, is_folder, modules_of
from extsum.engine.stage import all_stages
from extsum.families import FAMILIES
from extsum.io.plugins import plugin_hash
from tests.forked import APART
from tests.studies import WORDS, Study, random_rows, write_rows

PACKAGE = SOURCE / "extsum"
STAGES = all_stages()


def imported_by(*modules):
    """Return what a fresh Python has loaded after importing some modules."""
    code = f"import sys, json, {', '.join(modules)}; print(json.dumps(list(sys.modules)))"
    return set(json.loads(subprocess.check_output([sys.executable, "-c", code])))


def test_every_stages_hash_covers_the_code_that_its_jobs_load(tmp_path):
    systems = [
        "textrank",
        "oracle-forward",
        "cnn-seq2seq+no-nouns+shuffled",
        "pretrained-rnn",
        "neusum-2",
        "bertsum",
        "concepts",
        "mine",
    ]
    (tmp_path / "my.py").write_text("def first(sentences): return sentences[0]")
    folded = {"path": "other.jsonl", "tokenized": True, "split": {"folds": 2}}
    study = Study.small(
        tmp_path,
        systems={"mine": {"function": {"file": "my.py", "name": "first"}}},
        experiments={
            "small": {"systems": systems, "probes": ["slide", "no-nouns"]},
            "moved": {
                "systems": ["avg-rnn"],
                "train_on": ["other"],
                "sweep": {"oracle.order": [1]},
            },
        },
        corpora={"other": {"path": "other.jsonl", "tokenized": True}, "folded": folded},
        training={"epochs": 1},
        finetune={"model": str(tiny_encoder(tmp_path / "tiny", WORDS))},
        bertscore={"model": "sentence-transformers/all-MiniLM-L6-v2", "layer": 1},
    )
    write_rows(tmp_path / "other.jsonl", random_rows(10, seed=1))
    exports = ["results/exports/mine/textrank/test.csv", "results/exports/mine/small.edits.jsonl"]
    moved = [
        "results/corpora/mine/transfer/other/test.json",
        "results/predictions/mine/avg-rnn@sweep-moved/test.parquet",
    ]
    values = ["fragments/textrank/probes/small", "bertscore/textrank/test"]
    metrics = [f"results/metrics/mine/{name}.parquet" for name in values]
    env = {"PYTHONPATH": str(SOURCE), APART: "1"}  # so that nothing of extsum is loaded beforehand
    work = study.call("all", *exports, *moved, *metrics, env=env).work
    joined = "results/predictions/folded/pretrained-rnn/test.parquet"
    work += study.changed(run={"corpora": ["folded"]}).call(joined, env=env).work
    assert {done["job"].partition("/")[0] for done in work} == STAGES.keys() - {"check_gpu"}
    around_it = imported_by(
        *(f"extsum.engine.{name}" for name in ("shared_process", "cache.contents"))
    )
    for done in (done for done in work if not STAGES[done["job"].partition("/")[0]].fetches):
        hashed = {
            name for target in done["code"] if not is_folder(target) for name in modules_of(target)
        }
        loaded = {name for name in done["modules"] if not is_folder(name)}
        assert loaded - around_it - {*UNHASHED} <= hashed, done["job"]


def test_a_new_model_or_oracle_is_in_no_other_hash():
    hashed = {module for stage in STAGES.values() for module in modules_of(stage.function)}
    assert not [m for m in hashed if ".extractors." in m or m == "extsum.oracles.greedy"]


DATA = ast.Constant | ast.Tuple | ast.List | ast.Set | ast.Dict | ast.Name | ast.Starred | ast.Load


def test_the_unhashed_package_files_hold_only_tables():
    for path in PACKAGE.glob("*/**/__init__.py"):
        for statement in ast.parse(path.read_text()).body:
            assert isinstance(statement, ast.Expr | ast.Assign), path
            assert all(isinstance(node, DATA) for node in ast.walk(statement.value)), path


def test_planning_imports_no_heavy_library():
    loaded = imported_by(
        *(f"{folder}.family" for folder in FAMILIES.values()),
        "extsum.study.running.study_run",
        "extsum.cli.main",
        "extsum.engine.job",
    )
    assert not loaded & {"torch", "spacy", "numba", "polars", "pyarrow", "scipy"}


def test_training_and_predicting_run_on_a_bare_gpu_image():
    loaded = imported_by(
        "extsum.nn.training.train",
        "extsum.families.predictions",
        "extsum.families.networks.prepared_ranker",
        "extsum.engine.cache.contents",
        "extsum.engine.cache.seeds",
        "extsum.engine.job",
        "extsum.families.kedzie.learner",
        "extsum.families.neusum.learner",
    )
    assert not loaded & {"spacy", "polars", "pydantic", "snakemake", "nltk", "lxml", "requests"}


def test_only_what_python_runs_counts(tmp_path):
    texts = [
        '"""A."""\ndef f(x):\n    """B."""\n    return x + 1',
        "def f(x):  # C\n\n  return (x+1)",
    ]
    hashes = []
    for number, text in enumerate([*texts, "def f(x):\n    return x + 2"]):
        (path := tmp_path / f"{number}.py").write_text(text)
        hashes.append(plugin_hash(path))
    assert hashes[0] == hashes[1] != hashes[2]
