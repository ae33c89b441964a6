"""The greedy oracle, held to whole sentences that fit the word budget."""

from extsum.metrics.kernel import Encoded
from extsum.oracles.greedy import select_greedily
from extsum.oracles.search import Label, Search


def greedy_within(text: Encoded, document: int, search: Search) -> Label:
    """Of the sentences that still fit, append the one that raises the objective most."""
    picks, score = select_greedily(text, document, search, True)
    return Label(picks.tolist(), score)
