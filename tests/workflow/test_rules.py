"""The rules and the stages' declarations describe one pipeline."""

import os
import shutil
import subprocess

import pytest

from extsum import InputError
from extsum.engine.stage import all_stages
from extsum.io.nested import leaves
from tests import forked
from tests.studies import ROOT, Study

EVERY_EXPERIMENT = ["baselines", "ablation", "shuffle", "oracles", "neusum", "position"]
TOO_MANY_SUBSETS = {
    "corpora": {"mine": {"budget": {"sentences": 2}}},
    "oracle": {"method": "exhaustive", "window": 200},
    "run": {"experiments": ["baselines"]},
}


def test_each_rule_names_all_that_its_jobs_read_and_write(tmp_path):
    also = {"shuffle": {"also": ["pretrained-rnn+no-nouns+shuffled", "bertsum+no-nouns+shuffled"]}}
    also |= {
        "baselines": {"also": ["live", "concepts"]},
        "position": {"also": ["live", "pretrained-rnn"]},
    }
    study = Study.small(tmp_path, run={"experiments": EVERY_EXPERIMENT}, experiments=also, shards=2)
    study = study.changed(systems={"live": {"huggingface": "any/model"}})
    arms = {"sweep": {"oracle.order": [1, 2]}, "train_on": ["other"], "probes": ["shuffle"]}
    folded = {"path": "data", "split": {"folds": 2}, "experiments": ["shuffle"]}
    corpora = {"other": {"path": "data"}, "folded": folded}
    study = study.changed(experiments={"ablation": arms}, corpora=corpora)
    study = study.changed(run={"corpora": ["mine", "folded"], "metrics": ["bertscore"]})
    study.config["corpora"]["mine"] |= {"paper_corpus": "reddit", "budget": {"words": 75}}
    ours = {job.name: job for job in study.needed() + study.needed("exports")}
    theirs = study.planned("all", "exports")
    assert theirs.keys() == ours.keys()
    files = [*ROOT.glob("workflow/rules/*.smk"), *ROOT.glob("src/extsum/families/*/rules.smk")]
    rules = "".join(path.read_text() for path in files)
    assert rules.count("stale=stage.if_stale") == len(all_stages()) - 1
    assert {job.stage for job in ours.values()} == all_stages().keys() - {"check_gpu"}
    read_words = {job.stage for job in ours.values() if "rouge-metric" in job.key["versions"]}
    assert read_words == {
        *("label", "embed", "reward", "train", "predict", "score", "score_metric"),
        *("perturb", "probe", "probe_metric", "analyse_oracles", "expect_words"),
    }
    for name, job in ours.items():
        assert set(leaves(job.inputs, str)) <= set(theirs[name]["inputs"]), name
        assert set(theirs[name]["inputs"]) == {*job.origins, *job.waits_for}, name
        assert set(theirs[name]["outputs"]) == {
            path for slot, path in job.slots.items() if slot not in job.folders
        }, name


def test_an_experiment_that_is_not_selected_refuses_no_config(tmp_path):
    study = Study.small(tmp_path, **TOO_MANY_SUBSETS)
    assert "table/baselines" in study.jobs()
    printed = study.snakemake("neusum", "--dry-run", fails=True)
    assert "exhaustive would try more than" in printed
    assert "Traceback" not in printed
    with pytest.raises(InputError, match="exhaustive would try more than"):
        study.changed(run={"experiments": ["neusum"]}).needed()


def test_no_argument_grows_with_the_study(tmp_path):
    """Linux limits one argument to 128 KiB."""
    systems = {f"system-{number}": {"summaries": "data/rows.jsonl"} for number in range(200)}
    study = Study.small(tmp_path, systems=systems, experiments={"small": {"systems": [*systems]}})
    study = study.changed(corpora={"mine": {"accept": ["copied-references"]}})
    (job,) = [job for job in study.needed("small") if job.name == "analyse_scores/small"]
    assert len(str(job.key)) > 128 * 1024
    # The systems are all alike, so one's scores can stand for the others'.
    scores = job.inputs["paths"]["scores"]
    study.run(first := scores["mine test system-0"][0])
    for path in {paths[0] for paths in scores.values()} - {first}:
        (tmp_path / path).parent.mkdir()
        shutil.copy(tmp_path / first, tmp_path / path)
    study.run("results/tables/small.md", "--allowed-rules", "analyse_scores", "table")
    assert study.table("small")["system"].n_unique() == 200


def test_results_that_are_read_only_give_one_line(tmp_path):
    study = Study.small(tmp_path)
    study.results.mkdir(mode=0o555)
    command = study.command()
    if os.geteuid() == 0:  # root may write anywhere, unless it gives up that power
        if not shutil.which("setpriv"):
            pytest.skip("as root this needs setpriv, of util-linux")
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all", *command]
    done = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True)
    assert done.returncode
    assert "results: results is read-only" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("limit", "wakes"), [([], False), (["--max-jobs-per-timespan=50/1s"], True)]
)
def test_the_scheduler_sleeps_while_jobs_wait_unless_the_user_limits_their_starts(
    tmp_path, limit, wakes
):
    study = Study.small(tmp_path)
    (tmp_path / "Snakefile").write_text(
        f"include: {str(ROOT / 'Snakefile')!r}\n"
        "import threading\n"
        "threading.Timer.start = lambda timer: print('a timer was set')\n"
    )
    arguments = study.arguments("results/corpora/mine/documents.parquet", *limit)
    done = forked.snakemake(tmp_path, [*arguments, "--snakefile", "Snakefile"])
    assert done.status == 0
    assert ("a timer was set" in done.printed) == wakes


def test_the_scheduler_chooses_among_a_bounded_number_of_jobs(tmp_path):
    systems = ["lead", "random", "textrank", "lead-2"]
    study = Study.small(tmp_path, experiments={"small": {"systems": systems}})
    (tmp_path / "Snakefile").write_text(
        f"include: {str(ROOT / 'Snakefile')!r}\n"
        "from extsum.engine.supervision import internals\n"
        "internals.FEWEST_CANDIDATES = 1\n"
    )
    targets = [f"results/scores/mine/{name}/test.parquet" for name in systems]
    arguments = study.arguments(*targets, "--verbose", cores=1)
    done = forked.snakemake(tmp_path, [*arguments, "--snakefile", "Snakefile"])
    assert done.status == 0 and "Ready subsampled jobs: 2 " in done.printed
