"""Jobs as plain data, in a file that a run writes as it starts. A job never plans again."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extsum.common.errors import InputError
from extsum.common.files import atomic


@dataclass(frozen=True)
class Job:
    name: str  # such as `train/mine/avg-rnn/1`
    function: str
    key: dict[str, Any]  # all that shapes its result
    inputs: dict[str, Any]  # paths, as the function takes them
    outputs: dict[str, str | list[str]]
    options: dict[str, Any]
    reads: dict[str, list[str]]  # its inputs and its downloads' receipts, by their patterns
    skipped_imports: list[str]
    threads: int
    more_memory_mb: float
    time_factor: float

    @property
    def stage(self) -> str:
        return self.key["stage"]

    @property
    def title(self) -> str:
        return self.name.replace("/", " ")


def orders_file(results: str) -> Path:
    return Path(results, "state", "orders.jsonl")


def write_orders(results: str, jobs: Iterable[Job]) -> None:
    with atomic(orders_file(results)) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(vars(job)) + "\n" for job in jobs)


def read_order(results: str, name: str) -> Job:
    start = json.dumps({"name": name})[:-1] + ","  # so that only one line needs parsing
    with orders_file(results).open(encoding="utf-8") as file:
        for line in file:
            if line.startswith(start):
                return Job(**json.loads(line))
    raise InputError(f"{orders_file(results)} does not list the job {name}")
