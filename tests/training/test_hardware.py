from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import pytest
import torch

from extsum.training.hardware import claim_slot
from extsum.training.runs import TrainedRun
from tests.studies import random_rows
from tests.training.small import Prepared

DEVICES = [
    "cpu",
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
]


def test_gpus_are_shared_out_and_a_job_waits_when_all_are_full(tmp_path):
    def claim():
        with claim_slot(tmp_path, ["a", "b"], 2) as index:
            return index

    with ThreadPoolExecutor(1) as pool:
        with ExitStack() as held:
            claims = [held.enter_context(claim_slot(tmp_path, ["a", "b"], 2)) for _ in range(4)]
            assert claims == [0, 1, 0, 1]
            fifth = pool.submit(claim)
            assert not wait([fifth], timeout=0.2).done
        assert fifth.result() in (0, 1)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("precision", ["float32", "tf32", "bfloat16"])
def test_every_precision_learns_and_stores_float32(tmp_path, device, precision):
    prepared = Prepared(tmp_path, [row | {"summary": row["text"][:2]} for row in random_rows(40)])
    curve = prepared.train(tmp_path, "seq2seq", device=device, precision=precision, epochs=12)
    assert curve["loss"][-1] < curve["loss"][0] / 2
    run = TrainedRun.open(tmp_path)
    assert run.settings["device"] == device
    assert {tensor.dtype for tensor in run.weights.values()} == {torch.float32}
