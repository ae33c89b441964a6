"""The probes that change the words inside sentences."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from extsum.probes.edits import Change, ProbeContext, ProbeFunction
from extsum.text.document import Document
from extsum.text.languages.table import LANGUAGES
from extsum.text.languages.words import joined
from extsum.text.splitter import tokens_by_rule
from extsum.text.tag import Tagger

MASK = "[…]"  # it has no word vector, ROUGE does not see it, and a language model knows it


def _with_tokens(tokens: Sequence[list[str]], language: str) -> Change:
    texts: list[str | None] = [joined(words, language) for words in tokens]
    return Change(list(range(len(tokens))), texts, list(tokens))


def _words(sentence: str, language: str) -> list[str]:
    return tokens_by_rule(sentence, language) if LANGUAGES[language].segmenter else sentence.split()


def scramble(document: Document, context: ProbeContext) -> Iterator[Change]:
    language = document.language
    tokens = document.tokens or [_words(sentence, language) for sentence in document.sentences]
    for _ in range(context.draws):
        change = _with_tokens([context.rng.sample(words, len(words)) for words in tokens], language)
        yield change if document.tokens else change._replace(tokens=None)


class Masker:
    """Makes the probes that mask a class of words. They share each document's tags."""

    def __init__(self, splitter: Path) -> None:
        self._tagger = Tagger(splitter)
        self._tags = lru_cache(maxsize=1)(self._tagged)

    def probe(self, masked: Collection[str]) -> ProbeFunction:
        def mask(document: Document, context: ProbeContext) -> Iterator[Change]:
            tokens = document.tokens or list(map(self._tokens, document.sentences))
            tags = iter(self._tags(tuple(map(tuple, tokens))))
            hidden = [[MASK if next(tags) in masked else w for w in s] for s in tokens]
            yield _with_tokens(hidden, document.language)

        return mask

    def _tokens(self, sentence: str) -> list[str]:
        return [token.text for token in self._tagger.nlp.make_doc(sentence)]

    def _tagged(self, tokens: Sequence[Sequence[str]]) -> list[str]:
        return self._tagger([list(map(list, tokens))])[0]
