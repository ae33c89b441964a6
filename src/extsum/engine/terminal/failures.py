"""What a run says when it has failed."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from extsum.engine.job_file import Job

MOST_CAUSES = 8
KILLED = "it could not say why. It may have run out of memory, time or disk, or never started."


def failure_words(failed: Sequence[tuple[Job, str]], logs: Path) -> str:
    """`failed` has each job with its cause, if it gave one. Jobs with one cause share an entry."""
    by_cause: dict[str, list[Job]] = defaultdict(list)
    for job, cause in failed:
        advice = job.cost.less_memory and f" If it was memory: {job.cost.less_memory}"
        by_cause[cause or KILLED + advice].append(job)
    lines = []
    for cause, (job, *others) in list(by_cause.items())[:MOST_CAUSES]:
        lines += [f"{job.title} failed: {cause}", f"Its log is {logs / job.name}.log"]
        lines += [f"{len(others):,} more job(s) failed in the same way."] if others else []
    if more := sum(map(len, list(by_cause.values())[MOST_CAUSES:])):
        lines.append(f"{more:,} more job(s) failed. Their logs are in {logs}.")
    return "\n".join(
        [*lines, "The same command goes on from here, and keeps all that was finished."]
    )
