"""What the cache will answer to jobs that have not run yet, as far as that can be known."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from extsum.engine.cache.addresses import address_of
from extsum.engine.cache.entries import CacheEntry, RunCache
from extsum.engine.job_file import Job
from extsum.engine.records import stored_inputs


class Expected(NamedTuple):
    address: str = ""  # empty while an input is still to be computed
    entry: CacheEntry | None = None  # what its outputs will be, if that is known


def look_ahead(
    jobs: Iterable[Job], standing: Mapping[str, CacheEntry], cache: RunCache
) -> dict[str, Expected]:
    """Each job comes after its makers. `standing` has the outputs of those that will not run."""
    found: dict[str, Expected] = {}
    for job in jobs:
        inputs = stored_inputs(job, {name: found[name].entry for name in job.makers})
        if entry := standing.get(job.name):
            found[job.name] = Expected(entry.address, entry)
        elif not job.cached or len(inputs) < len(job.origins):
            found[job.name] = Expected()
        else:
            address, frozen = address_of(job, inputs), address_of(job, inputs, frozen=True)
            candidates = [] if job.forced else filter(None, cache.candidates(address, frozen))
            found[job.name] = Expected(
                address, next(filter(None, map(cache.listed, candidates)), None)
            )
    return found
