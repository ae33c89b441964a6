"""What a piece of advice would cost, from the time that the study's jobs took."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import median

from extsum.analysis.remedy import Advice, Redone, Step
from extsum.engine.records import JobRecord, Records

START_SECONDS = 0.15  # that a job takes before its own clock starts
FIXED_SECONDS = 0.3  # of its own time, which more documents or seeds do not lengthen


class Costs:
    def __init__(self, results: str, last_jobs: Iterable[str], report_seconds: float) -> None:
        """Only the jobs that lead to `last_jobs` count, as others are of earlier configs."""
        records, waiting = Records(results), list(last_jobs)
        found: dict[str, JobRecord | None] = {}
        while waiting:
            if (name := waiting.pop()) not in found:
                found[name] = record = records.read(name)
                waiting += record.maker_names if record else []
        self._report_seconds = report_seconds
        # Of jobs that differ only in their seed, the first may also have compiled code.
        self._alike: dict[object, list[tuple[JobRecord, float]]] = defaultdict(list)
        for name, record in found.items():
            if record and record.entry and record.entry.address:  # a download is not repeated
                kind = name.rpartition("/")[0] if "seed" in record.key["about"] else name
                self._alike[kind].append((record, record.entry.seconds))

    def seconds(self, advice: Advice) -> float:
        """Return those of one core."""
        return self._report_seconds + sum(
            len(alike) * _seconds(median(seconds for _, seconds in alike), part)
            for alike in self._alike.values()
            for part in _parts_with(alike[0][0], advice.redone)
        )

    def in_words(self, advice: Advice) -> str:
        seconds = self.seconds(advice)
        for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
            if seconds >= 1.5 * size:
                return f"about {float(f'{round(seconds / size):.2g}'):,.0f} {unit}"
        return "a minute or less"


def _seconds(measured: float, part: Redone) -> float:
    fixed = min(measured, FIXED_SECONDS)
    return part.times * (START_SECONDS + fixed + part.size * (measured - fixed))


def _parts_with(record: JobRecord, redone: Iterable[Redone]) -> list[Redone]:
    about = record.key["about"]
    if "corpus" not in about:  # tables and tests are made anew once
        return [Redone(Step.SCORE, "")]
    return [
        part
        for part in redone
        if (part.step, part.corpus) == (_step(record), about["corpus"])
        and part.system in ("", about.get("system"))
        and part.experiment in ("", about.get("experiment"))
    ]


def _step(record: JobRecord) -> Step:
    about = record.key["about"]
    if "experiment" in about:
        return Step.PROBE
    if "seed" in about:
        return Step.TRAIN
    return Step.SCORE if "system" in about else Step.PREPARE
