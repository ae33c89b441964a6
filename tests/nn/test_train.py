import numpy as np
import pytest
import torch

import extsum
from extsum.errors import InputError
from extsum.families.kedzie.extractors.cheng_lapata import ChengLapata
from extsum.families.kedzie.loss import TaggingLoss, WeightedLikelihood, read_labels
from extsum.families.networks.family import PREPARED_RANKER
from extsum.families.predictions import predict
from extsum.families.saved_run import SETTINGS, WEIGHTS
from extsum.io.arrays import map_arrays
from extsum.io.storage import Output, read_metadata, read_table
from extsum.nn.training.adam import Adam
from extsum.nn.training.data import DocumentArrays
from extsum.nn.training.runs import read_weights
from extsum.nn.training.vocabulary import fixed_lookup
from extsum.text.selection import Selector
from tests.nn.small import LEARNER

VALIDATE = "extsum.nn.training.train.validate"


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


@pytest.mark.parametrize("learned", [False, True])
def test_another_seed_gives_other_weights(prepared, tmp_path, learned):
    for name, seed in (("a", 1), ("b", 2)):
        prepared.train(tmp_path / name, learned=learned, seed=seed)
    assert weights(tmp_path / "a") != weights(tmp_path / "b")
    assert len({path.stat().st_mode for path in (tmp_path / "a").iterdir()}) == 1
    assert ("embedding.table" in read_weights(tmp_path / "a" / WEIGHTS).weights) == learned


@pytest.mark.parametrize("learned", [False, True])
def test_the_stored_run_is_the_epoch_with_the_best_validation_rouge(prepared, tmp_path, learned):
    curve = prepared.train(tmp_path, learned=learned, epochs=8, learning_rate=0.02)
    best = max(curve["validation"])
    assert curve["kept"].index(True) == curve["validation"].index(best)
    predict(
        sentences=prepared.valid,
        files=prepared.embed("valid"),
        weights={"1": tmp_path / "model.safetensors"},
        classes=[PREPARED_RANKER, LEARNER],
        model=read_metadata(tmp_path / SETTINGS)["model"],
        predictions=Output(out := tmp_path / "predictions.parquet"),
        split="valid",
        seeds=[1],
        selector=Selector(words=12),
    )
    rows, picks = prepared.rows[-8:], read_table(out)["picks"].to_pylist()
    summaries = [[row["text"][i] for i in own] for row, own in zip(rows, picks, strict=True)]
    scores = extsum.score(summaries, [[row["summary"]] for row in rows], protocol="paper", words=12)
    assert scores.means["rouge2_r"] == pytest.approx(best)


def test_later_and_worse_epochs_leave_no_trace(prepared, tmp_path, monkeypatch):
    for epochs in (2, 4):
        scores = iter([0.1, 0.3, 0.3, 0.2])
        monkeypatch.setattr(VALIDATE, lambda *_, s=scores: {"validation": next(s)})
        prepared.train(tmp_path / str(epochs), epochs=epochs)
    assert weights(tmp_path / "2") == weights(tmp_path / "4")


def test_teacher_forcing_ends_halfway(prepared, tmp_path, monkeypatch):
    calls, forward = [], ChengLapata.forward

    def spy(self, h, documents, labels=None):
        calls.append((self.training, labels is not None))
        return forward(self, h, documents, labels)

    monkeypatch.setattr(ChengLapata, "forward", spy)
    prepared.train(tmp_path, "cheng-lapata", epochs=6, batch_size=32, teacher_forcing=0.5)
    assert [forced for training, forced in calls if training] == [True] * 3 + [False] * 3
    assert [forced for training, forced in calls if not training] == [False] * 6


def test_the_loss_weighs_positives_and_divides_by_sentences(prepared):
    rows = fixed_lookup(prepared.files["vocabulary"], prepared.files["vectors"])[1]
    documents = DocumentArrays(map_arrays(prepared.files["ids"]), rows)
    picks = read_table(prepared.labels)["picks"].to_pylist()[:32]
    omega = 32 * 6 / sum(map(len, picks)) - 1
    logits = torch.linspace(-2, 2, 12)
    y = np.array([i in own for own in (picks[3], picks[1]) for i in range(6)])
    p = logits.sigmoid().numpy()
    expected = -np.where(y, omega * np.log(p), np.log(1 - p)).sum() / 12
    labels = read_labels(prepared.files["labels"], documents, np.arange(32))
    loss = TaggingLoss(labels, WeightedLikelihood(labels, 32 * 6, True, "cpu"), forced_epochs=0)
    found = loss(lambda batch, labels: logits, documents.batch(np.array([3, 1])), 1)
    assert found.item() == pytest.approx(expected, rel=1e-5)


def test_adam_equals_torchs_with_each_element_clipped():
    ours, theirs = (torch.nn.Parameter(torch.tensor([1.0, -2.0, 30.0])) for _ in range(2))
    optimiser, reference = Adam([ours], clip=3.9), torch.optim.Adam([theirs], 0.1)
    for _ in range(5):
        (ours**2).sum().backward()
        optimiser.step(0.1)
        reference.zero_grad()
        (theirs**2).sum().backward()
        torch.nn.utils.clip_grad_value_([theirs], 3.9)
        reference.step()
    torch.testing.assert_close(ours, theirs)


def test_a_loss_that_is_not_finite_is_an_error_and_no_result(prepared, tmp_path):
    with pytest.raises(InputError, match=r"the loss is (nan|inf) in epoch 1"):
        prepared.train(tmp_path, learning_rate=1e30)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_cuda_fails_at_once_without_a_gpu_and_auto_does_not(prepared, tmp_path):
    with pytest.raises(InputError, match="finds no GPU"):
        prepared.train(tmp_path, device="cuda")
    prepared.train(tmp_path, device="auto")
    assert read_metadata(tmp_path / SETTINGS)["device"] == "cpu"


@pytest.mark.parametrize("rate", [10, 100])
def test_a_fit_that_diverges_fails_though_its_loss_is_a_number(prepared, tmp_path, rate):
    with pytest.raises(extsum.InputError, match="Try a lower learning rate"):
        prepared.train(tmp_path, learning_rate=rate)
    assert not (tmp_path / "model.safetensors").exists()


def test_an_epoch_with_one_score_for_all_sentences_is_never_kept(prepared, tmp_path, monkeypatch):
    rows = iter(
        [
            {"validation": 0.9, "tied": 1},
            {"validation": 0.1, "tied": 0},
            {"validation": 0.9, "tied": 1},
        ]
    )
    monkeypatch.setattr(VALIDATE, lambda *_: next(rows))
    assert prepared.train(tmp_path, epochs=2)["kept"] == [False, True]
    with pytest.raises(extsum.InputError, match="one score"):
        prepared.train(tmp_path, epochs=1)
