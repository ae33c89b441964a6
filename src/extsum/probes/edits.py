"""Documents, and edits of them that record where each sentence came from."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extsum.io.hashing import stable_hash
from extsum.text.document import Document

UNEDITED = ""
REPEAT = "repeat"  # the same text again, for a system that samples its answers
FOREIGN = -1  # the origin of a sentence that is not the document's own


class Change(NamedTuple):
    """What a probe makes of a story."""

    origins: list[int]  # for each sentence, its number in the story
    texts: list[str | None] | None = None  # for each sentence, its text if that is new
    tokens: list[list[str] | None] | None = None  # the same, if the probe knows them
    focus: int | None = None  # the place of the one sentence that the probe is about


class Edit(NamedTuple):
    story: Document
    probe: str
    draw: int
    change: Change

    @property
    def sentences(self) -> list[str]:
        own, (origins, texts, _, _) = self.story.sentences, self.change
        if texts is None:
            return [own[origin] for origin in origins]
        return [own[o] if text is None else text for o, text in zip(origins, texts, strict=True)]

    @property
    def sources(self) -> list[str]:
        """The sentences as a pick of each is scored: in this order, but with their own words."""
        if self.change.texts is None:
            return self.sentences
        pairs = zip(self.change.origins, self.sentences, strict=True)
        return [
            text if origin == FOREIGN else self.story.sentences[origin] for origin, text in pairs
        ]

    def tokens(self, tokenise: Callable[[str], list[str]]) -> list[list[str]]:
        """Tokens that the corpus or the probe knows are kept."""
        origins, texts, tokens, _ = self.change
        found = []
        for place, (origin, text) in enumerate(zip(origins, self.sentences, strict=True)):
            if texts and texts[place] is not None:
                known = tokens[place] if tokens else None
            else:
                known = self.story.tokens[origin] if self.story.tokens else None
            found.append(known or tokenise(text))
        return found

    @property
    def id(self) -> str:
        """It ends in a hash of the text, so that no other edit's summary can pass for its own."""
        if self.probe == UNEDITED:
            return self.story.id
        of_text = stable_hash(*self.sentences) % 16**6
        return f"{self.story.id}#{self.probe}#{self.draw}#{of_text:06x}"


@dataclass(frozen=True)
class Drawing:
    """What a probe may use beside its story."""

    rng: random.Random  # it follows from the seed, the probe and the story's text alone
    draws: int
    pool: Sequence[Document]  # the whole split, so that a larger sample keeps a smaller one's edits
    place: int  # the story's, in the pool


class Probe(NamedTuple):
    name: str
    function: Callable[[Document, Drawing], Iterable[Change]]  # it may decline, and yield nothing
    fewest_sentences: int = 1


def make_edits(
    stories: Sequence[Document],
    probes: Sequence[Probe],
    draws: int,
    seed: int,
    documents: int | None = None,
) -> list[Edit]:
    """Return each story of a sample of `documents` as it is, followed by its edits."""
    edits = []
    for place in _sample(stories, documents, seed):
        story = stories[place]
        edits.append(Edit(story, UNEDITED, 0, Change(list(range(len(story.sentences))))))
        of_text = stable_hash(seed, *story.sentences)
        for probe in probes:
            if len(story.sentences) >= probe.fewest_sentences:
                rng = random.Random(stable_hash(of_text, probe.name))
                changes = enumerate(probe.function(story, Drawing(rng, draws, stories, place)))
                edits += (Edit(story, probe.name, draw, change) for draw, change in changes)
    return edits


def _sample(stories: Sequence[Document], count: int | None, seed: int) -> Sequence[int]:
    """A larger sample holds a smaller one, so its stored answers serve again."""
    if not count or count >= len(stories):
        return range(len(stories))
    ranked = sorted(range(len(stories)), key=lambda n: stable_hash(seed, *stories[n].sentences))
    return sorted(ranked[:count])
