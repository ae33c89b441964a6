"""What a probe asks of a summariser."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from extsum.errors import InputError
from extsum.io.hashing import stable_hash
from extsum.probes.edits import Edit
from extsum.text.languages.words import count_words
from extsum.text.picking import pick
from extsum.text.selection import Ranking, Selector

CUT_OFF = "cut off"  # the one kind of trouble that leaves something to score


class Reply(NamedTuple):
    # Sentence numbers, a summary as a string or as sentences, or None if there is no answer.
    answer: list[int] | list[str] | str | None
    trouble: str = ""
    seen: int | None = None  # how many of the first sentences it was given, if not all
    tied: bool = False  # equal scores competed for the summary's last place


class ProbedSystem(ABC):
    seeds: Sequence[int | None] = (None,)
    samples: bool | None = False  # it may answer the same text differently; None if unknown
    has_failed = False  # another attempt may get answers that this one did not
    language: str | None = None  # the only one that it can read, if that is known

    def check_reads(self, language: str) -> None:
        if self.language not in (None, language):
            raise InputError(
                f"the run was trained with the language {self.language}, and the documents have "
                f"{language}"
            )

    def answerable(self, edits: Sequence[Edit]) -> list[Edit]:
        return list(edits)

    @abstractmethod
    def replies(self, edits: Sequence[Edit]) -> list[list[Reply]]:
        """Return a reply to each edit, for each seed."""


def sentences_within(edit: Edit, max_words: int | None) -> int:
    """Return how many of the first sentences fit an input limit."""
    if not max_words:
        return len(edit.change.origins)
    words = accumulate(count_words(one, edit.story.language) for one in edit.sentences)
    return max(1, sum(total <= max_words for total in words))


def select(selector: Selector, ranking: Ranking, edit: Edit) -> Reply:
    """A hash of the sentences breaks a tie at the summary's end, as their order is position."""
    sentences, scores, language = edit.sources, ranking.scores, edit.story.language
    picks = pick(selector, ranking, sentences, language)
    seen = len(scores) - ranking.hidden
    if not picks or np.count_nonzero(scores == scores[picks[-1]]) == 1:
        return Reply(picks, seen=seen)
    order = [
        place
        for _, equals in groupby(ranking.order.tolist(), lambda place: scores[place])
        for place in sorted(equals, key=lambda place: stable_hash(sentences[place]))
    ]
    picks = pick(selector, ranking._replace(order=np.array(order)), sentences, language)
    as_good = scores == scores[picks[-1]]
    return Reply(picks, seen=seen, tied=bool(as_good[picks].sum() < as_good.sum()))
