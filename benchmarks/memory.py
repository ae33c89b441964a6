"""Each stage's peak memory on a corpus of CNN/DailyMail's size."""

from pathlib import Path
from threading import Thread

import psutil

from benchmarks import news, scale
from benchmarks.watch import watch
from extsum.workflow.plan import Plan

SIZES = {"train": 287_000, "valid": 13_400, "test": 11_490}
TRAINED = "rnn-seq2seq+learned"  # the largest
STEPS = 12


def _training_peak(plan: Plan) -> float:
    """Some training steps, and the scores of as many validation documents."""
    from benchmarks.training import trainer_of

    def work() -> None:
        trainer = trainer_of(plan, TRAINED)
        trainer.indices, trainer.epochs = trainer.indices[: STEPS * trainer.batch_size], 1
        batches = trainer.documents.in_order(SIZES["train"] + trainer.indices, 50)
        trainer.validate = lambda: {
            "validation": sum(len(trainer.network.rank(b)) for b in batches)
        }
        trainer.fit()

    (thread := Thread(target=work)).start()
    peak = 0
    while thread.is_alive():
        memory = psutil.Process().memory_info()
        peak = max(peak, memory.rss - memory.shared)
        thread.join(0.02)
    return peak / 1e6


def write_corpus(folder: Path) -> dict[str, str]:
    rows = scale.documents(sum(SIZES.values()))
    return {
        split: str(news.write_rows(folder / f"{split}.jsonl", (next(rows) for _ in range(count))))
        for split, count in SIZES.items()
    }


def main(folder: Path) -> None:
    values = news.config(folder, path=write_corpus(folder), shards=8, sentence_limit=50)
    values["run"]["experiments"] = ["baselines"]
    plan = Plan(values)
    files = plan.job("train", {"corpus": "news", "system": TRAINED, "seed": "1"}).inputs["files"]
    _, peaks = watch(news.command(folder, values, "all", files["ids"], cores=2), folder)
    news.rows.cache_clear()
    news.heading("Memory", "Stage", "Peak MB")
    for stage, peak in (peaks | {f"train {TRAINED}": _training_peak(plan)}).items():
        news.show(f"`{stage}`", f"{peak:,.0f}")
