"""A language model behind an OpenAI-compatible endpoint."""

import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from itertools import islice
from pathlib import PureWindowsPath
from typing import Any

import anyio
import httpx2
import tenacity
from anyio.from_thread import start_blocking_portal

from extsum.errors import InputError
from extsum.families.live import CHAT_PROMPT
from extsum.families.live.asking import Arrivals, LiveSystem, Outcome, Unsound, Wanted
from extsum.families.live.decoding import decoded_with
from extsum.families.live.responses import Passing, outcome_of
from extsum.families.live.silent_cuts import Reading, cutting_counts
from extsum.families.systems import Question
from extsum.io.upgrade.answers import upgraded_answers
from extsum.wording import as_code

BACK_OFF = tenacity.wait_exponential(multiplier=0.5, max=8) + tenacity.wait_random(0, 0.25)
LONGEST_PAUSE = 120  # seconds
OUTAGE = 10  # calls in a row that fail for all their retries. Further ones then get none
TOKENS_A_WORD = 1.6  # a safe guess, for advice


class Endpoint(LiveSystem):
    def __init__(
        self,
        *,
        url: str,
        model: str,
        key_variable: str | None = None,
        concurrency: int = 4,
        timeout: float = 120,
        retries: int = 5,
        prompt: str | None = None,
        decoding: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        super().__init__(["endpoint", url.rstrip("/"), model], upgrade=upgraded_answers, **common)
        self._url, self._key = f"{url.rstrip('/')}/chat/completions", _key_in(key_variable)
        self._model, self._prompt, self._concurrency = model, prompt or CHAT_PROMPT, concurrency
        self._timeout, self._retries, self._failed_in_a_row = timeout, retries, 0
        self._decoding = {  # 0 and 0.0 are one request
            name: int(value) if isinstance(value, float) and value.is_integer() else value
            for name, value in sorted((decoding or {}).items())
        }
        self.samples = self._decoding.get("temperature") != 0
        is_path = model.startswith(("/", "~", ".")) or "\\" in model  # as local servers name theirs
        shown_model = PureWindowsPath(model).name if is_path else model
        self.describe(
            f"is the model {as_code(shown_model)} behind a chat endpoint",
            f"had the prompt {as_code(self._prompt)}",
            decoded_with(self._decoding, "the server's defaults"),
        )

    def request(self, question: Question, count: int) -> Any:
        return [self._prompt.replace("{text}", question.text(count)), self._decoding]

    def unsound(self, answers: Mapping[str, Outcome], wanted: Mapping[str, Wanted]) -> Unsound:
        readings = {
            key: Reading(wanted[key].request[0], outcome.tokens[0], outcome.answer)
            for key, outcome in answers.items()
        }
        if not (counts := cutting_counts(readings.values())):
            return Unsound()
        cut = [key for key, reading in readings.items() if reading.tokens in counts]
        longest = max(cut, key=lambda key: len(readings[key].prompt))
        prompt, tokens, _ = readings[longest]
        return Unsound(
            cut,
            f"the server cuts long prompts without saying so: it read {tokens:,} tokens of the "
            f"{len(prompt.split()):,} words for the document {wanted[longest].document.id!r}. "
            "Give it a longer context (Ollama reads OLLAMA_CONTEXT_LENGTH), or set `max_words` to "
            f"about {int(tokens / TOKENS_A_WORD)}.",
        )

    def call(self, requests: Sequence[Any]) -> Arrivals:
        """A call starts only once another is stored, so a kill loses no more than are open.

        A stop waits for the open ones. They run in a thread, as a notebook's has a loop already.
        """
        waiting, running = enumerate(requests), dict[Future[Outcome], int]()
        stop: InputError | None = None
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        session = httpx2.AsyncClient(
            headers={"Content-Type": "application/json", **headers},
            follow_redirects=False,
            trust_env=self._url.startswith("https:"),  # a proxy could read a plain request
            limits=httpx2.Limits(max_connections=self._concurrency),
            timeout=None,  # it would hold for each read, and not for the call
        )
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(session):
            try:
                while True:
                    room = 0 if stop else self._concurrency - len(running)
                    for number, request in islice(waiting, room):
                        running[portal.start_task_soon(self._send, session, *request)] = number
                    if not running:
                        break
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        try:
                            yield {running.pop(future): future.result()}
                        except InputError as error:
                            stop = stop or error
            finally:
                for future in running:
                    future.cancel()
        if stop:
            raise stop

    async def _send(
        self, session: httpx2.AsyncClient, prompt: str, decoding: Mapping[str, Any]
    ) -> Outcome:
        body = {"model": self._model, "messages": [{"role": "user", "content": prompt}], **decoding}
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(Passing),
            stop=lambda state: (
                state.attempt_number > self._retries or self._failed_in_a_row >= OUTAGE
            ),
            wait=_pause,
            reraise=True,
        )
        try:
            outcome: Outcome = await retrying(self._attempt, session, json.dumps(body))
        except Passing as failure:
            self._failed_in_a_row += 1
            return Outcome(None, self._without_key(str(failure), prompt))
        except InputError as error:
            raise InputError(self._without_key(str(error), prompt)) from None
        self._failed_in_a_row = 0
        answer = outcome.answer and self._without_key(outcome.answer, prompt)
        return outcome._replace(answer=answer, trouble=self._without_key(outcome.trouble, prompt))

    async def _attempt(self, session: httpx2.AsyncClient, body: str) -> Outcome:
        try:
            with anyio.fail_after(self._timeout):
                response = await session.post(self._url, content=body)
        except TimeoutError:
            raise Passing(f"failed with no answer within {self._timeout:g} s") from None
        except httpx2.HTTPError as error:
            raise Passing(f"failed with {type(error).__name__}") from None
        pause = _pause_in(response.headers)
        if response.status_code == 429 and pause and pause > LONGEST_PAUSE:
            raise InputError(
                f"the endpoint takes no more calls for {pause / 60:,.0f} minutes. Then repeat the "
                "command, which asks only for what is missing."
            )
        return outcome_of(response.status_code, response.content, pause, self._decoding)

    def _without_key(self, text: str, prompt: str) -> str:
        """The model never sees the key, so it can only write one that is a word or in its text."""
        if _may_be_a_word(self._key) or self._key.lower() in prompt.lower():
            return text
        return text.replace(self._key, "[the key]")


def _key_in(variable: str | None) -> str:
    if not variable:
        return ""
    if not (key := os.environ.get(variable, "").strip()):
        raise InputError(f"the variable {variable}, which should hold the key, is not set")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"the key in {variable} has a line break, or a character beyond ASCII")
    return key


def _may_be_a_word(key: str) -> bool:
    """Local servers take any key, and are given `x`, `local` or `1234`."""
    is_word = key.isalpha() and key in (key.lower(), key.upper(), key.capitalize())
    return len(key) < 6 or (len(key) < 12 and (is_word or key.isdigit()))


def _pause_in(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that a server asks for before the next attempt."""
    for name, unit in (("Retry-After-Ms", 0.001), ("Retry-After", 1)):
        with suppress(ValueError):
            return float(headers.get(name, "")) * unit
    return None


def _pause(state: tenacity.RetryCallState) -> float:
    failure = state.outcome and state.outcome.exception()
    asked = failure.pause if isinstance(failure, Passing) else None
    return min(asked, LONGEST_PAUSE) if asked and asked > 0 else BACK_OFF(state)
