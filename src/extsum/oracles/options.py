"""From a user's options to a search. The Snakefile imports this, so it must not load numba."""

from itertools import accumulate
from math import comb

from extsum.errors import InputError, suggest
from extsum.metrics.protocols import Budget, Objective, Protocol, count_or_zero
from extsum.oracles import NEWSROOM_SEARCHES, ORACLES
from extsum.oracles.search import Search

DEFAULT_NODES = 10_000
HIGHEST_ORDER = 9
MEASURES = ("recall", "f1")
MOST_SUBSETS = 1_000_000  # for one document


def choose_search(
    method: str,
    protocol: Protocol,
    budget: Budget,
    *,
    order: int | None = None,
    measure: str | None = None,
    window: int | None = None,
    sentences: int | None = None,
    nodes: int | None = None,
    sentence_limit: int | None = None,
) -> Search:
    """Fill in the method's defaults, drop what it ignores, and refuse what it cannot do."""
    if method not in ORACLES:
        raise InputError(f"unknown method {method!r}; {suggest(method, ORACLES)}")
    defaults = NEWSROOM_SEARCHES.get(method, {})
    windows = [count_or_zero("window", window) or defaults.get("window"), sentence_limit]
    nodes = count_or_zero("nodes", nodes) or DEFAULT_NODES
    search = Search(
        _objective(method, protocol.label_objective(budget), order, measure),
        words=0 if method in NEWSROOM_SEARCHES else budget.words,
        sentences=sentences or budget.sentences or defaults.get("sentences", 0),
        window=min(filter(None, windows), default=0),
        nodes=nodes if method == "exact" else 0,
    )
    if method == "exhaustive":
        _check_subsets(search.window, search.sentences)
    return search


def drops_stopwords(method: str, protocol: Protocol) -> bool:
    return protocol.drop_stopwords and method not in NEWSROOM_SEARCHES


def _objective(method: str, aim: Objective, order: int | None, measure: str | None) -> Objective:
    if order is not None and not (isinstance(order, int) and 1 <= order <= HIGHEST_ORDER):
        raise InputError(f"order must be a whole number from 1 to {HIGHEST_ORDER}, not {order!r}")
    if measure is not None and measure not in MEASURES:
        raise InputError(f"unknown measure {measure!r}; {suggest(str(measure), MEASURES)}")
    if method == "exact":
        if order not in (None, 1) or measure == "f1":
            raise InputError(
                "exact maximises only ROUGE-1 recall; leave out order and measure, or choose "
                "another method"
            )
        return Objective(1, 1, False, aim.words)
    if method in NEWSROOM_SEARCHES:
        aim = Objective(1, 1, True)
    if order:
        aim = aim._replace(lowest=order, highest=order)
    return aim._replace(f1=measure == "f1") if measure else aim


def _check_subsets(window: int, sentences: int) -> None:
    counts = (comb(window, size) for size in range(2, min(window, sentences) + 1))
    if any(total > MOST_SUBSETS for total in accumulate(counts)):  # the full sum can take hours
        raise InputError(
            f"exhaustive would try more than {MOST_SUBSETS:,} subsets of each document, with up to "
            f"{sentences:,} sentences from a window of {window:,}; lower one of the two"
        )
