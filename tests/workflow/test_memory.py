"""What a training declares, and what it says when that was not enough."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from extsum.engine.job import cause_of
from extsum.engine.rules import DeclaredStage
from extsum.io.arrays import array_writer
from extsum.io.storage import Output
from extsum.study.batches import BatchFigures, batch_mb
from tests.studies import Study

PER_TOKEN = BatchFigures(mb_per_token=1, mb_per_sentence=1e-9)


def write_lengths(folder, train, valid):
    """`train` and `valid` are the documents' numbers of sentences, each of ten tokens."""
    arrays = {"document_sentences": train + valid, "sentence_tokens": [10] * sum(train + valid)}
    output = Output(folder / "ids.arrow").noting(sizes={"train": len(train), "valid": len(valid)})
    with array_writer(output, dict.fromkeys(arrays, np.int32)) as writer:
        writer.append(**arrays)
    return str(output.path)


def tokens_in_batch(folder, train, valid, **batch):
    return round(batch_mb(PER_TOKEN._replace(**batch), [write_lengths(folder, train, valid)]))


@pytest.mark.parametrize(
    ("train", "valid", "batch", "tokens"),
    [
        ([600] * 40, [600], {"batch_size": 16}, 96_000),
        ([600] * 40, [600], {"batch_size": 32}, 192_000),
        ([600] * 40, [600], {"batch_size": 64}, 240_000),
        ([600] * 40, [600], {"batch_size": 32, "sentence_limit": 50}, 16_000),
        ([10] * 999 + [9000], [10], {"batch_size": 2}, 90_100),
        ([10] * 40, [10] * 900, {"batch_size": 2}, 50_000),
        ([], [10, 30_000], {}, 300_000),
    ],
)
def test_memory_follows_the_largest_batch(tmp_path, train, valid, batch, tokens):
    assert tokens_in_batch(tmp_path, train, valid, **batch) == tokens


@pytest.mark.parametrize(
    ("system", "batch_size", "valid", "peak"), [("rnn-rnn", 4, 2, 2118), ("avg-rnn", 2, 20, 1170)]
)
def test_a_small_batch_declares_its_measured_peak(
    tmp_path, monkeypatch, system, batch_size, valid, peak
):
    """The peaks are those of `benchmarks/batches.py` and of AMI, at the paper's sizes."""
    monkeypatch.chdir(tmp_path)
    model = {"encoder_size": 300, "extractor_size": 300}
    study = Study.small(tmp_path, model=model, training={"batch_size": batch_size})
    job = study.plan().job("train", {"corpus": "mine", "system": system, "seed": "1"})
    (words := tmp_path / "results/corpora/mine/words/fitting").mkdir(parents=True)
    write_lengths(words, [640] * 40, [640] * valid)
    run = SimpleNamespace(results="results", on_cluster=False, job=lambda *_: job)
    assert DeclaredStage(run, "train").memory({}, 1) > peak


def test_running_out_of_memory_names_the_setting(tmp_path):
    (job,) = (one for one in Study.small(tmp_path).needed() if one.stage == "train")
    with pytest.raises(RuntimeError) as on_cpu:
        torch.empty(2**60, dtype=torch.uint8)
    for error in (on_cpu.value, MemoryError(), torch.OutOfMemoryError("CUDA out of memory.")):
        assert cause_of(error, job.cost.less_memory) == (
            "it ran out of memory. Lower `training.batch_size` (it is 8) or `sentence_limit`."
        )
