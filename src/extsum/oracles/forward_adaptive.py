"""The Newsroom study's forward selection, with a variable number of picks."""

from extsum.metrics.kernel import Encoded
from extsum.oracles.forward import select_forward
from extsum.oracles.search import Label, Search


def forward_adaptive(text: Encoded, document: int, search: Search) -> Label:
    """Append the sentence that raises the objective most, until none does."""
    picks, score = select_forward(text, document, search, True)
    return Label(picks.tolist(), score)
