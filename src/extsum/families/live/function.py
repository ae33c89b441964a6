"""A Python function: sentences in; a string, sentences, or their numbers out."""

import inspect
import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from numbers import Integral
from pathlib import Path
from typing import Any

from extsum.errors import InputError
from extsum.families.live.asking import Arrivals, LiveSystem, Outcome
from extsum.families.live.editions import Editions
from extsum.families.live.function_code import function_code
from extsum.families.live.rankings import within_budget
from extsum.families.systems import Question, Reply
from extsum.io.checksums import Checksums
from extsum.io.nested import words_in
from extsum.io.plugins import function_in, reads_of
from extsum.io.reads.watching import Reads
from extsum.text.document import Part
from extsum.text.layout import spans
from extsum.text.selection import Selector
from extsum.wording import as_code, with_options

EXTRAS = ("parts", "text")  # a function gets those that it requires, beside the sentences


class Function(LiveSystem):
    samples = None

    def __init__(
        self,
        function: Callable[[Any], Any],
        identities: Sequence[list[object]],
        reads: Reads | None,
        docstrings: Sequence[str] = (),
        strings: Sequence[str] = (),
        batch: int | None = None,
        selector: Mapping[str, Any] | None = None,
        **common: Any,
    ) -> None:
        """With `batch` it takes a list of up to that many documents, and returns a list."""
        self._editions = None
        if reads and (store := common.get("store")):
            version = common.get("version", "")
            self._editions = Editions(Path(store), identities, version, reads, docstrings, strings)
        super().__init__(self._editions.identity if self._editions else (), **common)
        self._function, self._reads, self._batch = function, reads, batch
        self._selector = Selector(**selector) if selector else None
        self._raised: Exception | None = None
        self._extras = _required_extras(function)

    def hopeless(self, message: str) -> InputError:
        advice = "Does it return its summary?"
        if self._raised:
            advice = "Its message may hold a key, so call it on one document yourself to see that."
        return InputError(f"{message}. {advice}")

    def can_answer(self, questions: Sequence[Question]) -> list[bool]:
        """It is asked in two steps, so the cap is checked before the first."""
        if self._max_calls is not None:
            texts = {tuple(it.document.sentences[: self.sentences_seen(it)]) for it in questions}
            self._check_cap(0, len(texts))
        return super().can_answer(questions)

    def replies(self, questions: Sequence[Question]) -> list[Reply]:
        replies = super().replies(questions)
        if self._editions:
            self._editions.refresh()
        return within_budget(self._selector, questions, replies) if self._selector else replies

    def sentences_seen(self, question: Question) -> int:
        is_shown = "text" in self._extras  # or the parts' names take no room
        return super().sentences_seen(question if is_shown else question._replace(shown=()))

    def request(self, question: Question, count: int) -> Any:
        sentences = question.document.sentences[:count]
        if not self._extras:
            return sentences
        parts = spans(question.document.parts or [Part(0)], count)
        extras = {
            "parts": [[part.name, span.start, span.stop] for part, span in parts],
            "text": question.text(count),
        }
        return {"sentences": sentences} | {name: extras[name] for name in self._extras}

    def call(self, requests: Sequence[Any]) -> Arrivals:
        size = self._batch or 1
        for start in range(0, len(requests), size):
            outcomes = self._outcomes(requests[start : start + size])
            if self._editions:
                self._editions.update()
            yield dict(enumerate(outcomes, start))

    def _answers(self, requests: Sequence[Any], documents: Sequence[list[str]]) -> list[Any]:
        given = list(map(list, documents))  # it may change them
        extras = {name: [request[name] for request in requests] for name in self._extras}
        if "parts" in extras:
            extras["parts"] = [
                [(name, range(*ends)) for name, *ends in parts] for parts in extras["parts"]
            ]
        if self._batch:
            return list(self._function(given, **extras))
        return [self._function(given[0], **{name: value for name, (value,) in extras.items()})]

    def _outcomes(self, requests: Sequence[Any]) -> list[Outcome]:
        documents = [request["sentences"] if self._extras else request for request in requests]
        try:
            with self._reads.hearing_all() if self._reads else nullcontext():
                answers = self._answers(requests, documents)
        except Exception as error:  # whatever the user's code raises
            if len(requests) > 1:  # one document must not fail the others
                return [outcome for request in requests for outcome in self._outcomes([request])]
            self._raised = error
            return [Outcome(None, _failure(error))]
        if len(answers) != len(documents):
            raise InputError(
                f"the function gave {len(answers)} answers for {len(documents)} documents"
            )
        return [
            Outcome(_plain(answer, len(text)))
            for answer, text in zip(answers, documents, strict=True)
        ]


def _required_extras(function: Callable[..., Any]) -> list[str]:
    """A parameter with a default, or one that `options` fill, is the function's own."""
    try:
        parameters = list(inspect.signature(function).parameters.values())[1:]
    except (TypeError, ValueError):  # one that is written in C may have no signature
        return []
    return [it.name for it in parameters if it.name in EXTRAS and it.default is it.empty]


def _failure(error: Exception) -> str:
    """Its message may quote a key, a folder or the document, and would reach the report."""
    frames = traceback.extract_tb(error.__traceback__)[2:]  # the first two are in this file
    inside = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" in {Path(inside[-1].filename).name}, line {inside[-1].lineno}" if inside else ""
    name = error.name if isinstance(error, NameError | AttributeError | ImportError) else None
    about = f" for {name}" if name else ""
    return f"failed with {type(error).__name__}{about}{place}"


def _plain(answer: Any, sentences: int) -> Any:
    if (text := _text(answer)) is not None or answer is None:
        return text
    is_list = hasattr(answer, "__iter__") and not isinstance(answer, Mapping)
    items: list[Any] = list(answer) if is_list else [None]
    if None not in (texts := list(map(_text, items))):
        # A pipeline's list has a text for each chunk of its input, and each may be many sentences.
        is_written = any(isinstance(item, Mapping) for item in items)
        return " ".join(filter(None, texts)) if is_written else texts
    if all(isinstance(item, Integral) and not isinstance(item, bool) for item in items):
        return _picks(list(map(int, items)), sentences)
    raise InputError(
        "the function must return a string, a list of sentences or a list of their numbers, but "
        f"gave {str(answer)[:60]}"
    )


def _text(item: Any) -> str | None:
    """Return that of a string, of a pipeline's output, or of a library's sentence."""
    match item:
        case str():
            return item
        case {"summary_text": str(text)}:
            return text
        case {"generated_text": [*_, {"role": "assistant", "content": str(text)}]}:
            return text
        case {"generated_text": str()}:
            raise InputError(
                "the function gave a pipeline's `generated_text`, which may begin with the prompt. "
                "Pass `return_full_text=False`, and return that string."
            )
        case object(text=str(text)):  # spaCy's and stanza's
            return text
    return str(item) if hasattr(item, "is_heading") else None  # sumy's


def _picks(numbers: list[int], sentences: int) -> list[int]:
    if numbers == list(range(len(numbers))):  # `[0, 1, 2]` must work on a shorter text too
        return numbers[:sentences]
    if len(numbers) == sentences > 2 and set(numbers) <= {0, 1}:
        raise InputError("the function gave a 0 or 1 for each sentence; return the picks' numbers")
    if outside := [number for number in numbers if not 0 <= number < sentences]:
        raise InputError(
            f"the function picked sentence {outside[0]} of {sentences}; they are numbered from 0"
        )
    return list(dict.fromkeys(numbers))


def open_function(
    *, file: Path, name: str, options: Mapping[str, Any] | None = None, **more: Any
) -> Function:
    code, function = function_code(file, name), function_in(file, name, options)
    hashes = (code.hash, code.hash_with_all_imports)
    identities: list[list[object]] = [["function", one, options or {}] for one in hashes]
    strings = [*code.strings, *words_in(options)]
    system = Function(function, identities, reads_of(file), code.docstrings, strings, **more)
    system.describe(f"is the Python function {with_options(name, options)}")
    return system


def open_callable(*, function: Callable[[Any], Any], **more: Any) -> Function:
    """For a function in memory, whose answers may depend on any state."""
    if more.get("store") and not more.get("version"):
        raise InputError("give a `version` with `store`, and change it when the function changes")
    name, source = getattr(function, "__qualname__", type(function).__qualname__), ""
    with suppress(OSError, TypeError):
        source = inspect.getsource(function)
    reads = Reads(Path.cwd(), Checksums()) if more.get("store") else None
    strings = re.findall(r"[\"']([^\"']+)[\"']", source)  # a lambda's source may not parse
    system = Function(function, [["callable", name, source]], reads, (), strings, **more)
    system.describe(f"is the Python function {as_code(name)}")
    return system
