"""Summarising plain text, by the same steps as the workflow."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name

from extsum.common.errors import InputError
from extsum.common.selection import Ranking, Selector, by_score
from extsum.corpora.records import paragraphs_of, squeeze
from extsum.downloads.cache import locate
from extsum.downloads.catalogue import DOWNLOADS
from extsum.evaluation.baselines import BASELINES, SEEDED
from extsum.metrics.protocols import DEFAULT_WORDS, count_or_zero
from extsum.text.splitter import Sentence, Splitter

MAX_CHARACTERS = 5_000_000
MAX_SENTENCES = 10_000  # attention and TextRank need memory for each pair
Place = str | PathLike[str]


@dataclass(frozen=True)
class Summary:
    """A text's sentences, a score for each, and the picks, counted from 0 and best first."""

    sentences: list[str]
    scores: list[float]
    picks: list[int]

    @property
    def text(self) -> str:
        """The picked sentences in the text's order, one on a line."""
        return "\n".join(self.sentences[pick] for pick in sorted(self.picks))


class Summarizer:
    """Summarises with a trained run's folder, or with "lead" or "textrank".

    The budget is `words` or `sentences`, and by default the run's own or else 100 words.
    `tokenized` keeps whitespace-separated tokens. `splitter`, `vectors` and `pretrained` say where
    the run's own are on this machine. `code` is the file of your own encoder or extractor.
    """

    def __init__(
        self,
        model: Place,
        *,
        words: int | None = None,
        sentences: int | None = None,
        trigram_blocking: bool = False,
        tokenized: bool = False,
        splitter: Place | None = None,
        vectors: Place | None = None,
        pretrained: Place | None = None,
        code: Sequence[Place] = (),
    ) -> None:
        if words is not None and sentences is not None:
            raise InputError("give either words or sentences")
        budget = {
            "words": count_or_zero("words", words),
            "sentences": count_or_zero("sentences", sentences),
        }
        self._run, self._baseline = None, None
        if model in BASELINES and model not in SEEDED:
            self._baseline = resolve_name(BASELINES[str(model)])
            name = str(splitter or "en_core_web_md")
            folder = locate(name) if name in DOWNLOADS else Path(name)
            default = {"words": DEFAULT_WORDS}
        else:
            from extsum.inference.trained import Trained  # imports torch

            places = {"splitter": splitter, "vectors": vectors, "pretrained": pretrained}
            self._run = Trained(
                Path(model), {k: Path(v) for k, v in places.items() if v}, [*map(Path, code)]
            )
            folder, default = self._run.splitter, self._run.budget
        self._splitter = Splitter(folder, tokenized)
        self._selector = Selector(
            **(budget if any(budget.values()) else default), blocking=trigram_blocking
        )

    def summarize(self, text: str | Sequence[str]) -> Summary:
        """`text` is a string, or a list of sentences. An empty one gives an empty summary."""
        found = self._split(text)
        if not found:
            return Summary([], [], [])
        texts = [sentence.text for sentence in found]
        ranking = self._rank(found)
        picks = self._selector.select(ranking, [t.count(" ") + 1 for t in texts], texts)
        return Summary(texts, ranking.scores.tolist(), picks)

    def _split(self, text: str | Sequence[str]) -> list[Sentence]:
        if (len(text) if isinstance(text, str) else sum(map(len, text))) > MAX_CHARACTERS:
            raise InputError(f"the text is over the limit of {MAX_CHARACTERS:,} characters")
        if isinstance(text, str):
            paragraphs = self._splitter.split(squeeze(paragraphs_of(text, "paragraph")))
            found = [sentence for paragraph in paragraphs for sentence in paragraph]
        else:
            found = [Sentence(one, self._splitter.tokens(one)) for one in squeeze(list(text))]
        if len(found) > MAX_SENTENCES:
            raise InputError(f"the text is over the limit of {MAX_SENTENCES:,} sentences")
        return found

    def _rank(self, sentences: list[Sentence]) -> Ranking:
        if self._run:
            return self._run.rank([sentence.tokens for sentence in sentences])
        assert self._baseline
        return by_score(self._baseline([sentence.text for sentence in sentences], "", None))
