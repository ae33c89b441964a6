"""Saying before a run how many trainings are new, and which change asks for them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from extsum.engine.cache.addresses import prefix_in, prefix_of
from extsum.engine.cache.entries import RunCache
from extsum.engine.cache.outlook import Outlook, look_ahead
from extsum.engine.orders import Job
from extsum.engine.plan import Plan
from extsum.engine.supervision.calls import call_lines
from extsum.engine.supervision.changes import causes
from extsum.engine.supervision.staleness import Staleness
from extsum.io.sealed import digest

TRAINING = "train"
NEW, CACHED, UNSURE = "new", "from the cache", "new only if their remade inputs differ"
UNEXPLAINED = "A job is forced, or a file is missing or was changed"


class Forecast:
    def __init__(self, plan: Plan, staleness: Staleness, running: Sequence[Job]) -> None:
        self._plan, self._staleness = plan, staleness
        self._cache = RunCache(plan.root, plan.checksums)
        self._running = {job.name: job for job in running}
        self._reasons: dict[str, frozenset[str]] = {}

    def lines(self) -> Iterator[str]:
        if trainings := [job for job in self._running.values() if job.stage == TRAINING]:
            verdicts = self._verdicts(trainings)
            yield from self._replaced_models(trainings, verdicts)
            counts = Counter(verdicts.values())
            shown = [name for name in (NEW, CACHED, UNSURE) if counts[name] or name == NEW]
            yield f"Trainings: {', '.join(f'{counts[name]:,} {name}' for name in shown)}."
        yield from call_lines(self._plan, list(self._running.values()))

    def restored(self) -> set[str]:
        """Return the jobs whose outputs the cache is known to hold."""
        return {name for name in self._running if self._outlooks[name].entry}

    @cached_property
    def _outlooks(self) -> dict[str, Outlook]:
        needed = self._plan.with_makers(self._running.values())
        jobs = [self._running.get(job.name, job) for job in needed]
        records = {job.name: self._staleness.record(job.name) for job in jobs}
        standing = {
            name: record.entry
            for name, record in records.items()
            if record and record.entry and name not in self._running
        }
        return look_ahead(jobs, standing, self._cache)

    def _verdicts(self, trainings: Sequence[Job]) -> dict[str, str]:
        cache = self._cache
        seen = {
            f"{TRAINING}/{prefix_in(path.name)}"
            for path in cache.folder.glob(f"{TRAINING}/*")
            if path.suffix != ".lock"
        }
        verdicts, twins = {}, set()
        for job in trainings:
            address, entry = self._outlooks[job.name]
            prefix = prefix_of(job)
            identity = address or digest([prefix, job.inputs])
            if job.forced:
                verdicts[job.name] = NEW
            elif identity in twins or (entry and cache.is_intact(entry)):
                verdicts[job.name] = CACHED
            elif address or not seen or seen.isdisjoint([prefix, prefix_of(job, frozen=True)]):
                verdicts[job.name] = NEW
            else:
                verdicts[job.name] = UNSURE
            twins.add(identity)
        return verdicts

    def _replaced_models(self, trainings: Sequence[Job], verdicts: dict[str, str]) -> Iterator[str]:
        counts = Counter(
            (reason, "replaces" if verdicts[job.name] == NEW else "may replace")
            for job in trainings
            if verdicts[job.name] != CACHED and Path(job.slots["weights"]).exists()
            for reason in self._why(job) or [UNEXPLAINED]
        )
        for (reason, verb), count in sorted(counts.items()):
            yield f"{reason}, which {verb} {count} trained model{'s' * (count != 1)}."

    def _why(self, job: Job) -> frozenset[str]:
        if job.name not in self._reasons:
            record = self._staleness.record(job.name)
            direct = causes(record.key, job.key) if record else frozenset()
            makers = (self._running[name] for name in job.makers if name in self._running)
            self._reasons[job.name] = direct.union(*map(self._why, makers))
        return self._reasons[job.name]
