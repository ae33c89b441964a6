import hashlib
import json
import shutil
from importlib.metadata import version

import pytest

from extsum.engine.machine import usable_cpus
from extsum.study.plan import StudyPlan
from extsum.study.running.changes import causes
from tests.studies import Study

TARGET = "results/analyses/curves.parquet"
SYSTEMS = {"longer": {"base": "avg-rnn", "training": {"epochs": 3}}}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = Study.small(tmp_path_factory.mktemp("provenance"), seeds=[1, 2], systems=SYSTEMS)
    study.printed = study.snakemake(TARGET, cores=1000)
    return study


@pytest.fixture
def copy(study, tmp_path):
    """Without `.snakemake`, and with each result older than what it was made from."""
    ignored = shutil.ignore_patterns(".snakemake", "results")
    shutil.copytree(study.folder, tmp_path / "copy", ignore=ignored)
    files = [path for path in study.results.rglob("*") if path.is_file()]
    for path in sorted(files, key=lambda path: -path.stat().st_mtime):
        (new := tmp_path / "copy" / path.relative_to(study.folder)).parent.mkdir(0o777, True, True)
        shutil.copyfile(path, new)
    return Study(tmp_path / "copy", study.config)


def test_a_run_takes_no_more_than_the_machine_has(study):
    assert f"on {usable_cpus()} core" in study.printed
    log = min(study.folder.glob(".snakemake/log/*")).read_text()
    assert "that this machine gives, and no more" in log
    assert "Provided resources: mem_mb=" in log


def test_the_manifest(study):
    (path,) = (study.results / "manifests").iterdir()
    manifest = json.loads(path.read_text())
    assert manifest["status"] == "finished"
    assert manifest["config"]["corpora"]["mine"]["training"]["learning_rate"] == 0.01
    assert manifest["config"]["systems"] == SYSTEMS
    assert manifest["versions"]["torch"] == version("torch")
    digest = hashlib.sha256((study.folder / "vectors.txt").read_bytes()).hexdigest()
    assert {"paths": ["vectors.txt"], "sha256": digest} in manifest["inputs"]
    train = manifest["rules"]["train"]
    assert train["jobs"] == train["jobs_of_this_run"] == 2
    assert train["seconds"] > train["longest_seconds"] > 0
    assert 50 < train["peak_memory_mb"] < 5000


def test_a_change_upstream_is_announced(study):
    printed = study.changed(corpora={"mine": {"min_words": 2}}).snakemake(TARGET, "--dry-run")
    assert "`min_words` changed from 0 to 2, which may replace 2 trained models." in printed
    assert "Trainings: 0 new, 2 new only if their remade inputs differ." in printed
    assert "Trainings: 2 new." in study.printed
    assert "replace" not in study.printed


def test_a_copy_reruns_nothing(copy):
    assert copy.jobs(TARGET) == set()


def test_a_copy_notices_a_changed_setting(copy):
    printed = copy.changed(training={"epochs": 3}).snakemake(TARGET, "--dry-run")
    assert "`training.epochs` changed from 2 to 3, which replaces 2 trained models." in printed


def test_a_copy_notices_a_dropped_input(copy):
    assert copy.changed(seeds=[2]).jobs(TARGET) == {"analyse_training"}


def test_a_copy_without_records_computes_nothing_and_refuses_a_newer_format(study, tmp_path):
    assert study.copied(tmp_path / "first", ".snakemake", "state").call(TARGET).work[1:] == []
    copy = study.copied(tmp_path / "second", ".snakemake", "state")
    settings = copy.results / "models/mine/avg-rnn/1/settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"format_version": 99}))
    printed = copy.snakemake(TARGET, "--dry-run", fails=True)
    assert "has format version 99" in printed
    assert "Traceback" not in printed


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"model": {"mlp_size": 7}}, "`model.mlp_size` changed from 5 to 7"),
        ({"corpora": {"mine": {"budget": {"words": 13}}}}, "`budget.words` changed from 12 to 13"),
        ({"oracle": {"order": 2}}, "The settings of the oracle changed"),
    ],
)
def test_changes_are_named_as_the_config_names_them(study, monkeypatch, change, said):
    monkeypatch.chdir(study.folder)
    wildcards = {"corpus": "mine", "system": "avg-rnn", "seed": "1"}
    studies = (study, study.changed(**change))
    keys = [StudyPlan(one.config).job("train", wildcards).key for one in studies]
    assert causes(*keys) == {said}
