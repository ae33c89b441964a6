"""A Python function: sentences in; a string, sentences, or their numbers out."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

from extsum.common.errors import InputError
from extsum.common.plugins import function_in, plugin_hash
from extsum.families.live.asking import Arrivals, LiveSystem, Outcome


class Function(LiveSystem):
    samples = None

    def __init__(
        self,
        function: Callable[[Any], Any],
        identity: Any = None,
        batch: int | None = None,
        store: str | Path | None = None,
        max_calls: int | None = None,
        max_words: int | None = None,
    ) -> None:
        """With `batch` it takes a list of up to that many documents, and returns a list."""
        super().__init__(identity, store, max_calls, max_words)
        self._function, self._batch = function, batch

    def request(self, sentences: list[str]) -> list[str]:
        return sentences

    def call(self, requests: Sequence[Any]) -> Arrivals:
        size = self._batch or 1
        for start in range(0, len(requests), size):
            yield dict(enumerate(self._outcomes(requests[start : start + size]), start))

    def _outcomes(self, documents: Sequence[list[str]]) -> list[Outcome]:
        given = list(map(list, documents))  # it may change them
        try:
            answers = list(self._function(given)) if self._batch else [self._function(given[0])]
        except Exception as error:  # whatever the user's code raises
            if len(documents) > 1:  # one document must not fail the others
                return [outcome for one in documents for outcome in self._outcomes([one])]
            return [Outcome(None, f"failed with {type(error).__name__}: {str(error)[:100]}")]
        if len(answers) != len(documents):
            raise InputError(
                f"the function gave {len(answers)} answers for {len(documents)} documents"
            )
        return [
            Outcome(_plain(one, len(text))) for one, text in zip(answers, documents, strict=True)
        ]


def _plain(answer: Any, sentences: int) -> Any:
    if answer is None or isinstance(answer, str):
        return answer
    is_list = hasattr(answer, "__iter__") and not isinstance(answer, Mapping)
    items: list[Any] = list(answer) if is_list else [None]
    if all(isinstance(item, str) for item in items):
        return items
    if all(isinstance(item, Integral) and not isinstance(item, bool) for item in items):
        if min(items) < 0:
            raise InputError(f"the function picked sentence {min(items)}; they are numbered from 0")
        # A function such as `lambda sentences: [0, 1, 2]` must work on a shorter text too.
        return list(dict.fromkeys(int(item) for item in items if item < sentences))
    raise InputError(
        "the function must return a string, a list of sentences or a list of their numbers, but "
        f"gave {str(answer)[:60]}"
    )


def open_function(
    *,
    file: Path,
    name: str,
    options: Mapping[str, Any] | None = None,
    version: str = "",
    **more: Any,
) -> Function:
    identity = ["function", plugin_hash(file), name, options or {}, version]
    return Function(function_in(file, name, options), identity, **more)
