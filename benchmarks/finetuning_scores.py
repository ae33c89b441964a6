"""Whether the faster transformers score as the plain ones do, on validation documents."""

from pathlib import Path

import numpy as np
import torch

import extsum
from benchmarks import news
from benchmarks.finetuning import BATCH, CPU, PRECISIONS, as_lists, plain_loop, prepare
from benchmarks.training import trainer_of
from extsum.common.selection import Selector, by_score
from extsum.common.storage import read_table
from extsum.statistics.significance import SeededScores, compare
from extsum.training.hardware import uses_bfloat16
from extsum.workflow.plan import Plan

TRAIN, VALID, WORDS = 240, 200, 100


def rouge(orders: list[np.ndarray]) -> np.ndarray:
    rows, selector = news.rows()[TRAIN : TRAIN + VALID], Selector(words=WORDS)
    summaries = []
    for row, logits in zip(rows, orders, strict=True):
        picks = selector.select(by_score(logits), [len(one.split()) for one in row["text"]])
        summaries.append([row["text"][pick] for pick in picks])
    found = extsum.score(
        summaries, [[row["summary"]] for row in rows], protocol="paper", words=WORDS
    )
    return found.values["rouge2_r"]


def fine_tuned(plan: Plan) -> tuple[np.ndarray, np.ndarray]:
    """Both take the same batches at the same rates, for one epoch."""
    trainer = trainer_of(plan, "auto")
    plain, step = plain_loop(trainer, "float32")
    trainer.network.train()
    for number, part in enumerate(trainer.indices.reshape(-1, BATCH)):
        step(batch := trainer.documents.batch(part), trainer.schedule(number))
        trainer.done = number * BATCH
        trainer.step(batch, 1)
    batches = [trainer.documents.batch(np.array([TRAIN + number])) for number in range(VALID)]
    with torch.no_grad():
        theirs = [plain.eval()(as_lists(one)).numpy() for one in batches]
        ours = [trainer.network.eval().rank(one)[0].scores for one in batches]
    return rouge(theirs), rouge(ours)


def frozen(folder: Path, values: dict, precision: str) -> np.ndarray:
    """Return the mean over three seeds of `pretrained-rnn`."""
    small = {"model": {"extractor_size": 64}, "training": {"epochs": 5, "learning_rate": 0.001}}
    changed = values | small | {"seeds": [1, 2, 3], "pretrained_precision": precision}
    path = Path(values["results"], "scores/news/pretrained-rnn/valid.parquet")
    news.snakemake(folder, changed | {"meteor": {"implementation": "none"}}, str(path))
    scores = read_table(path).sort_by([("seed", "ascending"), ("index", "ascending")])
    return scores["rouge2_r"].to_numpy().reshape(3, -1).mean(0)


def main(folder: Path) -> None:
    values = prepare(folder, TRAIN, VALID)
    pairs = {"Fine-tuning": fine_tuned(Plan(values))}
    if uses_bfloat16(CPU, "auto"):  # in float32, the frozen vectors are those of the plain code
        pairs["Frozen encoder"] = [frozen(folder, values, precision) for precision in PRECISIONS]
    news.heading("Validation ROUGE-2 recall", "", "Plain", "extsum", "Difference")
    for name, sides in pairs.items():
        plain, ours = (SeededScores(100 * side[None, :, None], False) for side in sides)
        mean, low, high, _ = (one[0] for one in compare(ours, plain, 0.05))
        means = (f"{side.values.mean():.2f}" for side in (plain, ours))
        news.show(name, *means, f"{mean:+.2f} ({low:+.2f} to {high:+.2f})")
