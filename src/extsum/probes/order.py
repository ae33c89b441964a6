"""The probes that move sentences."""

from collections.abc import Iterator
from itertools import islice

from extsum.metrics.encoding import encode
from extsum.oracles.labelling import choose_labeller
from extsum.probes.edits import FOREIGN, Change, Drawing
from extsum.text.document import Document

TENTHS = 10
MOST_TRIES = 20  # for a story with a sentence that this one lacks
FIRST_STORIES = 10  # these take their intruders from each other
_ORACLE = choose_labeller("greedy", words=None, sentences=1)


def shuffle(story: Document, drawing: Drawing) -> Iterator[Change]:
    """Slots and sentences are told apart by a pair of orders, so there are at least two."""
    count = len(story.sentences)
    for _ in range(max(drawing.draws, 2)):
        yield Change(drawing.rng.sample(range(count), count))


def rotate(story: Document, drawing: Drawing) -> Iterator[Change]:
    """All sentences but two keep their neighbours."""
    count = len(story.sentences)
    for _ in range(drawing.draws):
        start = drawing.rng.randrange(1, count)
        yield Change([*range(start, count), *range(start)])


def reverse(story: Document, drawing: Drawing) -> Iterator[Change]:
    yield Change(list(reversed(range(len(story.sentences)))))


def slide(story: Document, drawing: Drawing) -> Iterator[Change]:
    """Move the oracle's first pick to ten even steps from the first place to the last."""
    count, picks = len(story.sentences), []
    if story.references:
        text = encode(
            [story.sentences],
            [story.references],
            stem=True,
            drop_stopwords=False,
            language=story.language,
        )
        picks = _ORACLE.label_one(text, 0).picks
    moved = picks[0] if picks else drawing.rng.randrange(count)
    others = [number for number in range(count) if number != moved]
    for tenth in range(TENTHS):
        place = round(tenth * (count - 1) / (TENTHS - 1))
        yield Change([*others[:place], moved, *others[place:]], focus=place)


def intruder(story: Document, drawing: Drawing) -> Iterator[Change]:
    rest = [None] * len(story.sentences)
    for other, number in islice(_foreign_sentences(story, drawing), drawing.draws):
        tokens = [other.tokens[number], *rest] if other.tokens else None
        yield Change([FOREIGN, *range(len(rest))], [other.sentences[number], *rest], tokens, 0)


def _foreign_sentences(story: Document, drawing: Drawing) -> Iterator[tuple[Document, int]]:
    """They come from earlier stories, so that adding stories at the end changes no edit."""
    earlier = min(max(drawing.place, FIRST_STORIES), len(drawing.pool))
    for _ in range(MOST_TRIES * drawing.draws):
        other = drawing.pool[drawing.rng.randrange(earlier)]
        number = drawing.rng.randrange(len(other.sentences))
        if other.sentences[number] not in story.sentences:
            yield other, number
