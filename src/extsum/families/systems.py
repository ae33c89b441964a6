"""A system that is open for questions: it picks sentences with its rankers, or it writes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from extsum.errors import InputError
from extsum.families.ranker import Opening, Ranker
from extsum.io.hashing import stable_hash
from extsum.text.document import Document, Part
from extsum.text.languages.words import count_words
from extsum.text.layout import laid_out
from extsum.text.selection import Selector

CUT_OFF = "cut off"  # the one kind of trouble that leaves something to score
STOCK = "the same words as for other documents"
NO_FOLDS = 0


class Question(NamedTuple):
    """A text to summarise: a document as it is, or an edit of it."""

    document: Document  # with the id of the original
    probe: str = ""  # the one that edited it
    draw: int = 0
    is_repeat: bool = False  # it was asked before, and wants a fresh answer
    shown: tuple[Part, ...] = ()  # the parts that its `text` shows

    @property
    def id(self) -> str:
        """It ends in a hash of the text, so that no other edit's summary can pass for its own."""
        if not self.probe:
            return self.document.id
        of_text = stable_hash(*self.document.sentences) % 16**6
        return f"{self.document.id}#{self.probe}#{self.draw}#{of_text:06x}"

    def text(self, count: int | None = None) -> str:
        """Return it, or its first `count` sentences, with headings, speakers and breaks."""
        return laid_out(self.document.sentences[:count], self.shown)


class Reply(NamedTuple):
    # Sentence numbers, a summary as a string or as sentences, or None if there is no answer.
    answer: list[int] | list[str] | str | None
    trouble: str = ""
    seen: int | None = None  # how many of the first sentences it was given, if not all
    tied: bool = False  # equal scores competed for the summary's last place


class Writer(ABC):
    """It chooses its own summaries, and gives no scores."""

    samples: bool | None = False  # it may answer the same text differently; None if unknown
    particulars = ""  # its model, prompt, decoding and input cut, in words that follow its name
    has_failed = False  # another attempt may get answers that this one did not

    def can_answer(self, questions: Sequence[Question]) -> list[bool]:
        return [True] * len(questions)

    @abstractmethod
    def replies(self, questions: Sequence[Question]) -> list[Reply]: ...


@dataclass(frozen=True)
class Picker:
    rankers: Mapping[int, Mapping[int | None, Ranker]]  # by fold, and then by seed
    selector: Selector
    # Given a sample of a text, it returns what splits that text's sentences into tokens.
    tokeniser: Callable[[str], Callable[[str], list[str]]] | None = None
    language: str | None = None  # the only one that it can read, if that is known
    particulars: str = ""  # what it does, as a sentence without its subject

    def check_reads(self, language: str) -> None:
        if self.language not in (None, language):
            raise InputError(
                f"the run was trained with the language {self.language}, and the documents have "
                f"{language}"
            )


def open_untrained(
    *, classes: Sequence[str], seeds: Sequence[int], selector: Selector, particulars: str = ""
) -> Picker:
    rankers = Opening(classes, seeds or [None]).rankers()
    return Picker({NO_FOLDS: rankers}, selector, particulars=particulars)


def sentences_within(question: Question, max_words: int | None) -> int:
    """Return how many of the first sentences fit an input limit, with their parts' names."""
    document = question.document
    if not max_words:
        return len(document.sentences)
    words = [count_words(text, document.language) for text in document.sentences]
    for part in question.shown:
        words[part.start] += count_words(part.name, document.language)
    return max(1, sum(total <= max_words for total in accumulate(words)))
