"""A live system's answers, each kept as it arrives, so that none is paid for twice."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from extsum.io.sealed import digest

Keep = Callable[[str, dict[str, Any]], None]


class AnswerStore:
    """One file for each system, with a line for each answer. Without a folder it only remembers."""

    def __init__(self, folder: Path | None, identity: Any) -> None:
        self._path = folder and Path(folder, f"{digest(identity)}.jsonl")
        self.answers: dict[str, dict[str, Any]] = {}  # by a hash of the request

    @contextmanager
    def opened(self) -> Iterator[Keep]:
        """Jobs that ask one system take turns, so that they share its answers and its limits."""
        if not self._path:
            yield self.answers.__setitem__
            return
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._path.with_suffix(".lock")), self._path.open("a+b") as file:
            file.seek(0)
            line = b"\n"
            for line in file:
                with suppress(ValueError, TypeError):  # it is damaged, or was cut by a kill
                    key, answer, seal = json.loads(line)
                    if seal == digest([key, answer]):
                        self.answers[key] = answer
            file.write(b"" if line.endswith(b"\n") else b"\n")

            def keep(key: str, answer: dict[str, Any]) -> None:
                self.answers[key] = answer
                file.write(json.dumps([key, answer, digest([key, answer])]).encode() + b"\n")
                file.flush()

            yield keep
