"""A language model behind an OpenAI-compatible endpoint."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any

import openai

from extsum.errors import InputError
from extsum.families.live import CHAT_PROMPT
from extsum.families.live.asking import Arrivals, LiveSystem, Outcome
from extsum.families.systems import CUT_OFF

# No other document would fare better.
FATAL = (openai.AuthenticationError, openai.NotFoundError)


@contextmanager
def _without_openai_variables() -> Iterator[None]:
    """The client would send keys, accounts and headers from them to any endpoint."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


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
        super().__init__(["endpoint", url.rstrip("/"), model], **common)
        if key_variable and not os.environ.get(key_variable, "").strip():
            raise InputError(f"the variable {key_variable}, which should hold the key, is not set")
        self._key = os.environ[key_variable].strip() if key_variable else ""
        self._model, self._prompt, self._concurrency = model, prompt or CHAT_PROMPT, concurrency
        self._decoding = {  # 0 and 0.0 are one request
            name: int(value) if isinstance(value, float) and value.is_integer() else value
            for name, value in sorted((decoding or {}).items())
        }
        self.samples = self._decoding.get("temperature") != 0
        with _without_openai_variables():
            self._client = openai.OpenAI(
                base_url=url,
                api_key=self._key or "none",
                http_client=openai.DefaultHttpxClient(follow_redirects=False),
                timeout=timeout,
                max_retries=retries,  # for rate limits, server faults and lost connections
            )

    def request(self, sentences: list[str]) -> Any:
        return [self._prompt.replace("{text}", " ".join(sentences)), self._decoding]

    def call(self, requests: Sequence[Any]) -> Arrivals:
        """A call starts only once another is stored, so a kill loses no more than are open."""
        waiting, running = enumerate(requests), dict[Future[Outcome], int]()
        with ThreadPoolExecutor(self._concurrency) as pool:
            while True:
                for number, request in islice(waiting, self._concurrency - len(running)):
                    running[pool.submit(self._send, *request)] = number
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield {running.pop(future): future.result()}

    def _send(self, prompt: str, decoding: Mapping[str, Any]) -> Outcome:
        try:
            response = self._client.chat.completions.create(
                model=self._model,
                messages=[{"role": "user", "content": prompt}],
                extra_body=decoding,
            )
            choice = response.choices[0]
        except FATAL as error:
            cause = f"the endpoint refuses the key, the model or the path: {_kind_of(error)}"
            raise InputError(cause) from None
        except (openai.OpenAIError, AttributeError, IndexError, TypeError, ValueError) as error:
            return Outcome(None, f"failed with {_kind_of(error)}")
        usage = response.usage
        tokens = (usage.prompt_tokens or 0, usage.completion_tokens or 0) if usage else (0, 0)
        if choice.finish_reason == "content_filter" or getattr(choice.message, "refusal", None):
            return Outcome(None, "refused", tokens)
        text = self._without_key(_text_of(getattr(choice.message, "content", None)))
        return Outcome(text, CUT_OFF if choice.finish_reason == "length" else "", tokens)

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[the key]") if self._key else text


def _text_of(content: Any) -> str:
    """Some servers send a list of parts, with the reasoning in one of its own."""
    if isinstance(content, list):
        return "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def _kind_of(error: Exception) -> str:
    """A server may quote the key or the document in its error, so its text is left out."""
    return f"{type(error).__name__} {getattr(error, 'status_code', '')}".strip()
