import logging

from extsum.common import progress


def test_a_line_appears_only_after_a_while(monkeypatch, caplog):
    clock = iter([0, 1, 25, 26])
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    caplog.set_level(logging.INFO, "extsum")
    counter = progress.Progress("documents", total=200)
    for _ in range(3):
        counter.advance(25, note="epoch 1")
    assert caplog.messages == ["50 documents, 2.0/s, 25%, 0:01:15 left, epoch 1"]
