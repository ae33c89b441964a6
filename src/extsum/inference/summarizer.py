"""Summarising plain text, by the same steps as the workflow."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import get_args

from extsum.common.errors import InputError
from extsum.common.selection import Ranking, Selector, by_score
from extsum.corpora.records import LineBreaks, paragraphs_of, squeeze
from extsum.downloads.cache import locate
from extsum.downloads.catalogue import DOWNLOADS
from extsum.metrics.protocols import DEFAULT_WORDS, count_or_zero
from extsum.study.family import families
from extsum.text.splitter import Sentence, Splitter

log = logging.getLogger(__name__)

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
    `tokenized` and `line_breaks` describe the text, as the corpus settings do. `splitter`,
    `vectors` and `pretrained` say where the run's own are on this machine. `code` is the file of
    your own encoder or extractor.
    """

    def __init__(
        self,
        model: Place,
        *,
        words: int | None = None,
        sentences: int | None = None,
        trigram_blocking: bool = False,
        tokenized: bool | None = None,
        line_breaks: LineBreaks | None = None,
        splitter: Place | None = None,
        vectors: Place | None = None,
        pretrained: Place | None = None,
        code: Sequence[Place] = (),
    ) -> None:
        if words is not None and sentences is not None:
            raise InputError("give either words or sentences")
        if line_breaks not in (None, *get_args(LineBreaks)):
            raise InputError(f"line_breaks must be one of {', '.join(get_args(LineBreaks))}")
        budget = {
            "words": count_or_zero("words", words),
            "sentences": count_or_zero("sentences", sentences),
        }
        self._run, self._baseline = None, None
        rankers = {n: f for family in families().values() for n, f in family.rankers.items()}
        if isinstance(model, str) and model in rankers:
            self._baseline = resolve_name(rankers[model])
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
        corpus = self._run.text if self._run else {}
        # Not the default, because it would glue punctuation to the words of raw text.
        if tokenized is None and corpus.get("tokenized"):
            log.warning(
                "the run was trained on tokenised text, and yours is taken as raw. "
                "Say which it is with --tokenized or --no-tokenized."
            )
        self._line_breaks = line_breaks or corpus.get("line_breaks", "paragraph")
        self._splitter = Splitter(folder, bool(tokenized))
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
        parts = squeeze(
            paragraphs_of(text, self._line_breaks) if isinstance(text, str) else [*text]
        )
        if isinstance(text, str) and self._line_breaks != "sentence":
            found = [sentence for part in self._splitter.split(parts) for sentence in part]
        else:
            found = [Sentence(one, self._splitter.tokens(one)) for one in parts]
        if len(found) > MAX_SENTENCES:
            raise InputError(f"the text is over the limit of {MAX_SENTENCES:,} sentences")
        return found

    def _rank(self, sentences: list[Sentence]) -> Ranking:
        if self._run:
            return self._run.rank([sentence.tokens for sentence in sentences])
        assert self._baseline
        return by_score(self._baseline([sentence.text for sentence in sentences], "", None))
