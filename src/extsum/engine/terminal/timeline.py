"""Which of a run's jobs are done, and how long the others will take."""

import os
import re
import time
import timeit
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

# How many seconds of measured work weigh as much as the first guesses.
TRUST_SECONDS = 60
TELLING = 0.02  # the share of a job from which its own pace counts
PROGRESS = re.compile(rb"([\d,]+) of ([\d,]+) ([a-z ]+), \S+/s")  # as `io.progress` writes it
USUAL_SECONDS = 0.0036  # of the work in `machine_slowness`
LOG_END = 300  # bytes


class Guess(NamedTuple):
    stage: str
    dataset: str
    fixed: float  # seconds
    per_mb: float
    threads: int = 1
    is_download: bool = False  # its time says nothing about this machine
    most_documents: int = 0  # that it reads of its data set, if it has a limit


class Count(NamedTuple):
    """How far a running job says it is."""

    done: int = 0
    total: int = 1
    unit: str = ""


class Timeline:
    """Jobs with equal guesses, such as those of several seeds, are taken to be equally long."""

    def __init__(
        self,
        guesses: Mapping[str, Guess],
        cores: int,
        size_mb: Callable[[str, int], float],
        count_of: Callable[[str], Count],
        slowness: float = 1,
    ) -> None:
        """`guesses` are by job. `count_of` takes a running job.

        `size_mb` takes a data set, and the most documents of it that count.
        `slowness` is the first belief of how many times its guess a job takes here.
        """
        self._slowness = slowness
        self._guesses, self.cores = guesses, cores
        self._size_mb, self._count_of = size_mb, count_of
        self._waiting = Counter(guesses.values())
        self._finished: defaultdict[Guess, float] = defaultdict(float)
        self._spent: defaultdict[Guess, float] = defaultdict(float)
        self.running: dict[str, float] = {}  # when each began
        self.totals = Counter(guess.stage for guess in guesses.values())  # in the stages' order
        self.done: Counter[str] = Counter()

    def start(self, name: str, now: float) -> bool:
        """Tell whether it is one of its jobs, and not of a rule that a user added."""
        if name in self._guesses:
            self._waiting[self._guesses[name]] -= name not in self.running
            self.running[name] = now
        return name in self._guesses

    def finish(self, name: str, now: float) -> None:
        if name in self.running:
            guess = self._guesses[name]
            self._spent[guess] += now - self.running.pop(name)
            self._finished[guess] += 1
            self.done[guess.stage] += 1

    def fail(self, name: str) -> None:
        """It waits again, as Snakemake may retry it."""
        if self.running.pop(name, None) is not None:
            self._waiting[self._guesses[name]] += 1

    def active_stages(self) -> list[str]:
        active = {self._guesses[name].stage for name in self.running}
        return [stage for stage in self.totals if stage in active]

    def counts(self) -> dict[str, Count]:
        """By job, for those that have run for long enough to give one."""
        return {name: count for name in self.running if (count := self._count_of(name)).done}

    def seconds_left(self, now: float) -> float:
        counts = {name: self._count_of(name) for name in self.running}
        shares = {name: count.done / count.total for name, count in counts.items()}
        expected = self._expected(now, shares)
        left = [(guess, expected[guess], count) for guess, count in self._waiting.items() if count]
        for name, began in self.running.items():
            guess, share, spent = self._guesses[name], shares[name], now - began
            whole = spent / share if share > TELLING else max(expected[guess], 1.2 * spent)
            left.append((guess, whole - spent, 1))
        total = sum(seconds * count * guess.threads for guess, seconds, count in left)
        longest: defaultdict[str, float] = defaultdict(float)
        for guess, seconds, _ in left:
            longest[guess.stage] = max(longest[guess.stage], seconds)
        # However many cores there are, a stage's longest job comes after that of the one before.
        return max(total / self.cores, sum(longest.values()))

    def _expected(self, now: float, shares: Mapping[str, float]) -> dict[Guess, float]:
        """Return the seconds of each kind of job: by its kind, its data set, its stage and all."""
        size_mb = cache(self._size_mb)
        guessed = {
            kind: kind.fixed + kind.per_mb * size_mb(kind.dataset, kind.most_documents)
            for kind in self._waiting
        }
        jobs, spent = self._finished.copy(), self._spent.copy()
        for name, share in shares.items():
            if share > TELLING:
                jobs[self._guesses[name]] += share
                spent[self._guesses[name]] += now - self.running[name]

        def slowness(kinds: list[Guess], believed: float) -> float:
            measured = sum(spent[kind] for kind in kinds) + TRUST_SECONDS * believed
            return measured / (sum(jobs[kind] * guessed[kind] for kind in kinds) + TRUST_SECONDS)

        overall = slowness([kind for kind in guessed if not kind.is_download], self._slowness)
        by_stage = {
            stage: slowness([kind for kind in guessed if kind.stage == stage], overall)
            for stage in self.totals
        }
        # Time depends on more than size, so other data sets count only by half.
        by_dataset = {
            (stage, dataset): slowness(
                [kind for kind in guessed if (kind.stage, kind.dataset) == (stage, dataset)],
                (by_stage[stage] * self._slowness) ** 0.5,
            )
            for stage, dataset in {(kind.stage, kind.dataset) for kind in guessed}
        }
        return {
            kind: (spent[kind] + 0.5 * by_dataset[kind.stage, kind.dataset] * seconds)
            / (jobs[kind] + 0.5)
            for kind, seconds in guessed.items()
        }


def machine_slowness() -> float:
    """Time a moment's work, against the machine that the guesses are for."""
    seconds = timeit.repeat(
        "sorted(map(str, range(5000)))", timer=time.process_time, number=5, repeat=5
    )
    return min(seconds) / USUAL_SECONDS or 1  # a coarse clock may show no time at all


def count_in_log(logs: Path, job: str) -> Count:
    with suppress(OSError), (logs / f"{job}.log").open("rb") as log:
        log.seek(max(log.seek(0, os.SEEK_END) - LOG_END, 0))
        if found := PROGRESS.findall(log.read()):
            *numbers, unit = found[-1]
            done, total = (int(number.replace(b",", b"")) for number in numbers)
            return Count(done, total, unit.decode())
    return Count()


def spoken(seconds: float) -> str:
    for unit, size, most in (("s", 1, 90), ("min", 60, 90), ("h", 3600, 48)):
        if (amount := seconds / size) < most:
            return f"{amount:.1f} {unit}" if unit == "h" and amount < 10 else f"{amount:.0f} {unit}"
    return f"{seconds / 86400:,.0f} days"
