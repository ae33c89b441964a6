"""Oracle labels for documents given as text."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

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
from extsum.oracles.options import choose_search, drops_stopwords
from extsum.oracles.search import Label, Search

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labeller:
    """An oracle with its settings."""

    method: str
    search: Search
    drop_stopwords: bool

    @cached_property
    def _oracle(self) -> Callable[[Encoded, int, Search], Label]:
        return resolve_name(ORACLES[self.method])

    def signature(self) -> str:
        aim = self.search.objective
        part = "f" if aim.f1 else "r"
        objective = "+".join(f"rouge{n}_{part}" for n in range(aim.lowest, aim.highest + 1))
        rouge = Rouge(True, self.drop_stopwords, aim.words)
        fields = [f"oracle:{self.method}", f"objective:{objective}"]
        # The default oracle's signature omits the limits, to stay short.
        if self.method != "greedy" or self.search.window:
            fields += [f"{name}:{limit}" for name, limit in self.search.limits().items() if limit]
        return "|".join([*fields, rouge.signature()])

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
    order: int | None = None,
    measure: str | None = None,
    window: int | None = None,
    nodes: int | None = None,
) -> list[Label]:
    """Find the sentences of each document that best match its references.

    Texts take the forms that `score` accepts. With a word budget (100 if no budget is given) the
    objective is that of the protocol `paper`, and with a sentence budget alone that of `full`.
    `exact` always maximises ROUGE-1 recall, within `nodes` solver nodes. `exhaustive`, `k-best`,
    `forward` and `forward-adaptive` count only sentences, and aim at ROUGE-1 F1.
    `order` and `measure` ("recall" or "f1") change the objective, and only the first `window`
    sentences can be picked.
    """
    check_pairs(documents, references)
    labeller = choose_labeller(
        method, words, sentences, order=order, measure=measure, window=window, nodes=nodes
    )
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
    """Split a string into lines. A list's items are never split, so picks match its indices."""
    return [s.strip() for s in (as_lines(document) if isinstance(document, str) else document)]


def choose_labeller(
    method: str, words: int | None, sentences: int | None, **options: Any
) -> Labeller:
    """Check a caller's settings and build the labeller. `options` go to `choose_search`."""
    budget = Budget(count_or_zero("words", words), count_or_zero("sentences", sentences))
    if not budget.words and not budget.sentences:
        budget = Budget(DEFAULT_WORDS)
    protocol = PROTOCOLS[default_protocol(budget)]
    search = choose_search(method, protocol, budget, **options)
    if words and not search.words:
        log.warning("%s counts only sentences, so the word budget has no effect", method)
    if options.get("nodes") and not search.nodes:
        log.warning("%s uses no solver, so the limit on nodes has no effect", method)
    return Labeller(method, search, drops_stopwords(method, protocol))
