"""Whether a difference in recall or precision may be one of length alone."""

from typing import NamedTuple

LENGTH_TOLERANCE = 0.2  # as a share


class Side(NamedTuple):
    name: str
    words: float  # the mean that ROUGE saw, after any cut
    score: float


def lengths_differ(words: float, usual: float) -> bool:
    return abs(words - usual) > LENGTH_TOLERANCE * usual


def why_no_win(metric: str, sides: tuple[Side, Side]) -> str:
    """A side that is ahead in spite of its length has won all the same."""
    shorter, longer = sorted(sides, key=lambda side: side.words)
    if not lengths_differ(longer.words, shorter.words):
        return ""
    if metric.endswith("_r") and longer.score > shorter.score:
        gain = "a longer summary gets more recall"
    elif metric.endswith("_p") and shorter.score > longer.score:
        gain = "a shorter summary gets more precision"
    else:
        return ""
    return (
        f"{longer.name} has {longer.words:.0f} words and {shorter.name} {shorter.words:.0f}, and "
        f"{gain}. Set a `budget` in words that both fill, or compare by F1 with `protocol: full`."
    )
