"""What all live systems share: asking only for what is not stored, and counting the cost."""

import logging
from abc import abstractmethod
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from extsum.errors import InputError
from extsum.families.live.store import AnswerStore
from extsum.families.systems import Question, Reply, Writer, sentences_within
from extsum.io.progress import Progress
from extsum.io.sealed import digest
from extsum.text.document import Document

log = logging.getLogger(__name__)

HOPELESS = 10  # documents that may fail before any is answered


class Outcome(NamedTuple):
    answer: Any  # None if the call failed
    trouble: str = ""
    tokens: tuple[int, int] = (0, 0)  # read and written

    @property
    def has_failed(self) -> bool:
        return not (self.answer.strip() if isinstance(self.answer, str) else self.answer)


Arrivals = Generator[dict[int, Outcome], None, None]


class Wanted(NamedTuple):
    request: Any
    document: str  # its id


class LiveSystem(Writer):
    def __init__(
        self,
        identity: Sequence[object],
        version: str = "",
        store: str | Path | None = None,
        max_calls: int | None = None,
        max_words: int | None = None,
    ) -> None:
        """`identity` and `version` are all that shapes an answer and is not in the request."""
        self._store = AnswerStore(Path(store) if store else None, [*identity, version])
        self._max_calls, self._max_words = max_calls, max_words
        self._failures: dict[str, Outcome] = {}  # never stored, but not tried twice in one job

    @abstractmethod
    def request(self, sentences: list[str]) -> Any:
        """Return exactly what is sent for a text, as plain data."""

    @abstractmethod
    def call(self, requests: Sequence[Any]) -> Arrivals:
        """Yield outcomes by their request's number, as they arrive."""

    def hopeless(self, message: str) -> InputError:
        """Return the error for a system that answers nothing."""
        return InputError(message)

    def sentences_seen(self, document: Document) -> int:
        """Return how many of the first sentences fit its input."""
        return sentences_within(document, self._max_words)

    def replies(self, questions: Sequence[Question]) -> list[Reply]:
        keys, seen, wanted = [], [], dict[str, Wanted]()
        for question in questions:
            seen.append(self.sentences_seen(document := question.document))
            request = self.request(document.sentences[: seen[-1]])
            keys.append(digest([request, self._turn(question)]))
            wanted.setdefault(keys[-1], Wanted(request, document.id))
        self._ask(wanted)
        stored, replies = self._store.answers, []
        for key, count in zip(keys, seen, strict=True):
            outcome = Outcome(**stored[key]) if key in stored else self._failures[key]
            replies.append(Reply(outcome.answer, outcome.trouble, count))
        return replies

    def _turn(self, question: Question) -> str:
        """Two edits may give one text. Sharing a sampled answer would make it look steady."""
        is_apart = question.is_repeat or (self.samples and question.probe)
        return f"{question.probe}#{question.draw}" if is_apart else ""

    def _ask(self, wanted: Mapping[str, Wanted]) -> None:
        with self._store.opened() as keep:
            known = self._store.answers.keys() | self._failures.keys()
            if not (keys := [key for key in wanted if key not in known]):
                return
            self._check_cap(len(known), len(keys))
            progress, read, written, failed = Progress("answers", len(keys)), 0, 0, set()
            with closing(self.call([wanted[key].request for key in keys])) as arrivals:
                for outcomes in arrivals:
                    for number, outcome in outcomes.items():
                        read, written = read + outcome.tokens[0], written + outcome.tokens[1]
                        if outcome.has_failed:
                            trouble, self.has_failed = outcome.trouble or "empty", True
                            self._failures[keys[number]] = Outcome(None, trouble)
                            failed.add(wanted[keys[number]].document)
                        else:
                            keep(keys[number], outcome._asdict())
                    progress.advance(len(outcomes))
                    is_hopeless = len(failed) > HOPELESS or progress.done == len(keys)
                    if is_hopeless and not self._store.answers:
                        raise self.hopeless(f"the system has answered nothing so far: {trouble}")
        calls, spared = f"{len(keys):,}", f"{len(wanted) - len(keys):,}"
        tokens = f", which read {read:,} tokens and wrote {written:,}" if read or written else ""
        log.info("made %s call(s)%s; %s answer(s) were known already", calls, tokens, spared)

    def _check_cap(self, made: int, needed: int) -> None:
        """Stored answers count, so the cap holds across jobs, runs and kills."""
        if self._max_calls is not None and made + needed > self._max_calls:
            raise InputError(
                f"this needs {needed:,} calls beyond the {made:,} so far, and `max_calls` is "
                f"{self._max_calls:,}. Raise it, or ask for fewer `documents` or `probes`."
            )
