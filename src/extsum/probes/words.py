"""The probes that change the words inside sentences."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from extsum.probes.edits import Change, Drawing, Story
from extsum.text.splitter import load_pipeline
from extsum.text.tag import COMPONENTS, tag_documents

MASK = "[…]"  # it has no word vector, ROUGE does not see it, and a language model knows it


def _with_tokens(tokens: Sequence[list[str]]) -> Change:
    return Change(list(range(len(tokens))), [" ".join(words) for words in tokens], list(tokens))


def scramble(story: Story, drawing: Drawing) -> Iterator[Change]:
    tokens = story.tokens or [sentence.split() for sentence in story.sentences]
    for _ in range(drawing.draws):
        change = _with_tokens([drawing.rng.sample(words, len(words)) for words in tokens])
        yield change if story.tokens else change._replace(tokens=None)


class Masker:
    """Makes the probes that mask a class of words. They share each story's tags."""

    def __init__(self, splitter: Path) -> None:
        self._nlp = load_pipeline(splitter, COMPONENTS)
        self._tags = lru_cache(maxsize=1)(self._tagged)

    def probe(self, masked: Collection[str]) -> Callable[[Story, Drawing], Iterator[Change]]:
        def mask(story: Story, drawing: Drawing) -> Iterator[Change]:
            tokens = story.tokens or list(map(self._tokens, story.sentences))
            tags = iter(self._tags(tuple(map(tuple, tokens))))
            yield _with_tokens([[MASK if next(tags) in masked else w for w in s] for s in tokens])

        return mask

    def _tokens(self, sentence: str) -> list[str]:
        return [token.text for token in self._nlp.make_doc(sentence)]

    def _tagged(self, tokens: Sequence[Sequence[str]]) -> list[str]:
        return tag_documents(self._nlp, [list(map(list, tokens))])[0]
