"""The speed of the fine-tuned and the frozen encoder, beside plain code on the same text."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from benchmarks import news
from benchmarks.plain_transformer import Document, Plain
from benchmarks.training import trainer_of
from extsum.common.nested import leaves
from extsum.families.bertsum.settings import FinetuneSection
from extsum.families.pretrained.encoder import SentenceEncoder
from extsum.models.network import Batch
from extsum.training.hardware import autocast, uses_bfloat16
from extsum.training.loop import Trainer
from extsum.workflow.plan import Plan

DEFAULTS, CPU = FinetuneSection(), torch.device("cpu")
BATCH, TIMED_STEPS, ENCODED = 8, 2, 60
PRECISIONS = ("float32", "auto")


def prepare(folder: Path, train: int, valid: int) -> dict[str, Any]:
    """Return a config whose inputs for `bertsum` are made."""
    rows = news.rows()
    splits = {"train": rows[:train], "valid": rows[train : train + valid], "test": rows[-1:]}
    paths = {name: str(news.write_rows(folder / f"{name}.jsonl", splits[name])) for name in splits}
    values = news.config(folder, path=paths, vectors=None)
    values["systems"] = {
        name: {"base": "bertsum", "training": {"precision": name, "epochs": 1}}
        for name in PRECISIONS
    }
    values["experiments"] = {"tuned": {"systems": list(PRECISIONS)}}
    values["run"] |= {"experiments": ["tuned"], "split": "valid"}
    job = Plan(values).job("train", {"corpus": "news", "system": "auto", "seed": "1"})
    news.snakemake(folder, values, *leaves(job.inputs, str))
    return values


def as_lists(batch: Batch) -> list[Document]:
    sentences = iter(batch.sentences.split(batch.tokens))
    return [[next(sentences) for _ in range(count)] for count in batch.documents.lengths]


def plain_loop(trainer: Trainer, precision: str) -> tuple[Plain, Callable[[Batch, float], None]]:
    """Return the model, and a function that takes a step with the new layers' rate."""
    model = Plain(DEFAULTS.model, DEFAULTS.window).train()
    new = [*model.layer.parameters(), *model.score.parameters()]
    groups = [{"params": new}, {"params": model.encoder.parameters()}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0)

    def step(batch: Batch, rate: float) -> None:
        optimiser.param_groups[0]["lr"] = rate
        optimiser.param_groups[1]["lr"] = rate * trainer.optimiser.ratio
        with autocast(CPU, precision):
            loss = model.loss(as_lists(batch), torch.from_numpy(trainer.loss.y[batch.rows]))
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()

    return model, step


def rate(work: Callable[[Batch], object], batches: list[Batch]) -> float:
    """Return documents a second. The first batch only warms up."""
    work(batches[0])
    return BATCH * (len(batches) - 1) / news.seconds(lambda: list(map(work, batches[1:])), 1)


def tuning_rates(plan: Plan, precision: str) -> dict[str, tuple[float, float]]:
    trainer = trainer_of(plan, precision)
    batches = [trainer.documents.batch(part) for part in trainer.indices.reshape(-1, BATCH)]
    batches[0] = next(batches[0].parts(0))
    plain, step = plain_loop(trainer, precision)
    trainer.network.train()
    training = (
        rate(lambda one: step(one, 1e-4), batches),
        rate(lambda one: trainer.step(one, 1), batches),
    )
    with torch.no_grad(), autocast(CPU, precision):
        plain.eval()
        by_plain = rate(lambda one: plain(as_lists(one)), batches)
        return {
            "Fine-tuning": training,
            "Prediction": (by_plain, rate(trainer.network.eval().rank, batches)),
        }


def frozen_rates(precision: str) -> tuple[float, float]:
    """The plain call is that of extsum 0.1.0."""
    texts = [sentence for row in news.rows()[:ENCODED] for sentence in row["text"]]
    plain = SentenceTransformer(DEFAULTS.model, device="cpu")
    plain = plain.bfloat16() if uses_bfloat16(CPU, precision) else plain
    ours = SentenceEncoder({"name": DEFAULTS.model, "revision": "main"}).in_precision(precision)
    calls = (
        lambda part: plain.encode(part, normalize_embeddings=True, show_progress_bar=False),
        lambda part: ours.encode([text.split() for text in part], None),
    )
    for call in calls:
        call(texts[:32])
    plain_rate, our_rate = (ENCODED / news.seconds(lambda c=call: c(texts), 1) for call in calls)
    return plain_rate, our_rate


def main(folder: Path) -> None:
    plan = Plan(prepare(folder, BATCH * (TIMED_STEPS + 1), 2))
    exact, fast = (
        tuning_rates(plan, one) | {"Frozen encoder": frozen_rates(one)} for one in PRECISIONS
    )
    ways = ("Plain", "Plain in bfloat16", "extsum in float32", "extsum")
    news.heading("Transformers: documents a second, and times the plain code", "", *ways)
    for work in exact:
        found = np.array([exact[work][0], fast[work][0], exact[work][1], fast[work][1]])
        news.show(work, *(f"{one:.2f} ({one / found[0]:.1f}×)" for one in found))
    if not uses_bfloat16(CPU, "auto"):
        print("\nThis processor has no bfloat16, so every column is in float32.")
