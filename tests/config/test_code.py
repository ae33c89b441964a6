import ast
import json
import subprocess
import sys

import pytest

from extsum.config.code import SOURCE, UNHASHED, file_hash, modules_of
from extsum.config.stages import STAGES

PACKAGE = SOURCE / "extsum"
MAY_IMPORT = {
    "common": set(),
    "downloads": set(),
    "corpora": set(),
    "text": set(),
    "metrics": set(),
    "models": set(),
    "oracles": {"metrics"},
    "training": {"models", "metrics", "text", "corpora"},
    "evaluation": {"training", "oracles", "metrics", "corpora", "text", "models"},
    "inference": {"evaluation", "training", "text", "corpora", "downloads", "metrics"},
    "report": {"evaluation", "metrics", "corpora"},
}


def imported_by(*modules):
    """Return what a fresh Python has loaded after importing some modules."""
    code = f"import sys, json, {', '.join(modules)}; print(json.dumps(list(sys.modules)))"
    return set(json.loads(subprocess.check_output([sys.executable, "-c", code])))


@pytest.mark.parametrize("stage", ["ingest", "label", "train", "score", "table"])
def test_a_stages_hash_covers_what_it_imports(stage):
    target = STAGES[stage].target
    loaded = {
        name
        for name in imported_by(target.partition(":")[0])
        if name.startswith("extsum.") and not SOURCE.joinpath(*name.split(".")).is_dir()
    }
    assert len(loaded) > 3
    assert loaded - set(UNHASHED) <= set(modules_of(target))


def test_a_new_model_or_oracle_is_in_no_other_hash():
    hashed = {module for stage in STAGES.values() for module in modules_of(stage.target)}
    assert not [m for m in hashed if ".extractors." in m or m == "extsum.oracles.greedy"]


def test_the_unhashed_package_files_hold_only_tables():
    for path in PACKAGE.glob("*/**/__init__.py"):
        for statement in ast.parse(path.read_text()).body:
            assert isinstance(statement, ast.Expr | ast.Assign), path
            ast.literal_eval(statement.value)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_point_one_way(package):
    used = {
        node.module.split(".")[1]
        for path in (PACKAGE / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("extsum.")
    }
    assert used <= MAY_IMPORT[package] | {package, "common"}


def test_planning_imports_no_heavy_library():
    loaded = imported_by("extsum.config.plan", "extsum.cli.main", "extsum.cli.job")
    assert not loaded & {"torch", "spacy", "numba", "polars", "pyarrow", "scipy"}


def test_training_and_predicting_run_on_a_bare_gpu_image():
    loaded = imported_by(
        "extsum.training.train", "extsum.evaluation.predict_model", "extsum.cli.provenance"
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
        hashes.append(file_hash(path))
    assert hashes[0] == hashes[1] != hashes[2]
