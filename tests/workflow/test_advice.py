"""Each kind of advice, pasted into a real study: what grows, and what that costs."""

import json

import polars as pl
import pytest
import yaml

from extsum.analysis.answers import Answer
from extsum.analysis.remedy import Advice
from extsum.engine.records import Records
from extsum.engine.typed import as_type
from extsum.io.storage import read_metadata
from extsum.report.pages.costs import START_SECONDS, Costs
from tests.studies import TINY, Study, random_rows, write_rows, write_vectors

# They wait in proportion to their work, so that their time does not depend on the machine's load.
SLOW = """
import random, time

class Slow:
    def __init__(self, seed): self.seed = seed
    def fit(self, train, valid): time.sleep(0.025 * len(train))
    def save(self, folder): (folder / "nothing").write_text("learned")
    def load(self, folder): pass
    def scores(self, document):
        time.sleep(0.02)
        return [random.Random(f"{self.seed}{text}").random() for text in document.sentences]

def slow_loss(logits, labels, documents):
    time.sleep(0.5)
    return ((logits - labels) ** 2).mean()
"""
SHARES = {"split": {"valid": 0.1, "test": 0.3}}
# By its corpus: the settings, the experiment, and then the documents and seeds that it leads to.
KINDS = {
    "seeds": (SHARES, "scored", 12, 5),
    "probe_seeds": (SHARES | {"seeds": [1, 2]}, "probed", 12, 5),
    "probed_sample": (SHARES, "glance", 12, 1),
    "test_sample": (SHARES | {"sample": {"train": 20, "test": 4}}, "scored", 12, 1),
    "whole_sample": (SHARES | {"sample": 20}, "scored", 12, 1),
    "folds": ({}, "scored", 40, 1),
    "epochs": (SHARES, "network", 12, 1),
}
TARGET = "results/findings.json"


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """Return the study after all its advice, and each corpus's promised and real seconds."""
    folder = tmp_path_factory.mktemp("advice")
    (folder / "slow.py").write_text(SLOW)
    write_vectors(folder / "vectors.txt")
    corpora = {}
    for number, (name, (settings, experiment, *_)) in enumerate(KINDS.items()):
        write_rows(folder / f"{name}.jsonl", random_rows(40, seed=number))
        corpora[name] = settings | {"path": f"{name}.jsonl", "experiments": [experiment]}
    probed = {"systems": ["slow"], "probes": ["shuffle"]}
    config = TINY | {
        "run": {"corpora": list(KINDS)},
        "corpora": {name: corpus | {"tokenized": True} for name, corpus in corpora.items()},
        "budget": {"sentences": 2},
        "vectors": "vectors.txt",
        "training": {"epochs": 1, "batch_size": 8, "loss": "slow"},
        "losses": {"slow": {"file": "slow.py", "name": "slow_loss"}},
        "systems": {"slow": {"ranker": {"file": "slow.py", "name": "Slow"}}},
        "experiments": {
            "scored": {"systems": ["slow"], "control": "lead"},
            "network": {"systems": ["avg-rnn"], "control": "lead"},
            "probed": probed | {"documents": 100},
            "glance": probed | {"documents": 4},
        },
    }
    study = Study(folder, config).run(TARGET, cores=4)
    costs, promised, files = Costs(str(study.results), ["analyse_findings"], 0), {}, []
    rows = json.loads((study.results / "findings.json").read_text())
    answers = read_metadata(study.results / "differences/answers.json")["answers"]
    for answer in as_type(list[Answer], answers):
        advice = next(found.advice for found in answer.all_findings if found.advice)
        promised[answer.corpus] = costs.seconds(advice) - costs.seconds(Advice(""))
        lines = next(
            row["config"] for row in rows if row["corpus"] == answer.corpus and row["config"]
        )
        assert yaml.safe_load(lines) == advice.config
        files.append(folder / f"more-{answer.corpus}.yaml")
        files[-1].write_text(lines)
    earlier = Records(str(study.results)).read("analyse_findings").run
    study.further_configs = files
    study.run(TARGET, cores=4)
    spent = dict.fromkeys(KINDS, 0)
    for record in Records(str(study.results)).read_all().values():
        if record.run != earlier and (corpus := record.key["about"].get("corpus")):
            spent[corpus] += START_SECONDS + record.entry.seconds * (not record.restored)
    print({name: f"{promised[name]:.1f} s promised, {spent[name]:.1f} spent" for name in KINDS})
    return study, promised, spent


@pytest.mark.parametrize("corpus", KINDS)
def test_the_study_grows_as_promised_at_a_cost_within_a_factor_of_two(followed, corpus):
    (study, promised, spent), (_, experiment, *sizes) = followed, KINDS[corpus]
    name = "slow" if experiment != "network" else "avg-rnn"
    path = "test" if experiment in ("scored", "network") else f"probes/{experiment}"
    rows = pl.read_parquet(study.results / f"scores/{corpus}/{name}/{path}.parquet")
    assert [rows["id"].n_unique(), rows["seed"].n_unique()] == sizes
    assert 0.5 < promised[corpus] / spent[corpus] < 2, (promised, spent)


def test_more_epochs_are_trained_and_a_sample_keeps_its_other_splits(followed):
    study, *_ = followed
    assert study.analysis("curves")["epoch"].to_list() == [1, 2]
    splits = pl.read_parquet(study.results / "corpora/test_sample/marks.parquet")["split"]
    assert (splits == "train").sum() == 20
