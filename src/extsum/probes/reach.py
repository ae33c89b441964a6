"""How far into a text a system ever reads, from where its picks end in shuffled documents."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, xlogy

from extsum.analysis.precision import MIN_DOCUMENTS
from extsum.probes.cases import Case
from extsum.probes.offers import Offers
from extsum.probes.tally import Tally
from extsum.text.languages.words import count_words

# An edge is judged by the picks just before it, and those in as much text just after it.
WINDOW = 0.25  # of the text before the edge
LEAST_BEFORE = 0.08  # of all picks. With fewer, its taste has only faded out
MOST_AFTER = 0.25  # of those just before
LEVEL = 1e-4  # for the fall between the two, as every offset is tried
# Of what chance would put anywhere beyond an edge. Tracing a summary errs, even for a quotation.
MOST_BEYOND, MOST_TRACED_BEYOND = 0.02, 0.15
MOST_STRAYS = 0.03  # of all picks, to say that it hardly ever uses what it does read
CLEARLY_BETTER = 3  # in log likelihood, for a unit to replace an earlier one
SURELY_READ = 0.9  # of an input limit that falls at another word in each text
MOST_LIKE_LEAD = 0.75  # the share of answers that may be a text's first sentences, under a limit
NOTABLE = 0.01  # the least share of unread sentences that is mentioned
LEAST_UNUSED = 0.1  # the same where no input is limited. Less is only a neglected last sentence


class Unit(NamedTuple):
    lengths: Callable[[Sequence[str], str], Sequence[float]]  # of sentences, in some language
    measures_input: bool  # a model's input is limited in such a unit
    place: str  # how a finding names an offset, unless the share of unread sentences says it all


WORDS = Unit(lambda text, code: [count_words(line, code) for line in text], True, "word {:,.0f}")
UNITS = (
    Unit(lambda text, _: [1] * len(text), False, "sentence {:,.0f}"),
    Unit(lambda text, _: [1 / len(text)] * len(text), False, ""),
    WORDS,
    Unit(lambda text, _: [len(line) + 1 for line in text], True, "character {:,.0f}"),
)


@dataclass(frozen=True)
class Reach:
    unit: Unit
    edge: float  # the offset at which its last pick may end
    words: float  # about the same, in words
    unread: float  # the share of sentences that lie beyond it
    leaves_a_choice: bool = True  # unlike Lead, the system does not just take the first sentences
    thins_out: bool = False  # its picks get fewer towards the edge, as under a limit in tokens
    strays: int = 0  # the picks beyond it

    @property
    def is_input_limit(self) -> bool:
        return self.unit.measures_input and self.leaves_a_choice

    def narrowed(self, tally: Tally) -> Tally:
        """Return its cases as if the system had been given no more than this."""
        edge = self.edge * (SURELY_READ if self.thins_out else 1)
        # An edit with texts of its own has other sentences than the document, and stays as it is.
        moved = [case for case in tally.cases if not case["texts"]]
        (ends,) = _ends(tally, moved, [self.unit])
        starts = [0, *accumulate(case["seen"] for case in moved[:-1])]
        within = iter(np.add.reduceat(ends <= edge, starts, dtype=int).clip(1).tolist())
        cases = [case if case["texts"] else case | {"seen": next(within)} for case in tally.cases]
        return replace(tally, cases=cases)


def given_limit(tally: Tally) -> Reach | None:
    """Return the input limit that the system or the user has stated, if it hid enough."""
    cases, language = tally.documents.values(), tally.plan.rouge.language
    unread = 1 - sum(case["seen"] for case in cases) / sum(len(case["origins"]) for case in cases)
    if unread < NOTABLE:
        return None
    cut = (case for case in cases if case["seen"] < len(case["origins"]))
    words = median(sum(WORDS.lengths(case["document"][: case["seen"]], language)) for case in cut)
    return Reach(WORDS, words, words, unread)


def measured_reach(tally: Tally) -> Reach | None:
    """Return the offset at which its picks stop short, in the unit that tells it best."""
    if len(ids := tally.distinct(tally.answered("shuffle"))) < MIN_DOCUMENTS:
        return None
    cells = tally.cells("shuffle", ids)
    cases, quoting = list(chain(*cells)), [list(map(_quoted_only, draws)) for draws in cells]
    offers = Offers.of_shuffles(quoting, len(tally.seeds))
    is_traced = any(case.get("quoted") is not None for case in cases)
    most_beyond = MOST_TRACED_BEYOND if is_traced else MOST_BEYOND
    ends = dict(zip(UNITS, _ends(tally, cases, UNITS), strict=True))
    best, best_fit = None, -np.inf
    for unit in UNITS:
        if (edge := _edge(ends[unit], offers, most_beyond)) is not None:
            fit = _log_likelihood(offers, ends[unit] <= edge)
            if fit > best_fit + CLEARLY_BETTER:
                best, best_fit = (unit, edge), fit
    if not best:
        return None
    unit, edge = best
    within = ends[unit] <= edge
    last_within = within & ~np.append(within[1:], True)
    words = edge if unit is WORDS else float(np.median(ends[WORDS][last_within]))
    unread = 1 - within.sum() / sum(len(case["origins"]) for case in cases)
    picked = (Offers.of_shuffles(cells, len(tally.seeds)) if is_traced else offers).picked
    like_lead = np.mean([sorted(case["used"]) == [*range(len(case["used"]))] for case in cases])
    strays = int(picked[~within].sum())
    thins_out = unit.measures_input and _thins_out(ends[unit] / edge, offers)
    reach = Reach(unit, edge, words, unread, bool(like_lead < MOST_LIKE_LEAD), thins_out, strays)
    is_unused = unread >= LEAST_UNUSED and strays <= MOST_STRAYS * picked.sum()
    return reach if reach.is_input_limit or is_unused else None


def _quoted_only(case: Case) -> Case:
    """A made-up sentence is often traced to one that the system never read. A quotation is not."""
    return case if case.get("quoted") is None else case | {"used": case["quoted"]}


def _ends(tally: Tally, cases: Sequence[Case], units: Sequence[Unit]) -> Iterator[np.ndarray]:
    """Yield for each unit the offset at which each sentence ends that these cases were given."""
    texts = [case["document"] for case in tally.documents.values()]
    first = dict(zip(tally.documents, accumulate(map(len, texts), initial=0), strict=False))
    sizes = np.array([case["seen"] for case in cases])
    origins = np.fromiter(chain(*(case["origins"][: case["seen"]] for case in cases)), int)
    numbers = origins + np.repeat([first[case["id"]] for case in cases], sizes)
    for unit in units:
        of_texts = (unit.lengths(text, tally.plan.rouge.language) for text in texts)
        totals = np.append(0, np.fromiter(chain(*of_texts), float)[numbers].cumsum())
        yield (totals[1:] - totals[sizes.cumsum() - sizes].repeat(sizes)).round(6)


def _edge(ends: np.ndarray, offers: Offers, most_beyond: float) -> float | None:
    """Return the offset with the sharpest fall in picks, if hardly any lie beyond it."""
    offsets, rank = np.unique(ends, return_inverse=True)
    picks_at = np.bincount(rank, offers.picked)
    picks, chance = picks_at.cumsum(), np.bincount(rank, offers.chance).cumsum()
    window = np.minimum(WINDOW * chance, chance[-1] - chance)

    def up_to(windows: int) -> np.ndarray:
        return np.interp(chance + windows * window, np.append(0, chance), np.append(0, picks))

    before, after = picks - up_to(-1), up_to(1) - picks
    is_edge = (
        (picks_at > 0)
        & (before >= LEAST_BEFORE * picks[-1])
        & (after <= MOST_AFTER * before)
        & (picks[-1] - picks <= most_beyond * (chance[-1] - chance))
    )
    if not is_edge.any():
        return None
    best = np.argmax(is_edge * (before - after) / np.sqrt(before + after + 1))
    # A taste that fades would go on falling as it has done.
    earlier = up_to(-1)[best] - up_to(-2)[best]
    fading = before[best] / max(earlier, before[best])
    # Seeds see the same shuffles, and may all answer alike.
    few, many = round(after[best] / offers.seeds), round(before[best] / offers.seeds)
    return float(offsets[best]) if bdtr(few, few + many, fading / (1 + fading)) < LEVEL else None


def _thins_out(places: np.ndarray, offers: Offers) -> bool:
    """`places` are 1 at the edge. Picks that crowd before it are a taste for the end, and count."""
    part = np.digitize(places, [0.5, SURELY_READ, 1], right=True)
    picks, chance = (np.bincount(part, values, 4) for values in (offers.picked, offers.chance))
    return bool(picks[2] * chance[1] < picks[1] * chance[2])


def _log_likelihood(offers: Offers, within: np.ndarray) -> float:
    """Of the picks, if they have one rate within an edge and another beyond it."""
    picks, chance = (np.bincount(within, weights) for weights in (offers.picked, offers.chance))
    return float(xlogy(picks, picks / chance).sum())
