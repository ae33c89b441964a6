"""What a run says before its first job, and the timeline that it then follows."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from extsum.engine.orders import Job
from extsum.engine.plan import Plan
from extsum.engine.terminal.paces import guessed_mb, seconds_of
from extsum.engine.terminal.timeline import Guess, Timeline, spoken
from extsum.study import artifacts

PERCENT = re.compile(rb", (\d+)%, \S+ left")  # as `common.progress` writes it
LOG_END = 300  # bytes


def timeline_of(plan: Plan, jobs: Sequence[Job], restored: Collection[str], cores: int) -> Timeline:
    corpora, root = plan.study.corpora, Path(plan.root).resolve()
    guess_mb = cache(lambda corpus: guessed_mb(corpora[corpus]))

    def guess(job: Job) -> Guess:
        corpus = job.key["about"].get("corpus", "")
        seconds = seconds_of(job, corpora[corpus].shards if corpus else 1, job.name in restored)
        return Guess(job.stage, corpus, *seconds, job.threads, not job.cached)

    def size_mb(corpus: str) -> float:
        with suppress(OSError):
            return (root / artifacts.DOCUMENTS.at(corpus=corpus).path).stat().st_size / 1e6
        return guess_mb(corpus) if corpus else 0

    def share_done(name: str) -> float:
        with suppress(OSError):
            found = PERCENT.findall((root / "logs" / f"{name}.log").read_bytes()[-LOG_END:])
            return int(found[-1]) / 100 if found else 0
        return 0

    return Timeline({job.name: guess(job) for job in jobs}, cores, size_mb, share_done)


def opening_words(plan: Plan, jobs: Sequence[Job], timeline: Timeline, on_cluster: bool) -> str:
    def named(wildcard: str) -> str:
        return ", ".join(sorted({job.key["about"].get(wildcard, "") for job in jobs} - {""}))

    text = f"Running {len(jobs):,} job{'s' * (len(jobs) != 1)}"
    text += f" on {corpora}" if (corpora := named("corpus")) else ""
    text += f", for {experiments}." if (experiments := named("experiment")) else "."
    cores = f"{timeline.cores} core{'s' * (timeline.cores != 1)}"
    where = "apart from the time in the queue" if on_cluster else f"on {cores}"
    seconds = spoken(timeline.seconds_left(0))
    return f"{text}\nThat should take about {seconds} {where}. Logs go to {plan.root}/logs."
