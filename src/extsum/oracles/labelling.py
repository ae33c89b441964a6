"""Oracle labels for documents given as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name

from extsum.common.errors import InputError, suggest
from extsum.metrics.encoding import Lines, encode
from extsum.metrics.inputs import BATCH, Text, Warnings, as_lines, as_references, check_pairs
from extsum.metrics.kernel import Encoded
from extsum.metrics.protocols import (
    DEFAULT_WORDS,
    PROTOCOLS,
    Budget,
    Rouge,
    count_or_zero,
    default_protocol,
)
from extsum.oracles import ORACLES
from extsum.oracles.search import Label, Oracle, Search


@dataclass(frozen=True)
class Labeller:
    """An oracle with its settings."""

    method: str
    search: Search
    drop_stopwords: bool

    @cached_property
    def _oracle(self) -> Oracle:
        return resolve_name(ORACLES[self.method])

    def signature(self) -> str:
        aim = self.search.objective
        part = "f" if aim.f1 else "r"
        objective = "+".join(f"rouge{n}_{part}" for n in range(aim.lowest, aim.highest + 1))
        rouge = Rouge(True, self.drop_stopwords, aim.words)
        return f"oracle:{self.method}|objective:{objective}|{rouge.signature()}"

    def encode(
        self,
        ids: Sequence[object],
        documents: Sequence[Lines],
        references: Sequence[Sequence[Lines]],
        warnings: Warnings,
    ) -> Encoded:
        text = encode(documents, references, stem=True, drop_stopwords=self.drop_stopwords)
        warnings.inspect(ids, documents, references, text)
        return text

    def label(self, text: Encoded) -> list[Label]:
        return [self.label_one(text, d) for d in range(len(text.document_bounds) - 1)]

    def label_one(self, text: Encoded, document: int) -> Label:
        return self._oracle(text, document, self.search)


def label(
    documents: Sequence[Text],
    references: Sequence[str | Sequence[Text]],
    *,
    method: str = "greedy",
    words: int | None = None,
    sentences: int | None = None,
) -> list[Label]:
    """Find the sentences of each document that best match its references.

    Texts take the forms that `score` accepts. With a word budget (100 if no budget is given) the
    objective is that of the protocol `paper`, and with a sentence budget alone that of `full`.
    """
    check_pairs(documents, references)
    labeller = choose_labeller(method, words, sentences)
    warnings = Warnings("document")
    labels = []
    for start in range(0, len(documents), BATCH):
        text = labeller.encode(
            range(start, start + BATCH),
            [as_sentences(document) for document in documents[start : start + BATCH]],
            [as_references(texts) for texts in references[start : start + BATCH]],
            warnings,
        )
        labels += labeller.label(text)
    warnings.report()
    return labels


def as_sentences(document: Text) -> list[str]:
    """Keep a list's numbering, even where a sentence holds a line break."""
    return [s.strip() for s in (as_lines(document) if isinstance(document, str) else document)]


def choose_labeller(method: str, words: int | None, sentences: int | None) -> Labeller:
    if method not in ORACLES:
        raise InputError(f"unknown method {method!r}; {suggest(method, ORACLES)}")
    budget = Budget(count_or_zero("words", words), count_or_zero("sentences", sentences))
    if not budget.words and not budget.sentences:
        budget = Budget(DEFAULT_WORDS)
    protocol = PROTOCOLS[default_protocol(budget)]
    search = Search(protocol.label_objective(budget), budget.words, budget.sentences)
    return Labeller(method, search, protocol.drop_stopwords)
