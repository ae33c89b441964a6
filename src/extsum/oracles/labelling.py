"""An oracle with its settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from extsum.errors import InputError
from extsum.metrics.encoding import Lines, encode
from extsum.metrics.inputs import Warnings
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
from extsum.text.languages.table import ENGLISH, check_language


@dataclass(frozen=True)
class Labeller:
    method: str
    search: Search
    drop_stopwords: bool
    language: str = ENGLISH

    @cached_property
    def _oracle(self) -> Callable[[Encoded, int, Search], Label]:
        return resolve_name(ORACLES[self.method])

    def signature(self) -> str:
        aim = self.search.objective
        part = "f" if aim.f1 else "r"
        objective = "+".join(f"rouge{n}_{part}" for n in range(aim.lowest, aim.highest + 1))
        rouge = Rouge(True, self.drop_stopwords, aim.words, language=self.language)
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
        text = encode(
            documents,
            references,
            stem=True,
            drop_stopwords=self.drop_stopwords,
            language=self.language,
        )
        warnings.inspect(ids, documents, references, text, self.language)
        return text

    def label(self, text: Encoded) -> list[Label]:
        return [self.label_one(text, d) for d in range(len(text.document_bounds) - 1)]

    def label_one(self, text: Encoded, document: int) -> Label:
        return self._oracle(text, document, self.search)


def choose_labeller(
    method: str,
    words: int | None,
    sentences: int | None,
    language: str | None = None,
    **options: Any,
) -> Labeller:
    """Check a caller's settings and build the labeller. `options` go to `choose_search`."""
    budget = Budget(count_or_zero("words", words), count_or_zero("sentences", sentences))
    if not budget.words and not budget.sentences:
        budget = Budget(DEFAULT_WORDS)
    protocol = PROTOCOLS[default_protocol(budget)]
    search = choose_search(method, protocol, budget, **options)
    if words and not search.words:
        raise InputError(f"{method} counts only sentences; give a number of those, and no words")
    if options.get("nodes") and not search.nodes:
        raise InputError(f"{method} uses no solver; leave out the limit on nodes")
    return Labeller(
        method, search, drops_stopwords(method, protocol), check_language(language or ENGLISH)
    )
