"""A user's own loss, from the config to a saved run."""

import pytest
import torch

import extsum
from extsum.families.kedzie.loss import UsersCriterion
from tests.studies import Study, random_rows, write_rows

LOSSES = """
from torch import nn

def favour(logits, labels, documents, place):
    return -sum(one.log_softmax(0)[place] for one in documents.split(logits))

class Scaled(nn.Module):
    def __init__(self, by):
        super().__init__()
        self.by = by

    def forward(self, logits, labels, documents):
        return self.by * (logits * labels).sum()

class Learning(nn.Linear):
    def __init__(self):
        super().__init__(1, 1)

def unreduced(logits, labels, documents):
    return logits - labels

def constant(logits, labels, documents):
    return labels.sum()
"""
FIT = "train/mine/fourth/1"


def small(folder, base="avg-position-only", loss="mine", name="favour"):
    (folder / "losses.py").write_text(LOSSES)
    return Study.small(
        folder,
        losses={"mine": {"file": "losses.py", "name": name, "options": {"place": 3}}},
        systems={"fourth": {"base": base, "training": {"loss": loss, "epochs": 6}}},
        experiments={"small": {"systems": ["fourth", "avg-rnn"]}},
        corpora={"mine": {"budget": {"words": 6}}},
        model={"mlp_size": 16},
    )


def test_a_model_learns_from_it_and_only_its_training_needs_the_file(tmp_path):
    study = small(tmp_path)
    write_rows(
        tmp_path / "data" / "rows.jsonl",
        (row | {"summary": row["text"][3]} for row in random_rows(40)),
    )
    study.run("small")
    (tmp_path / "losses.py").write_text(LOSSES.replace("-sum(", "-2 * sum("))
    assert {job for job in study.stale("small") if job.startswith("train")} == {FIT}
    (tmp_path / "losses.py").unlink()
    summarizer = extsum.Summarizer(study.results / "models/mine/fourth/1")
    assert summarizer.summarize(next(random_rows(1, seed=5))["text"]).picks == [3]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"loss": "mien"}, "'mien' is not under `losses`; did you mean 'mine'"),
        ({"name": "absent"}, "losses.mine.name: losses.py has no 'absent'"),
        ({"base": "neusum"}, "systems.fourth.training.loss: its model takes no other loss"),
    ],
)
def test_a_loss_that_cannot_be_used_stops_the_plan(tmp_path, changes, message):
    with pytest.raises(extsum.InputError, match=message):
        small(tmp_path, **changes).needed()


def test_a_class_is_built_with_its_options(tmp_path):
    (file := tmp_path / "losses.py").write_text(LOSSES)
    logits = torch.tensor([1.0, 2.0], requires_grad=True)
    assert UsersCriterion(file, "Scaled", {"by": 3})(logits, torch.tensor([0, 1]), None) == 6


@pytest.mark.parametrize(
    ("name", "message"),
    [("Learning", "has parameters"), ("unreduced", "one number"), ("constant", "depends on")],
)
def test_a_loss_that_could_not_train_says_why(tmp_path, name, message):
    (file := tmp_path / "losses.py").write_text(LOSSES)
    with pytest.raises(extsum.InputError, match=message):
        UsersCriterion(file, name, {})(torch.ones(2, requires_grad=True), torch.ones(2), None)
