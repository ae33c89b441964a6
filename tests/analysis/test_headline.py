"""The headline's system, and its test against the best baseline."""

import json
from dataclasses import asdict, replace

import pytest

from extsum.analysis.answers import Finding, ProbeSummary, Trait
from extsum.analysis.difference import Interval
from extsum.analysis.stages import analyse_findings
from extsum.metrics.protocols import ROUGE_METRICS
from extsum.study.headline import against_baselines
from extsum.study.study import Study
from tests.report.made_up import CONTROL, MadeUp, made_up_study, scores

LIVE = {"llm": {"function": {"file": "my.py", "name": "f"}}}
ONLY_PROBED = {"position": {"systems": ["lead", "llm"]}}


def study_of(*run, **config):
    chosen = {"corpora": ["news"], "experiments": list(run)}
    return Study({"run": chosen, "corpora": {"news": {}}, "seeds": [1, 2, 3], **config})


@pytest.mark.parametrize(
    ("run", "config", "names"),
    [
        (["baselines", "position"], {}, ["concepts", "lead", "textrank", "random"]),
        (["architectures", "shuffle"], {}, ["avg-seq2seq", "lead", "textrank"]),
        (["ablation", "position"], {}, ["concepts", "lead", "textrank"]),
        (["neusum"], {}, ["neusum-2", "lead", "textrank", "lead-3"]),
        (["position"], {"systems": LIVE, "experiments": ONLY_PROBED}, ["llm", "lead", "textrank"]),
        (["baselines", "oracles"], {}, None),
    ],
)
def test_every_study_with_a_model_holds_it_against_baselines(run, config, names):
    comparison = next(iter(against_baselines(study_of(*run, **config), "news")), None)
    assert names == (comparison and [row.system.name for row in comparison.evaluations])


@pytest.mark.parametrize(
    ("model", "said"),
    [
        (15.6, "avg-seq2seq loses to the baseline textrank, by 4.4 points of ROUGE-2 recall (3."),
        (19.6, "avg-seq2seq trails the baseline textrank by 0.4 points"),
        (
            25,
            "avg-seq2seq is the best system: it beats the best baseline, textrank, by 5.00 points",
        ),
    ],
)
def test_the_headline_says_when_its_model_loses(tmp_path, model, said):
    (comparison,) = against_baselines(study_of("shuffle"), "news")
    systems = {"avg-seq2seq": scores(model, by_seed=0.2), "lead": [scores(12)[0]]}
    answer = MadeUp(tmp_path, comparison).score(systems | {"textrank": [scores(20)[0]]}).answer()
    (finding,) = answer.findings
    assert (finding.kind, finding.controls) == ("baseline", ("textrank",))
    assert finding.difference.comparisons == 2  # either baseline could have been the best
    assert said in answer.sentence and said in answer.headline
    assert ("best system" in answer.sentence) == (model > 20)


def test_one_seed_makes_no_system_the_best(tmp_path):
    (comparison,) = against_baselines(study_of("signals", seeds=[1]), "news")
    systems = {"concepts": scores(25, seeds=1), "lead": [scores(12)[0]]}
    systems["textrank"] = [scores(20)[0]]
    said = MadeUp(tmp_path, comparison).score(systems).answer().sentence
    assert said.startswith("concepts scores highest: its gain over textrank")
    assert "is undecided" in said and "no interval" not in said


def test_the_best_system_is_found_among_the_whole_ones_and_pays_for_that_choice(tmp_path):
    planned = study_of("signals", "shuffle")
    headline, field = against_baselines(planned, "news")
    means = {"concepts": 22, "avg-seq2seq": 26, "lead": 12, "textrank": 20}
    assert [row.system.name for row in field.evaluations] == list(means)
    systems = {name: scores(mean, by_seed=0.2) for name, mean in means.items()}
    systems |= {name: [systems[name][1]] for name in ("lead", "textrank")}
    answer = MadeUp(tmp_path, field).score(systems).answer(headline)
    assert answer.sentence.startswith("avg-seq2seq is the best system")
    corrected = {found.tested[0]: found.difference.comparisons for found in answer.findings}
    assert corrected == {"concepts": 2 * 2, "avg-seq2seq": 2 * 4}


def test_a_pair_that_a_table_has_planned_is_the_headlines_test(tmp_path):
    means = {CONTROL: 15, "lead": 20, "textrank": 18}
    systems = {name: scores(mean) for name, mean in means.items()}
    study = made_up_study(tmp_path, systems, controls={CONTROL: "lead"})
    answer = study.answer(replace(study.comparison, controls=None, is_headline=True))
    (finding,) = answer.findings
    assert finding.interval.low == pytest.approx(study.table()[CONTROL]["difference_low"])
    assert "avg-rnn loses to the baseline lead" in answer.sentence


def test_a_live_system_that_is_only_probed_is_tested_on_what_it_has_answered(tmp_path):
    planned = study_of("position", systems=LIVE, experiments=ONLY_PROBED)
    paths = analyse_findings.plan(planned).inputs["paths"]
    assert [*paths["cases"]] == ["news test llm"]
    assert [*paths["scores"]] == ["news test lead", "news test textrank"]  # so no further call

    (comparison,) = against_baselines(planned, "news")
    systems = {"llm": [[1]], "lead": [scores(20)[0]], "textrank": [scores(18)[0]]}
    study = MadeUp(tmp_path, comparison).score(systems, metrics=ROUGE_METRICS)
    cases = [
        {"seed": None, "id": str(n), "probe": probe, "words": 9, "sentences": 1}
        | dict.fromkeys(ROUGE_METRICS, value if n < 50 else None)
        for n in range(60)
        for probe, value in (("", 0.1), ("shuffle", 0.9))
    ]
    study.paths = replace(study.paths, cases={"news test llm": study.write("cases.parquet", cases)})
    (finding,) = study.answer().findings
    assert finding.interval.estimate == pytest.approx(-10, abs=0.3)
    assert finding.difference.precision.documents == 50


def test_a_system_whose_name_begins_like_the_headlines_keeps_its_findings(tmp_path):
    def summary(name):
        claim = f"{name} follows position."
        finding = Finding(Trait.POSITION, "p", "", "effect", Interval(), claim, "", (name,))
        return asdict(
            ProbeSummary(name, f"Of {name}.", f"Of {name}.", "", [], [finding], [], {}, None)
        )

    study = made_up_study(tmp_path, {CONTROL: scores(20)}, best=True)
    summaries = {"news": [*map(summary, ["bertsum-cut", "bertsum", "bert"])]}
    probed = study.write("probed.parquet", {"row": [0]}, summaries=summaries)
    assert study.answer(probed=[probed], headliners={"news": "bertsum"}).headline == "Of bertsum."
    (brief,) = json.loads((tmp_path / "overview.json").read_text())
    assert brief["opening"] == ["Of bertsum.", "Of bertsum-cut.", "Of bert."]
    assert len(json.loads((tmp_path / "findings.json").read_text())) == 3
