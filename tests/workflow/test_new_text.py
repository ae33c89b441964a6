"""Outside systems, trigram blocking, the pretrained encoder, and using a run on new text."""

import json
import random
import shutil

import polars as pl
import pytest
from sentence_transformers import SentenceTransformer

import extsum
from benchmarks.tiny_encoder import tiny_encoder
from extsum.cli.main import main
from tests import planted
from tests.studies import Study, write_rows, write_vectors

MODELS = [
    "avg-rnn+no-verbs",
    "cnn-seq2seq+learned",
    "pretrained-rnn+no-adjectives",
    "neusum-2",
    "bertsum+no-verbs",
]
ROWS = [
    {
        "id": f"{number:03}",
        "text": " ".join(s.capitalize().replace(" .", ".") for s in row["text"]),
        "summary": row["summary"],
    }
    for number, row in enumerate(planted.rows("nouns", 100))
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = Study.small(
        tmp_path_factory.mktemp("new"),
        corpora={"mine": {"tokenized": False, "budget": {"words": 7}}},
        systems={"llm": {"summaries": "llm.jsonl"}},
        experiments={"small": {"systems": ["lead", *MODELS, "llm"]}},
        training={"epochs": 4},
        model={"mlp_size": 32},  # fewer units often all die
        finetune={"model": str(tiny_encoder(tmp_path_factory.mktemp("tiny"), planted.WORDS))},
    )
    write_rows(study.folder / "data" / "rows.jsonl", ROWS)
    write_vectors(study.folder / "vectors.txt", planted.WORDS)
    padding = " unrelated" * 20
    outside = [{"id": row["id"], "summary": row["summary"] + padding} for row in ROWS]
    write_rows(study.folder / "llm.jsonl", random.Random(0).sample(outside, len(outside)))
    return study.run("small")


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


def test_a_report_leaves_an_outside_system_out_where_it_has_no_file(study):
    other = study.config["corpora"]["mine"]
    both = study.changed(
        results="both",
        run={"corpora": ["mine", "other"], "experiments": ["small"]},
        corpora={"other": other},
        systems={"llm": {"summaries": {"mine": "llm.jsonl"}}},
        experiments={"small": {"systems": ["lead", "random", "llm"]}},
    ).run()
    assert (both.results / "report.html").read_text().count("llm beats lead.") == 1


def test_a_run_remembers_how_its_text_was_read(study, tmp_path):
    run = shutil.copytree(study.results / "models/mine/cnn-seq2seq+learned/1", tmp_path / "run")
    settings = json.loads((run / "settings.json").read_text())
    assert settings["text"] == {
        "language": None,
        "tokenized": False,
        "line_breaks": "paragraph",
        "trigram_blocking": False,
    }
    settings["text"] = {"tokenized": True, "line_breaks": "sentence"}
    (run / "settings.json").write_text(json.dumps(settings))
    text = "A dog-like cat ran . It fell\nand slept ."
    told, summary = (extsum.Summarizer(run, tokenized=one).summarize(text) for one in (True, None))
    assert summary.sentences == ["A dog-like cat ran . It fell", "and slept ."]
    assert summary == told != extsum.Summarizer(run, tokenized=False).summarize(text)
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


@pytest.mark.parametrize("system", ["lead", *MODELS])
def test_a_copied_run_gives_the_workflows_scores_and_picks(study, tmp_path, system):
    model = system
    if system != "lead":
        model = shutil.copytree(study.results / "models/mine" / system / "1", tmp_path / "run")
    options = {"words": 7} if system == "lead" else {"vectors": study.folder / "vectors.txt"}
    summarizer = extsum.Summarizer(model, **options)
    texts = {row["id"]: row["text"] for row in ROWS}
    predictions = pl.read_parquet(study.results / "predictions/mine" / system / "test.parquet")
    for row in predictions.iter_rows(named=True):
        summary = summarizer.summarize(texts[row["id"]])
        assert summary.picks == row["picks"]
        # In bfloat16, a sentence's vector is rounded differently in a batch of another size.
        error = 5e-3 if system.startswith("pretrained") else 1e-4
        assert summary.scores == pytest.approx(row["scores"], abs=error)
    assert len(predictions) == 10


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
