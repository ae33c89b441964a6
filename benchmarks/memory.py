"""Each stage's peak memory on a corpus of CNN/DailyMail's size."""

from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import psutil

from benchmarks import news, scale
from benchmarks.sizes import sized
from benchmarks.watch import watch
from extsum.study.plan import StudyPlan

SIZES = {"train": sized(287_000, 20), "valid": sized(13_400, 4), "test": sized(11_490, 4)}
TRAINED = "rnn-seq2seq+learned"  # the largest
STEPS, BATCH, SHARDS = sized((12, 32, 8), (1, 2, 1))


def _training_peak(plan: StudyPlan) -> float:
    """Some training steps, and the scores of as many validation documents."""
    from benchmarks.training import trainer_of

    def work() -> None:
        trainer = trainer_of(plan, TRAINED)
        first_valid = len(trainer.indices)  # the workflow drops some, such as copies
        trainer.indices, trainer.epochs = trainer.indices[: STEPS * BATCH], 1
        batches = trainer.documents.in_order(first_valid + trainer.indices, 50)
        trainer.validate = lambda: {
            "validation": sum(len(trainer.network.rank(b)) for b in batches)
        }
        trainer.fit()

    peak = 0
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        while wait([working], 0.02).not_done:
            memory = psutil.Process().memory_info()
            peak = max(peak, memory.rss - memory.shared)
    working.result()  # raises what the work raised
    return peak / 1e6


def write_corpus(folder: Path) -> dict[str, str]:
    rows = scale.documents(sum(SIZES.values()))
    return {
        split: str(news.write_rows(folder / f"{split}.jsonl", (next(rows) for _ in range(count))))
        for split, count in SIZES.items()
    }


def main(folder: Path) -> None:
    values = news.config(folder, path=write_corpus(folder), shards=SHARDS, sentence_limit=50)
    values["training"] = {"batch_size": BATCH}
    values["run"]["experiments"] = ["baselines"]
    plan = StudyPlan(values)
    files = plan.job("train", {"corpus": "news", "system": TRAINED, "seed": "1"}).inputs["files"]
    _, peaks = watch(news.command(folder, values, "all", files["ids"], cores=2), folder)
    news.rows.cache_clear()
    news.heading("Memory", "Stage", "Peak MB")
    for stage, peak in (peaks | {f"train {TRAINED}": _training_peak(plan)}).items():
        news.show(f"`{stage}`", f"{peak:,.0f}")
