import json
import shutil

import nbformat
import polars as pl
import pytest
from nbclient import NotebookClient

import extsum
from tests.studies import ROOT, Study, random_rows, write_rows

PAIRS = {"pair": ("avg-rnn", "lead"), "blocked": ("avg-rnn+blocking", "avg-rnn")}


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    experiments = {name: {"systems": [a], "control": b} for name, (a, b) in PAIRS.items()}
    experiments["position"] = {
        "systems": ["textrank", "avg-rnn"],
        "probes": ["shuffle"],
        "documents": 15,
    }
    experiments["baselines"] = {"systems": ["lead", "oracle"]}
    study = Study.small(
        tmp_path_factory.mktemp("load"),
        seeds=[1, 2, 3],
        probe_seeds=[4],
        run={"experiments": list(experiments)},
        experiments=experiments,
        corpora={"mine": {"split": {"test": 0.5}}},
    )
    return study.run()


@pytest.fixture
def results(ran):
    return ran.results


@pytest.fixture
def study(results):
    return extsum.load(results)


def test_findings_and_tables_are_the_studys_own(study, results):
    assert study.findings("mine").to_dicts() == json.loads((results / "findings.json").read_bytes())
    assert study.table("pair").equals(pl.read_parquet(results / "tables/pair.parquet"))
    assert study.corpora == ["mine"]


def test_scores_name_their_corpus_and_system_and_average_to_the_table(study):
    means = dict(study.scores().group_by("system").agg(100 * pl.mean("rouge2_r")).rows())
    for system, score in study.table("pair").filter(metric="rouge2_r")["system", "score"].rows():
        assert means[system] == pytest.approx(score)
    assert set(study.scores(system="avg-rnn")["corpus", "seed"].rows()) == {
        ("mine", seed) for seed in (1, 2, 3)
    }


@pytest.mark.parametrize("experiment", PAIRS)
def test_a_comparison_equals_that_of_a_table_with_only_this_pair(study, experiment):
    ours = study.compare(*PAIRS[experiment]).row(0, named=True)
    rows = study.table(experiment).filter(metric=ours["metric"]).drop_nulls("control")
    for column in ("score", "difference", "difference_low", "difference_high", "p_value_seeds"):
        assert ours[column] == pytest.approx(rows[column].item())


def test_a_plot_is_a_figure_of_the_systems(study):
    labels = study.plot("pair").axes[0].get_yticklabels()
    assert {label.get_text() for label in labels} == {"avg-rnn", "lead"}


def test_a_wrong_name_or_folder_gets_the_right_one(study, results):
    with pytest.raises(extsum.InputError, match="avg-rnn"):
        study.compare("avg-rn", "lead")
    with pytest.raises(extsum.InputError, match=f"Did you mean {results}"):
        extsum.load(results.parent)


def test_the_methods_state_the_settings_and_cite_what_they_name(results):
    text = (results / "methods.md").read_text()
    for words in (
        "budget of a summary was 12 words",
        "number of seeds was 3. Under the probes, the number of seeds was 4.",
        "rate was 0.01",
        "edited 15 of the documents with the probe `shuffle`, and had `textrank` and `avg-rnn`",
    ):
        assert words in text
    assert f"`{extsum.load(results).table('pair')['signature'][0]}`" in text
    assert "approximate randomisation" in text
    assert "Bold and daggers follow the intervals" in text
    cited = (results / "methods.bib").read_text()
    assert "mihalcea2004" in cited and "zhou2018" not in cited


def test_the_notebook_runs_and_shows_the_answer_and_a_picture(results, tmp_path):
    shutil.copytree(results, tmp_path / "results")
    (folder := tmp_path / "docs").mkdir()
    notebook = nbformat.read(ROOT / "docs/results.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert "<b>mine: " in shown[0]["text/html"]
    assert {"image/png", "image/svg+xml"} & shown[1].keys()


def test_scores_on_references_that_have_changed_since_are_never_compared(ran, tmp_path):
    later = ran.copied(tmp_path / "later")
    write_rows(
        later.folder / "data/rows.jsonl",
        [row | {"summary": row["text"][0]} for row in random_rows(40)],
    )
    study = extsum.load(later.run("baselines").results)
    assert (study.experiments, study.systems) == (["baselines"], ["lead", "oracle"])
    assert set(study.findings()["experiment"]) == {"baselines"}
    for call in (lambda: study.compare("avg-rnn", "lead"), lambda: study.table("pair")):
        with pytest.raises(extsum.InputError, match="from an earlier run"):
            call()
    shutil.rmtree(later.results / "state")
    shutil.rmtree(later.results / "manifests")
    with pytest.raises(extsum.InputError, match="scored on different documents"):
        study.compare("avg-rnn", "lead")
