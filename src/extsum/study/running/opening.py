"""What a run says before its first job, and the timeline that it then follows."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache, partial
from math import inf
from pathlib import Path

from extsum.engine.job_file import Job
from extsum.engine.stage import Pace
from extsum.engine.supervision.forecast import Forecast
from extsum.engine.terminal.timeline import Guess, Timeline, count_in_log, machine_slowness, spoken
from extsum.study import artifacts
from extsum.study.plan import StudyPlan
from extsum.study.running.sizes import DOCUMENT_MB, USUAL_SHARE, guessed_mb, scored_share

RESTORED = Pace(0.15)


def timeline_of(plan: StudyPlan, forecast: Forecast, cores: int) -> Timeline:
    corpora, root = plan.study.corpora, Path(plan.root).resolve()
    guess_mb = cache(lambda corpus: guessed_mb(corpora[corpus]))
    share = cache(lambda corpus, split: scored_share(corpora[corpus], split))

    def guess(job: Job) -> Guess:
        pace = RESTORED if forecast.expected(job.name).entry else plan.stages[job.stage].pace
        per_mb = pace.per_mb + pace.per_mb_and_factor * job.cost.time_factor * job.cost.likely_share
        seeds = job.seeds or job.key["settings"].get("settings", {}).get("seeds") or [None]
        per_mb *= len(seeds) / (corpora[job.dataset].shards if "shard" in job.key["about"] else 1)
        if "system" in job.key["about"] and "seed" not in job.key["about"]:  # it reads one split
            per_mb *= share(job.dataset, job.key["about"].get("split", "test")) / USUAL_SHARE
        others = job.threads, not job.cached, job.cost.most_documents
        return Guess(job.stage, job.dataset, pace.fixed, per_mb, *others)

    def whole_mb(corpus: str) -> float:
        with suppress(OSError):
            return (root / artifacts.DOCUMENTS.at(corpus=corpus).path).stat().st_size / 1e6
        return guess_mb(corpus) if corpus else 0

    def size_mb(corpus: str, most_documents: int) -> float:
        return min(whole_mb(corpus), most_documents * DOCUMENT_MB or inf)

    guesses = {name: guess(job) for name, job in forecast.running.items()}
    return Timeline(
        guesses, cores, size_mb, partial(count_in_log, root / "logs"), machine_slowness()
    )


def opening_words(
    plan: StudyPlan, jobs: Collection[Job], timeline: Timeline, on_cluster: bool
) -> str:
    def named(wildcard: str) -> str:
        return ", ".join(sorted({job.key["about"].get(wildcard, "") for job in jobs} - {""}))

    text = f"Running {len(jobs):,} job{'s' * (len(jobs) != 1)}"
    text += f" on {corpora}" if (corpora := named("corpus")) else ""
    text += f", for {experiments}." if (experiments := named("experiment")) else "."
    cores = f"{timeline.cores} core{'s' * (timeline.cores != 1)}"
    where = "apart from the time in the queue" if on_cluster else f"on {cores}"
    seconds = spoken(timeline.seconds_left(0))
    return f"{text}\nThat should take about {seconds} {where}. Logs go to {plan.root}/logs."
