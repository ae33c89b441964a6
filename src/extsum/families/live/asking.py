"""What all live systems share: asking only for what is not stored, and counting the cost."""

import logging
from abc import abstractmethod
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from extsum.errors import InputError
from extsum.families.live.faults import (
    ONLY_REASONED,
    cut_while_reasoning,
    fault_of,
    stock_answers,
    text_of,
)
from extsum.families.live.store import AnswerStore, Outcome, Upgrade
from extsum.families.systems import CUT_OFF, STOCK, Question, Reply, Writer, sentences_within
from extsum.io.progress import Progress
from extsum.io.sealed import digest
from extsum.text.document import Document

log = logging.getLogger(__name__)

HOPELESS = 10  # documents that may fail before any is answered
FIRST_REVIEW = 16  # answers. The next comes after twice as many, and so on

Arrivals = Generator[dict[int, Outcome], None, None]


class Wanted(NamedTuple):
    request: Any
    document: Document


class Unsound(NamedTuple):
    """Answers that look right, and whose cause the user must mend."""

    keys: Sequence[str] = ()
    cause: str = ""


class LiveSystem(Writer):
    def __init__(
        self,
        identity: Sequence[object],
        version: str = "",
        store: str | Path | None = None,
        max_calls: int | None = None,
        max_words: int | None = None,
        forced_in: str = "",
        upgrade: Upgrade = list,
    ) -> None:
        """`identity` and `version` are all that shapes an answer and is not in the request.

        `forced_in` names a run that asks again. Its jobs share only the answers that it got.
        """
        self._store = AnswerStore(Path(store) if store else None, [*identity, version], upgrade)
        self._max_calls, self._max_words, self._forced_in = max_calls, max_words, forced_in
        self._failures: dict[str, str] = {}  # their troubles. None is tried twice in one job
        self._stock: set[str] = set()

    def describe(self, *clauses: str) -> None:
        """Each clause follows its name."""
        cut = f"was given a text's sentences up to {self._max_words or 0:,} words"
        self.particulars = "; ".join([*clauses, *[cut] * bool(self._max_words)])

    @abstractmethod
    def request(self, question: Question, count: int) -> Any:
        """Return exactly what is sent for a text's first `count` sentences, as plain data."""

    @abstractmethod
    def call(self, requests: Sequence[Any]) -> Arrivals:
        """Yield outcomes by their request's number, as they arrive.

        A stop is thrown into the generator, which may first yield the calls that are still open.
        """

    def fault(self, answer: Any, document: Document) -> str:
        """Say why a new or stored answer is none, if it is not."""
        return fault_of(answer, document, self._stock)

    def unsound(self, answers: Mapping[str, Outcome], wanted: Mapping[str, Wanted]) -> Unsound:
        return Unsound()

    def hopeless(self, message: str) -> InputError:
        """Return the error for a system that answers nothing."""
        return InputError(message)

    def sentences_seen(self, question: Question) -> int:
        """Return how many of the first sentences fit its input."""
        return sentences_within(question, self._max_words)

    def replies(self, questions: Sequence[Question]) -> list[Reply]:
        keys, seen, wanted = [], [], dict[str, Wanted]()
        for question in questions:
            seen.append(self.sentences_seen(question))
            request = self.request(question, seen[-1])
            keys.append(digest([request, self._turn(question)]))
            wanted.setdefault(keys[-1], Wanted(request, question.document))
        with self._store.opened():
            self._ask(wanted)
        answers = self._answers_to(wanted)
        self.has_failed |= len(answers) < len(wanted)
        outcomes = (answers.get(key) or Outcome(None, self._failures[key]) for key in keys)
        return [Reply(it.answer, it.trouble, n) for it, n in zip(outcomes, seen, strict=True)]

    def _turn(self, question: Question) -> str:
        """Two edits may give one text. Sharing a sampled answer would make it look steady."""
        is_apart = question.is_repeat or (self.samples and question.probe)
        return f"{question.probe}#{question.draw}" if is_apart else ""

    def _answers_to(self, wanted: Mapping[str, Wanted]) -> dict[str, Outcome]:
        found = ((key, self._store.answers.get(key)) for key in wanted)
        return {key: it for key, it in found if it and self._forced_in in ("", it.forced_in)}

    def _ask(self, wanted: Mapping[str, Wanted]) -> None:
        self._stock |= {text_of(it.answer) for it in self._store.withdrawn if it.trouble == STOCK}
        self._withdraw_bad(wanted)  # stored by an earlier release, or just before a kill
        known = self._answers_to(wanted).keys() | self._failures.keys()
        if not (keys := [key for key in wanted if key not in known]):
            return
        self._check_cap(len(self._store.answers) + len(self._failures), len(keys))
        try:
            tokens = [outcome.tokens for outcome in self._calls(keys, wanted)]
        except InputError:
            self._withdraw_bad(wanted)
            raise
        self._failures |= self._withdraw_bad(wanted)
        read, written = map(sum, zip(*tokens, strict=True))
        cost = f", which read {read:,} tokens and wrote {written:,}" if read or written else ""
        calls, spared = f"{len(keys):,}", f"{len(wanted) - len(keys):,}"
        log.info(
            "made %s call(s)%s; %s text(s) were repeats or had a stored answer", calls, cost, spared
        )

    def _calls(self, keys: Sequence[str], wanted: Mapping[str, Wanted]) -> Iterator[Outcome]:
        """Store and yield each outcome, and stop as soon as going on is of no use."""
        progress, next_review, failed = Progress("answers", len(keys)), FIRST_REVIEW, set()
        # A forced run gives up the earlier answers only once it has got a new one.
        replaced = [key for key in keys if key in self._store.answers]
        has_answered = bool(self._store.answers) and not replaced
        with closing(self.call([wanted[key].request for key in keys])) as arrivals:
            outcomes = next(arrivals, None)
            while outcomes is not None:
                for number, outcome in outcomes.items():
                    key, document = keys[number], wanted[keys[number]].document
                    if trouble := self._trouble_with(outcome, document):
                        self._failures[key] = trouble
                        failed.add(document.id)
                    else:
                        while replaced:
                            self._store.withdraw(replaced.pop(), "asked again")
                        self._store.keep(key, outcome._replace(forced_in=self._forced_in))
                        has_answered = True
                    yield outcome
                progress.advance(len(outcomes))
                stop, is_last = None, progress.done == len(keys)
                if not has_answered and (is_last or len(failed) > HOPELESS):
                    stop = self.hopeless(f"the system has answered nothing so far: {trouble}")
                elif is_last or progress.done >= next_review:
                    next_review *= 2
                    cause = self.unsound(self._answers_to(wanted), wanted).cause
                    stop = InputError(cause) if cause else None
                outcomes = arrivals.throw(stop) if stop else next(arrivals, None)

    def _trouble_with(self, outcome: Outcome, document: Document) -> str:
        """Return nothing for an answer that can be used."""
        fault = self.fault(outcome.answer, document)
        return fault and (outcome.trouble if outcome.trouble not in ("", CUT_OFF) else fault)

    def _withdraw_bad(self, wanted: Mapping[str, Wanted]) -> dict[str, str]:
        """Return the troubles. Some show only once several documents have been answered."""
        outcomes = self._answers_to(wanted)
        answers = {key: outcome.answer for key, outcome in outcomes.items()}
        documents = {key: wanted[key].document for key in answers}
        self._stock |= stock_answers(answers, documents)
        keys, cause = self.unsound(outcomes, wanted)
        faults = dict.fromkeys(keys, cause)
        faults |= dict.fromkeys(cut_while_reasoning(outcomes), ONLY_REASONED)
        for key, answer in answers.items():
            if fault := self.fault(answer, documents[key]):
                faults[key] = fault
        for key, fault in faults.items():
            self._store.withdraw(key, fault)
        return faults

    def _check_cap(self, made: int, needed: int) -> None:
        """Stored answers count, so the cap holds across jobs, runs and kills."""
        if self._max_calls is not None and made + needed > self._max_calls:
            raise InputError(
                f"this needs {needed:,} calls beyond the {made:,} so far, and `max_calls` is "
                f"{self._max_calls:,}. Raise it, or ask for fewer `documents` or `probes`."
            )
