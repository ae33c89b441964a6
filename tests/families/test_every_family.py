"""One set of checks for every family that picks sentences, and using its runs on new text."""

import json
import random
import shutil
from functools import cache
from importlib import import_module

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sentence_transformers import SentenceTransformer

import extsum
from benchmarks.tiny_encoder import tiny_encoder
from extsum.cli.main import main
from extsum.families import FAMILIES
from extsum.families.saved_run import WEIGHTS, SavedRun
from extsum.io.storage import Output, write_table
from extsum.nn.training.run_files import CURVE
from extsum.study.family import families
from extsum.text.pipelines import load_senter
from extsum.text.tag import Tagger
from tests import planted
from tests.families.with_toy import TOY, package_with_toy
from tests.imported import imported_by
from tests.studies import ROOT, Study, write_rows, write_vectors

NETWORKS = [
    "avg-rnn+no-verbs",
    "cnn-seq2seq+learned",
    "pretrained-rnn+no-adjectives",
    "neusum-2",
    "bertsum+no-verbs",
]
TRAINED = [*NETWORKS, "concepts", "ridge", "toy"]
SYSTEMS = ["lead", "random", "textrank", *TRAINED]
PROBED = {"probed": {"systems": SYSTEMS, "probes": ["reverse"]}}
PREDICTIONS = [f"results/predictions/mine/{system}/test.parquet" for system in SYSTEMS]
RIDGE = ROOT / "docs/examples/ridge.py"
WORDS = 7  # a sentence has as many
ROWS = [
    {
        "id": f"{number:03}",
        "text": " ".join(s.capitalize().replace(" .", ".") for s in row["text"]),
        "summary": row["summary"],
    }
    for number, row in enumerate(planted.rows("nouns", 100))
]


def padded_references(rows):
    return [{"id": row["id"], "summary": row["summary"] + " unrelated" * 20} for row in rows]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = Study.small(
        tmp_path_factory.mktemp("new"),
        corpora={"mine": {"tokenized": False, "budget": {"words": WORDS}}},
        systems={
            "llm": {"summaries": "llm.jsonl"},
            "ridge": {"ranker": {"file": str(RIDGE), "name": "Ridge", "options": {"alpha": 1}}},
        },
        experiments={"small": {"systems": ["lead", *NETWORKS, "llm"]}},
        training={"epochs": 4},
        model={"mlp_size": 32},  # fewer units often all die
        finetune={"model": str(tiny_encoder(tmp_path_factory.mktemp("tiny"), planted.WORDS))},
    )
    write_rows(study.folder / "data" / "rows.jsonl", ROWS)
    write_vectors(study.folder / "vectors.txt", planted.WORDS)
    outside = padded_references(ROWS)
    write_rows(study.folder / "llm.jsonl", random.Random(0).sample(outside, len(outside)))
    study.env = package_with_toy(tmp_path_factory.mktemp("package"))
    cases = (f"results/scores/mine/{system}/probes/probed.parquet" for system in SYSTEMS)
    study.changed(experiments=PROBED).run("small", *PREDICTIONS, *cases, env=study.env)
    return study


@pytest.fixture(scope="module")
def again(study, tmp_path_factory):
    """The same study, with every model trained and every prediction made once more."""
    copy = study.copied(tmp_path_factory.mktemp("again") / "study").changed(experiments=PROBED)
    return copy.run(*PREDICTIONS, "--forcerun", "train", "predict", env=study.env)


@pytest.fixture(scope="module", autouse=True)
def pipelines_loaded_once():
    """Each `Summarizer` would spend over a second on its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("extsum.text.splitter.load_senter", cache(load_senter))
        patch.setattr("extsum.families.networks.text_ranker.Tagger", cache(Tagger))
        yield


@pytest.fixture
def knowing_toy(monkeypatch):
    monkeypatch.setattr("extsum.families.__path__", [*extsum.families.__path__, str(TOY.parent)])
    monkeypatch.setitem(families(), "toy", import_module("extsum.families.toy.family").Toy("toy"))


def predictions_of(study, system):
    return pl.read_parquet(study.results / "predictions/mine" / system / "test.parquet")


def test_every_family_that_picks_sentences_is_checked(study):
    runs = (study.results / "models/mine" / system / "1" for system in TRAINED)
    checked = {"baselines", *(SavedRun(run).family for run in runs)}
    assert FAMILIES.keys() - checked == {"oracles", "outside", "live"}


@pytest.mark.parametrize("system", SYSTEMS)
def test_it_is_repeatable(study, again, system):
    assert_frame_equal(*(predictions_of(s, system) for s in (study, again)), check_exact=True)
    if system in TRAINED:
        first, second = (s.results / "models/mine" / system / "1" / WEIGHTS for s in (study, again))
        assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("system", SYSTEMS)
def test_it_keeps_to_its_budget(study, system):
    """Its last sentence is the first to reach the budget. NeuSum's is its number of steps."""
    documents = pl.read_parquet(study.results / "corpora/mine/test.parquet")["sentences"]
    for sentences, picks in zip(documents, predictions_of(study, system)["picks"], strict=True):
        words = [len(sentences[pick].split()) for pick in picks]
        assert len(set(picks)) == len(picks)
        if system == "neusum-2":
            assert len(picks) == 2
        else:
            assert sum(words[:-1]) < WORDS <= sum(words)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_probes_get_the_workflows_picks(study, system):
    """The probes break a tie by the text and not by position, so equal scores may swap."""
    cases = pl.read_parquet(study.results / f"scores/mine/{system}/probes/probed.parquet")
    rows = predictions_of(study, system).join(cases.filter(probe=""), on="id")
    for scores, picks, used in rows["scores", "picks", "used"].iter_rows():
        assert [scores[place] for place in used] == [scores[pick] for pick in picks]
    assert len(rows) == 10


@pytest.mark.parametrize("system", [name for name in SYSTEMS if name != "random"])
def test_a_copied_run_gives_the_workflows_scores_and_picks(study, tmp_path, knowing_toy, system):
    """`Summarizer` has no `random`."""
    model, options = system, {"words": WORDS}
    if system in TRAINED:
        model = shutil.copytree(study.results / "models/mine" / system / "1", tmp_path / "run")
        options = {"vectors": study.folder / "vectors.txt", "code": [RIDGE]}
    summarizer, texts = extsum.Summarizer(model, **options), {r["id"]: r["text"] for r in ROWS}
    for row in (predictions := predictions_of(study, system)).iter_rows(named=True):
        summary = summarizer.summarize(texts[row["id"]])
        assert summary.picks == row["picks"]
        # In bfloat16, a sentence's vector is rounded differently in a batch of another size.
        error = 5e-3 if system.startswith("pretrained") else 1e-4
        assert summary.scores == pytest.approx(row["scores"], abs=error)
    assert len(predictions) == 10


@pytest.mark.parametrize("system", ["concepts", "cnn-seq2seq+learned"])
def test_a_table_gets_the_workflows_picks_on_two_cores(study, tmp_path, monkeypatch, system):
    monkeypatch.setattr("extsum.api.summarizer.BATCH_TEXTS", 16)
    table, out = study.folder / "data/rows.jsonl", tmp_path / "out.parquet"
    run = study.results / "models/mine" / system / "1"
    main(["summarize", str(table), "--model", str(run), "--out", str(out), "--cores", "2"])
    written, predictions = pl.read_parquet(out), predictions_of(study, system).select("id", "picks")
    assert written["id"].to_list() == [row["id"] for row in ROWS]
    assert set(map(str, predictions.rows())) < set(map(str, written["id", "picks"].rows()))


def test_concepts_summarises_without_torch_or_xgboost(study, tmp_path):
    (path := tmp_path / "text.txt").write_text(ROWS[0]["text"])
    run = study.results / "models/mine/concepts/1"
    expected = extsum.Summarizer(run).summarize(ROWS[0]["text"]).text
    printed, imported = imported_by("summarize", path, "--model", run)
    assert printed == expected + "\n"
    assert not imported & {"torch", "xgboost"}


def test_a_systems_folder_gives_the_seed_that_is_best_on_validation(study, tmp_path):
    for seed, score in (("2", 0.3), ("3", None), ("10", 0.3), ("1", 0.2)):
        run = shutil.copytree(study.results / "models/mine/concepts/1", tmp_path / seed)
        write_table(Output(run / "curve.parquet", {"validation": score}), CURVE, [])
    assert extsum.Summarizer(tmp_path).run.folder.name == "2"
    epochs = [{"validation": 0.1, "kept": False}, {"validation": 0.4, "kept": True}]
    write_table(Output(tmp_path / "3/curve.parquet"), CURVE, epochs)
    assert extsum.Summarizer(tmp_path).run.folder.name == "3"
    (tmp_path / "10/curve.parquet").unlink()
    with pytest.raises(extsum.InputError, match=r"10 has no curve\.parquet"):
        extsum.Summarizer(tmp_path)


def test_a_network_is_sent_to_a_gpu_that_it_was_given(study, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    monkeypatch.setattr("extsum.engine.devices._why_no_gpu", lambda: "it has no driver")
    run = study.results / "models/mine/cnn-seq2seq+learned/1"
    with pytest.raises(extsum.InputError, match=r"was given a GPU .* it has no driver"):
        extsum.Summarizer(run)
    assert extsum.Summarizer(run, device="cpu").summarize(["It ran."]).picks == [0]


def test_an_outside_system_gets_the_same_cut_and_tests_and_its_length_is_flagged(study):
    assert study.row("small", "llm", "rouge1_p")["score"] == 100
    assert study.row("small", "lead")["p_value"] < 1
    assert "the summaries of llm have 27 words" in (study.results / "tables/small.md").read_text()


def test_an_outside_system_without_any_test_document_is_an_error(study):
    nulls = [{"id": row["id"], "summary": None} for row in ROWS[1:50]]
    write_rows(study.folder / "short.jsonl", [{"id": "000", "summary": "One."}, *nulls])
    short = study.changed(systems={"short": {"summaries": {"mine": "short.jsonl"}}})
    printed = short.snakemake("results/scores/mine/short/test.parquet", fails=True)
    assert (
        "short.jsonl has a summary for none of the 10 test documents, whose ids are such" in printed
    )


def test_a_report_leaves_an_outside_system_out_where_it_has_no_file(tmp_path):
    both = Study.small(
        tmp_path,
        run={"corpora": ["mine", "other"]},
        corpora={"other": {"path": "data", "tokenized": True}},
        systems={"llm": {"summaries": {"mine": "llm.jsonl"}}},
        experiments={"small": {"systems": ["lead", "llm"]}},
    )
    rows = [row | {"id": f"d{number}"} for number, row in enumerate(planted.rows("nouns", 100))]
    write_rows(tmp_path / "data" / "rows.jsonl", rows)
    write_rows(tmp_path / "llm.jsonl", padded_references(rows))
    both.run()
    assert (both.results / "report.html").read_text().count("llm beats lead.") == 1


def test_a_run_remembers_how_its_text_was_read(study, tmp_path):
    run = shutil.copytree(study.results / "models/mine/cnn-seq2seq+learned/1", tmp_path / "run")
    settings = json.loads((run / "settings.json").read_text())
    assert settings["text"] == {
        "language": None,
        "tokenized": False,
        "line_breaks": "paragraph",
        "presplit": False,
        "trigram_blocking": False,
    }
    settings["text"] |= {"tokenized": True, "line_breaks": "sentence"}
    (run / "settings.json").write_text(json.dumps(settings))
    text = "A dog-like cat ran . It fell\nand slept ."
    told = extsum.Summarizer(run, tokenized=True).summarize(text)
    summary = extsum.Summarizer(run).summarize(text)
    assert summary.sentences == ["A dog-like cat ran . It fell", "and slept ."]
    assert summary == told != extsum.Summarizer(run, tokenized=False).summarize(text)
    bare = "A dog-like cat\ndidn't"  # no mark says that it is not tokenised
    assert extsum.Summarizer(run).summarize(bare) == extsum.Summarizer(
        run, tokenized=True
    ).summarize(bare)
    raw = text.replace(" .", ".")
    assert extsum.Summarizer(run).summarize(raw) == extsum.Summarizer(
        run, tokenized=False
    ).summarize(raw)


def test_trigram_blocking_retrains_nothing(study):
    also = study.changed(experiments={"small": {"also": ["neusum-2+blocking"]}})
    assert also.stale_stages("small") == {"predict": 1, "score": 1, "analyse_scores": 1, "table": 1}
    printed = study.changed(trigram_blocking=True).snakemake("small", "--dry-run")
    assert "Trainings: 0 new, 5 from the cache." in printed


def test_the_pretrained_encoder_sees_which_sentence_is_about_a_person(study):
    assert study.row("small", "pretrained-rnn+no-adjectives")["score"] > 80


def test_a_run_asks_for_its_vectors_and_refuses_others(study, tmp_path):
    run = shutil.copytree(study.results / "models/mine/neusum-2/1", tmp_path / "run")
    with pytest.raises(extsum.InputError, match=r"needs vectors\.txt .* --vectors"):
        extsum.Summarizer(run)
    with pytest.raises(extsum.InputError, match="differs from the vectors"):
        extsum.Summarizer(run, vectors=write_vectors(tmp_path / "other.txt"))


@pytest.mark.parametrize("count", [0, 1, 10, 5000])
@pytest.mark.parametrize("model", ["textrank", "cnn-seq2seq+learned"])
def test_the_command_handles_any_number_of_sentences(study, tmp_path, capsys, model, count):
    (path := tmp_path / "my text.txt").write_text(
        "\ufeff" + "The old dog moved the table. " * count
    )
    model = model if model == "textrank" else str(study.results / "models/mine" / model / "1")
    main(["summarize", str(path), "--model", model, "--sentences", "2", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert (len(found["scores"]), len(found["picks"])) == (count, min(count, 2))
    assert found["summary"].splitlines() == ["The old dog moved the table."] * min(count, 2)


def test_a_copy_of_a_download_or_of_the_encoder_must_be_the_runs_own(study, tmp_path, spacy_model):
    run = study.results / "models/mine/pretrained-rnn+no-adjectives/1"
    extsum.Summarizer(run, splitter=spacy_model)
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    with pytest.raises(extsum.InputError, match="differs from the splitter"):
        extsum.Summarizer(run, splitter=spacy_model / "vocab")
    model.save(str(tmp_path))
    extsum.Summarizer(run, pretrained=tmp_path)
    next(model.parameters()).data *= -1
    model.save(str(tmp_path))
    with pytest.raises(extsum.InputError, match="which the run was trained with"):
        extsum.Summarizer(run, pretrained=tmp_path)
