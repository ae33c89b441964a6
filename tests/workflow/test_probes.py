"""Probes and live systems in a study."""

import json
import shutil

import polars as pl
import pytest

import extsum
from tests.probes.server import chat_server
from tests.report.pages import headline
from tests.report.typesetting import typeset_study
from tests.studies import Study, random_rows, write_rows

MINE = """
from pathlib import Path

def last(sentences):
    with Path("calls").open("a") as file:
        file.write("x")
    return [len(sentences) - 1]

def swap(sentences):
    return [1, 0, *range(2, len(sentences))]
"""
TRAINED = ["avg-position-only", "avg-sentence-only", "neusum-2"]


def rows(count=80):
    """The summary is the third sentence."""
    return [row | {"summary": row["text"][2]} for row in random_rows(count)]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = Study.small(
        tmp_path_factory.mktemp("probes"),
        run={"experiments": ["small", "plain"]},
        seeds=[1, 2],
        budget={"words": 6},
        training={"epochs": 6, "learning_rate": 0.03},
        model={"mlp_size": 16},
        systems={"mine": {"function": {"file": "my.py", "name": "last"}}},
        probes={"swap": {"file": "my.py", "name": "swap"}},
        experiments={
            "small": {
                "systems": [*TRAINED, "lead", "mine", "oracle"],
                "probes": ["shuffle", "swap"],
                "control": "lead",
            },
            "plain": {"systems": ["lead", "mine"]},
        },
        corpora={"mine": {"budget": {"words": 6}, "split": {"test": 0.5}}},
    )
    write_rows(study.folder / "data" / "rows.jsonl", rows())
    (study.folder / "my.py").write_text(MINE)
    return study.run()


def scores(study, metric, probe):
    table = study.table("small").filter(pl.col("probe").eq_missing(probe), metric=metric)
    return dict(table["system", "score"].iter_rows())


def test_the_controls_follow_what_they_can_see(study):
    slot, sentence = (scores(study, f"follows_{what}", "shuffle") for what in ("slot", "sentence"))
    assert slot.keys() == {*TRAINED, "lead", "mine"}
    assert [slot[name] for name in ("avg-position-only", "lead", "mine")] == pytest.approx(
        [100] * 3
    )
    assert sentence["avg-sentence-only"] == pytest.approx(100)
    page = study.results / "report.html"
    assert ". mine follows mostly position" in headline(page, "mine")


def test_the_probes_see_the_same_models_as_the_ordinary_rows(study):
    for system, score in scores(study, "rouge2_r", None).items():
        if system != "oracle":
            cases = pl.read_parquet(study.results / f"scores/mine/{system}/probes/small.parquet")
            assert 100 * cases.filter(probe="")["rouge2_r"].mean() == pytest.approx(score), system
    probed = study.table("small").filter(probe="swap", metric="rouge2_r")
    assert probed["control"].to_list() == probed["system"].to_list()


def test_findings_and_cases_are_stored(study):
    findings = json.loads((study.results / "findings.json").read_text())
    verdicts = {one["question"]: one["verdict"] for one in findings}
    assert verdicts["whether mine follows position"] == "effect"
    assert verdicts["whether the probe swap changes the score of mine"] == "negligible"
    assert "whether avg-position-only follows position" not in verdicts
    assert "`mine` is the Python function `last`." in (study.results / "methods.md").read_text()
    assert "mine, small: avg-position-only" in (study.results / "viewer.html").read_text()


def test_a_control_gives_paired_differences_in_tables_findings_and_python(study):
    rows = study.table("small").filter(metric="follows_slot", control="lead")
    assert set(rows["system"]) == {*TRAINED, "mine"}
    results = extsum.load(study.results)
    findings = results.findings().filter(kind="compared")
    (text,) = findings.filter(question="whether mine follows position more or less than lead")[
        "text"
    ]
    assert "the difference is +0 (" in text
    assert text.partition(":")[0] in (study.results / "report.html").read_text()
    (row,) = results.compare("mine", "lead", metric="use_of_last_sentence").to_dicts()
    (in_table,) = study.table("small").filter(system="mine", metric=row["metric"]).to_dicts()
    assert (row["verdict"], row["control_score"], row["documents"]) == ("effect", 0, 40)
    assert row["difference"] == pytest.approx(in_table["difference"])
    assert row["difference_low"] > in_table["difference_low"]  # it corrects for nothing
    both = results.compare("avg-position-only", "mine", probe="shuffle")
    assert both["metric"][:2].to_list() == ["follows_slot", "follows_sentence"]
    assert both["seeds"][0] == 2
    with pytest.raises(extsum.InputError, match="oracle has no cases for follows_slot"):
        results.compare("oracle", "lead", metric="follows_slot")
    for wrong in ({"probe": "shufle"}, {"corpus": "min"}):
        with pytest.raises(extsum.InputError, match=r"there is no \w+ '\w+' here; did you mean"):
            results.compare("mine", "lead", metric="follows_slot", **wrong)


def test_a_live_system_joins_an_ordinary_table_and_is_paid_once(study, tmp_path):
    assert study.row("plain", "mine")["documents"] == 40
    assert len((study.folder / "calls").read_text()) <= 40 * 4 + 20
    copy = study.copied(tmp_path / "copy", "calls")
    probes = ["shuffle", "swap", "reverse", "shuffle-parts"]  # no document has parts
    more = copy.changed(experiments={"small": {"probes": probes}})
    assert "mine gets at most 280 calls, less" in more.snakemake("small", "--dry-run")
    work = more.call("small").work
    assert {done["job"].partition("/")[0] for done in work} == {
        "perturb",
        "probe",
        "analyse_probes",
        "table",
    }
    assert 35 < len((copy.folder / "calls").read_text()) <= 40


def test_a_saved_run_is_probed_like_the_fit_that_it_was(study, tmp_path, monkeypatch):
    other = Study.small(
        tmp_path,
        systems={"saved": {"run": "run"}},
        experiments={"small": {"systems": ["saved"], "probes": ["shuffle"], "documents": 20}},
        corpora={"mine": {"columns": {"summary": None}}},
    )
    shutil.copytree(study.results / "models/mine/avg-position-only/1", tmp_path / "run")
    other.run()
    assert scores(other, "follows_slot", "shuffle") == {"saved": 100}
    assert other.table("small")["documents"].max() == 20  # of 40, which are all for testing
    monkeypatch.chdir(tmp_path)
    texts = [row["text"] for row in rows(20)]
    for system in ("run", extsum.Summarizer("run")):
        assert "position decides 100 " in extsum.probe(system, texts).headline


def test_an_endpoints_failures_are_counted_and_tried_again_by_the_next_run(tmp_path):
    *seen, _ = rows(1)[0]["text"]
    failing = " ".join(seen)
    with chat_server(lambda text, number: {"status": 400} if text == failing else {}) as server:
        endpoint = {"url": server.url, "model": "m", "key_variable": "MY_KEY"}
        study = Study.small(
            tmp_path,
            systems={"llm": {"endpoint": endpoint, "max_words": len(failing.split())}},
            experiments={"small": {"systems": ["lead", "llm"]}},
            corpora={"mine": {"path": {"test": "data"}}},
        )
        key = {"MY_KEY": "my-secret"}
        assert "for 1 document(s): failed with status 400 (id d0-0)" in study.snakemake(env=key)
        assert study.row("small", "llm")["documents"] == 39
        server.behave = lambda *_: None
        assert study.run(env=key).row("small", "llm")["documents"] == 40
        assert study.row("small", "llm")["hidden_sentences"] == 40
        assert len(server.requests) == 41
        assert study.stale() == set()
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert not [path for path in files if b"my-secret" in path.read_bytes()]


def test_a_system_that_cannot_be_called_gets_a_file_and_returns_one(tmp_path):
    experiment = {"systems": ["lead"], "probes": ["shuffle"]}
    study = Study.small(
        tmp_path, experiments={"small": experiment}, corpora={"mine": {"path": {"test": "data"}}}
    ).run(file := "results/exports/mine/small.edits.jsonl")
    edits = map(json.loads, (tmp_path / file).read_text().splitlines())
    write_rows(
        tmp_path / "llm.jsonl", ({"id": e["id"], "summary": e["sentences"][4]} for e in edits)
    )
    changes = {"systems": {"llm": {"summaries": "llm.jsonl", "max_words": 30}}}
    study = study.changed(**changes, experiments={"small": {"systems": ["llm"]}}).run("small")
    assert scores(study, "follows_slot", "shuffle") == {"llm": 100}
    assert "leaves out 17% of the sentences" in (study.results / "tables/small.md").read_text()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"systems": {"llm": {"endpoint": {"model": "m"}}}}, "endpoint.url: this key is required"),
        ({"systems": {"x": {"run": "a", "prompt": "{text}"}}}, "has no use for it"),
        ({"experiments": {"small": {"probes": ["shufle"]}}}, "did you mean 'shuffle'"),
        ({"experiments": {"small": {"documents": 5}}}, "there are no `probes`"),
        ({"corpora": {"mine": {"columns": {"summary": None}}}}, "has no references"),
    ],
)
def test_a_config_that_cannot_work_is_refused(tmp_path, changes, message):
    with pytest.raises(extsum.InputError, match=message):
        Study.small(tmp_path, **changes).needed()


def test_the_tables_and_methods_fit_a_paper(study, tmp_path):
    assert "Kedzie" in typeset_study(study.results, tmp_path)


def test_traits_take_the_answers_of_position(tmp_path):
    study = Study.small(
        tmp_path,
        run={"experiments": ["traits", "position"]},
        systems={"mine": {"function": {"file": "my.py", "name": "last"}}},
        experiments={"position": {"systems": ["mine", "lead"], "documents": 12}},
        corpora={"mine": {"path": {"test": "data"}}},
    )
    (tmp_path / "my.py").write_text(MINE)

    def probing(study):
        return {job.name for job in study.needed("all") if job.name.startswith(("probe", "pert"))}

    alone = probing(study.changed(run={"experiments": ["position"]}))
    assert probing(study) == alone and len(alone) == 3
    (added,) = {
        name for name in probing(study.changed(experiments={"traits": {"also": ["random"]}}))
        if name.startswith("probe/")
    } - alone  # fmt: skip
    assert "random" in added
    study.run()
    assert set(study.table("traits").filter(metric="favours_central")["system"]) == {"mine", "lead"}
    assert "follows_slot" not in study.table("traits")["metric"]
    assert "Which sentences a system favours" in (study.results / "tables/traits.md").read_text()
    findings = json.loads((study.results / "findings.json").read_text())
    assert [one["experiment"] for one in findings if one["kind"] == "traits"] == ["traits"]
    assert {"traits.svg", "recall.svg"} <= {p.name for p in study.results.glob("report-plots/*/*")}
    assert findings[0]["kind"] == "position"
    compared = extsum.load(study.results).compare("mine", "lead", metric="favours_central")
    assert compared["documents"].to_list() == [12]
    with pytest.raises(extsum.InputError, match="favours_quotations of mine is void: no document"):
        extsum.load(study.results).compare("mine", "lead", metric="favours_quotations")
    methods = (study.results / "methods.md").read_text()
    assert methods.count("We edited") == 1 and "for having a trait" in methods
    # Without `position` it makes its own shuffles, whose answers are stored.
    calls = (tmp_path / "calls").read_text()
    study.changed(run={"experiments": ["traits"]}).run()
    assert (tmp_path / "calls").read_text() == calls
