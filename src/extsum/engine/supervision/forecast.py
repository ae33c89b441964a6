"""Which of a run's jobs will be computed anew, and which change asks for them."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cached_property

from extsum.engine.cache.addresses import prefix_in, prefix_of
from extsum.engine.cache.entries import RunCache
from extsum.engine.cache.expected import Expected, look_ahead
from extsum.engine.job_file import Job, Key
from extsum.engine.plan import Plan
from extsum.engine.supervision.staleness import Staleness
from extsum.io.sealed import digest

Causes = Callable[[Key, Key], frozenset[str]]  # why the second differs from the first


class Fate(StrEnum):
    NEW = "new"
    CACHED = "from the cache"
    UNSURE = "new only if their remade inputs differ"


class Forecast:
    def __init__(self, plan: Plan, staleness: Staleness, running: Sequence[Job]) -> None:
        self._plan, self._staleness = plan, staleness
        self._cache = RunCache(plan.root, plan.checksums)
        self.running = {job.name: job for job in running}
        self._reasons: dict[str, frozenset[str]] = {}

    def restored(self) -> set[str]:
        """Return the jobs whose outputs the cache is known to hold."""
        return {name for name in self.running if self._expected[name].entry}

    @cached_property
    def _expected(self) -> dict[str, Expected]:
        needed = self._plan.with_makers(self.running.values())
        jobs = [self.running.get(job.name, job) for job in needed]
        records = {job.name: self._staleness.record(job.name) for job in jobs}
        standing = {
            name: record.entry
            for name, record in records.items()
            if record and record.entry and name not in self.running
        }
        return look_ahead(jobs, standing, self._cache)

    def fates(self, stage: str) -> dict[str, Fate]:
        """Return those of one stage's running jobs, by name."""
        cache = self._cache
        seen = {
            f"{stage}/{prefix_in(path.name)}"
            for path in cache.folder.glob(f"{stage}/*")
            if path.suffix != ".lock"
        }
        fates, twins = {}, set()
        for job in (job for job in self.running.values() if job.stage == stage):
            address, entry = self._expected[job.name]
            prefix = prefix_of(job)
            identity = address or digest([prefix, job.inputs])
            if job.forced:
                fates[job.name] = Fate.NEW
            elif identity in twins or (entry and cache.is_intact(entry)):
                fates[job.name] = Fate.CACHED
            elif address or not seen or seen.isdisjoint([prefix, prefix_of(job, frozen=True)]):
                fates[job.name] = Fate.NEW
            else:
                fates[job.name] = Fate.UNSURE
            twins.add(identity)
        return fates

    def reasons(self, job: Job, causes: Causes) -> frozenset[str]:
        """Return what has changed for a job, or for a running one before it."""
        if job.name not in self._reasons:
            record = self._staleness.record(job.name)
            direct = causes(record.key, job.key) if record else frozenset()
            makers = (self.running[name] for name in job.makers if name in self.running)
            self._reasons[job.name] = direct.union(
                *(self.reasons(maker, causes) for maker in makers)
            )
        return self._reasons[job.name]
