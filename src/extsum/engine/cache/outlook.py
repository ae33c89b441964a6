"""What the cache will answer to jobs that have not run yet, as far as that can be known."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from extsum.engine.cache.addresses import address_of
from extsum.engine.cache.entries import CacheEntry, RunCache
from extsum.engine.orders import Job
from extsum.engine.records import stored_inputs


class Outlook(NamedTuple):
    address: str = ""  # empty while an input is still to be computed
    entry: CacheEntry | None = None  # what its outputs will be, if that is known


def look_ahead(
    jobs: Iterable[Job], standing: Mapping[str, CacheEntry], cache: RunCache
) -> dict[str, Outlook]:
    """Each job comes after its makers. `standing` has the outputs of those that will not run."""
    found: dict[str, Outlook] = {}
    for job in jobs:
        inputs = stored_inputs(job, {name: found[name].entry for name in job.makers})
        if entry := standing.get(job.name):
            found[job.name] = Outlook(entry.address, entry)
        elif not job.cached or len(inputs) < len(job.origins):
            found[job.name] = Outlook()
        else:
            address, frozen = address_of(job, inputs), address_of(job, inputs, frozen=True)
            candidates = [] if job.forced else filter(None, cache.candidates(address, frozen))
            found[job.name] = Outlook(
                address, next(filter(None, map(cache.listed, candidates)), None)
            )
    return found
