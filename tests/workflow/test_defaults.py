"""Ordinary input under default settings: a right number, or a stop before any training."""

import json
import os
import re
import shutil
import socket

import pytest

import extsum
from extsum.io.storage import read_metadata, read_table
from tests import forked
from tests.news import shifted, stories
from tests.report.pages import findings
from tests.studies import ROOT, Study, write_rows

STORIES = stories(60)


def lines(row):
    return row | {"text": re.split(r"(?<=\.) ", row["text"])}


def study_of(folder, rows, systems=("lead", "avg-rnn"), **changes):
    study = Study.small(folder, experiments={"small": {"systems": list(systems)}}).changed(
        **changes
    )
    write_rows(folder / "data" / "rows.jsonl", map(lines, rows))
    return study


def stop_of(study):
    call = study.call(fails=True)
    assert {done["job"].partition("/")[0] for done in call.work} <= {
        "fetch",
        "ingest",
        "check_corpus",
    }
    return call.printed.rpartition("check_corpus mine failed: ")[2]


@pytest.mark.parametrize("start", [0, 45])
def test_misjoined_references_stop_the_run_even_if_only_some_are(tmp_path, start):
    cause = stop_of(study_of(tmp_path, shifted(STORIES, start)))
    assert re.search(r"fit other texts better than their own: that of 's0-\d+' is about", cause)
    assert "give the corpus `accept: [misjoined]`" in cause


@pytest.mark.parametrize(
    ("rows", "message"),
    [(shifted(STORIES), "fit other texts better"), (STORIES, "are the references")],
)
def test_an_outside_systems_file_is_checked_before_training(tmp_path, rows, message):
    write_rows(tmp_path / "llm.jsonl", rows)
    systems = {"systems": {"llm": {"summaries": "llm.jsonl"}}}
    study = study_of(tmp_path, STORIES, ["avg-rnn", "llm"]).changed(**systems)
    assert message in stop_of(study.changed(corpora={"mine": {"split": {"test": 0.3}}}))


def test_long_references_need_a_budget(tmp_path):
    study = study_of(tmp_path, stories(20, sentences=60, summary_sentences=23))
    del study.config["corpora"]["mine"]["budget"]
    assert "Set `budget: {words: 280}`" in stop_of(study)
    study.changed(budget={"words": 100}).run("results/corpora/mine/checked.json")


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """Two of the 40 test stories open with their summary, and everything has an absolute path."""
    folder = tmp_path_factory.mktemp("private") / "CLIENT"
    test = stories(40, seed=1)
    for row in test[:2]:
        row["text"] = f"{row['summary']} {row['text']}"
    # The outside system is Lead, but for its opening on those two, and with no spaces before stops.
    leads = [lines(row)["text"][2 * (row in test[:2]) :][:3] for row in test]
    write_rows(
        folder / "llm.jsonl",
        ({"id": r["id"], "summary": s} for r, s in zip(test, leads, strict=True)),
    )
    paths = {
        split: str(
            write_rows(
                folder / f"{split}.jsonl",
                (
                    lines(row) | {"text": [s.replace(".", " .") for s in lines(row)["text"]]}
                    for row in rows
                ),
            )
        )
        for split, rows in (("train", shifted(STORIES)), ("test", test))
    }
    shutil.copy(ROOT / "docs/examples/max_pool.py", folder)
    study = Study.small(
        folder,
        corpora={"mine": {"path": paths, "budget": {"words": 26}, "accept": ["misjoined"]}},
        systems={"llm": {"summaries": str(folder / "llm.jsonl")}},
        extractors={"linear": {"file": str(folder / "max_pool.py"), "name": "Linear"}},
        experiments={"small": {"systems": ["llm", "avg-linear", "oracle"], "control": "lead"}},
        vectors=str(folder / "vectors.txt"),
        results=str(folder / "results"),
        sentence_limit=5,
        trigram_blocking=True,
    )
    (study.results / "report-plots" / "mine").mkdir(parents=True)
    (study.results / "report-plots" / "mine" / "my figure.pdf").write_text("mine")
    study.printed, study.test = study.snakemake(), test
    return study


def test_a_verdict_leaves_out_the_texts_with_their_reference_everywhere(private):
    listed = json.loads((private.results / "findings.json").read_text())
    (same,) = (finding for finding in listed if finding["systems"] == ["llm", "lead"])
    assert list(same) == [
        "corpus",
        "experiment",
        "question",
        "systems",
        "verdict",
        "estimate",
        "low",
        "high",
        "text",
        "kind",
        "comparisons",
        "config",
    ]
    row = private.row("small", "llm")
    assert (same["verdict"], same["estimate"], row["difference"]) == (
        "undecided",
        0,
        0,
    )  # it is longer
    assert "2 contain their reference. The difference rests on the other 38." in row["left_out"]
    assert row["left_out"] in same["text"]
    assert ("unknown", same["text"]) in findings(private.results / "report.html", "mine")
    table = (private.results / "tables/small.md").read_text()
    assert row["left_out"] in table and "void" not in table


def test_an_outside_systems_words_are_counted_as_the_corpus_counts_them(private):
    lead, llm = (
        read_table(private.results / f"scores/mine/{name}/test.parquet") for name in ("lead", "llm")
    )
    assert lead["rouge1_r"].to_pylist()[2:] == llm["rouge1_r"].to_pylist()[2:]


def test_the_oracle_sees_past_the_sentence_limit(private):
    picks = read_table(private.results / "predictions/mine/oracle/test.parquet")["picks"]
    assert max(map(max, picks.to_pylist())) >= 5


def test_an_overruled_check_is_in_the_report_and_headings_say_which_metric(private):
    page = (private.results / "report.html").read_text()
    assert "The config overrules the check <code>misjoined</code>" in page
    assert "R-1 recall (no stopwords)" in page


def test_what_is_shared_holds_no_text_folder_or_host(private):
    shared = [private.results / "report.html", private.results / "findings.json"]
    shared += [*private.results.glob("tables/*"), *private.results.glob("models/**/*.*")]
    texts = {path: path.read_bytes().decode(errors="ignore") for path in shared}
    for path in (path for path in shared if path.suffix == ".parquet"):
        texts[path] = f"{read_metadata(path)} {read_table(path).to_pylist()}"
    sentences = [
        s[:-1]
        for row in private.test
        for key in ("text", "summary")
        for s in lines({"text": row[key]})["text"]
    ]
    for path, text in texts.items():
        assert not [sentence for sentence in sentences if sentence in text], path
    texts |= {
        path: str(read_metadata(path)) for path in private.results.glob("scores/**/*.parquet")
    }
    secrets = ["CLIENT", private.folder.parent.name, str(ROOT), os.path.expanduser("~/")]  # noqa: PTH111
    for path, text in texts.items():
        assert not [secret for secret in secrets if secret in text], path
        # A short name occurs by chance in plots and weights.
        plain = re.sub(r"base64,[^\"]*", "", text) if path.suffix != ".safetensors" else ""
        assert not re.search(rf"\b{re.escape(socket.gethostname())}\b", plain), path
    viewer = (private.results / "viewer.html").read_text()
    assert any(sentence in viewer for sentence in sentences)
    assert "This page holds the whole text" in viewer


def test_a_run_finds_its_vectors_inherits_blocking_and_refuses_other_code(private, tmp_path):
    run, code = private.results / "models/mine/avg-linear/1", private.folder / "max_pool.py"
    text = ["word1 word2 word3 word4 .", "word1 word2 word3 word5 .", "word6 word7 word8 ."]
    (commented := tmp_path / "renamed.py").write_text(f"# A comment.\n{code.read_text()}")
    assert len(extsum.Summarizer(run, code=[commented]).summarize(text).picks) == 2
    assert (
        len(extsum.Summarizer(run, code=[code], trigram_blocking=False).summarize(text).picks) == 3
    )
    commented.write_text(f"{code.read_text()}\nSCALE = 2\n")
    with pytest.raises(extsum.InputError, match=r"differs from max_pool\.py"):
        extsum.Summarizer(run, code=[commented])


def test_a_run_that_was_given_sentences_reads_one_on_each_line(private):
    run, code = private.results / "models/mine/avg-linear/1", private.folder / "max_pool.py"
    summarizer = extsum.Summarizer(run, code=[code])
    sentences = ["The port shut. It was late.", "Results", "word1 word2", "The ferry ran."]
    assert summarizer.summarize("\n".join(sentences)) == summarizer.summarize(sentences)
    cases = extsum.probe(summarizer, ["\n".join(sentences)]).cases
    assert cases["document"][0].to_list() == sentences
    assert len(summarizer.summarize("The port shut. It was late.\n\nIt ran.").sentences) == 3


def test_a_users_file_among_the_plots_is_kept(private):
    private.changed(
        experiments={"small": {"systems": ["llm"]}}, run={"experiments": ["baselines"]}
    ).run()
    names = {path.name for path in (private.results / "report-plots" / "mine").iterdir()}
    assert {"my figure.pdf", "scores-baselines.pdf"} <= names
    assert "scores-small.pdf" not in names


def test_a_forgotten_config_file_stops_the_run(tmp_path):
    study = study_of(tmp_path, STORIES, ["lead"])
    del study.config["run"]["corpora"]  # a corpus that a file adds is the one to run
    assert {job.split("/")[1] for job in study.call("small").jobs if "ingest" in job} == {"mine"}
    plain = ["--snakefile", ROOT / "Snakefile", "--cores", "1"]
    done = forked.snakemake(tmp_path, plain)
    assert done.status
    assert "holds the study of study.yaml" in done.printed
    assert not done.work
    assert not forked.snakemake(
        tmp_path, [*plain, "-n", "--configfile", ROOT / "config.yaml"]
    ).status
