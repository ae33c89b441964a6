"""What one system's rows establish about position and content. Findings and headlines word it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from extsum.analysis.difference import Interval, Row
from extsum.analysis.precision import MIN_DOCUMENTS
from extsum.probes.edits import REPEAT, UNEDITED
from extsum.probes.following import HALF, MARGIN
from extsum.probes.measures import MOST_UNTRACED, Facts
from extsum.probes.places import PLACES

LEAST_SELF_AGREEMENT = 25  # of 100. With less, noise could hide that content decides most picks
LEAST_NEIGHBOURS = 5  # of 100
LEAST_BIAS = 20  # in percent of chance, for a place to be called favoured or neglected
# A single sentence is named beside the place next to it only if the two differ.
BESIDE = {"use_of_first_sentence": "use_of_opening", "use_of_last_sentence": "use_of_end"}

Size = Literal["most", "some", "little", "little if any", "unknown"]


def trusted(row: Row) -> Interval:
    """Return a row's score, without bounds if its documents are too few to carry a claim."""
    is_few = row["precision"].documents < MIN_DOCUMENTS
    return Interval(float(row["score"])) if is_few else Interval.of(row)


class Share(NamedTuple):
    """Of the picks that position, or content, decides."""

    what: str
    row: Row
    interval: Interval

    @property
    def is_shown(self) -> bool:
        return self.interval.low > 0

    @property
    def size(self) -> Size:
        """A share that is shown is little by its estimate, so more documents do not rename it."""
        estimate, low, high = self.interval
        if self.is_shown:
            return "most" if low > HALF else "little" if estimate < MARGIN else "some"
        return "little if any" if high < MARGIN else "unknown"


class Bias(NamedTuple):
    """A place that the system favours or neglects."""

    place: str
    use: Interval  # in percent of chance
    is_always: bool

    @property
    def is_favoured(self) -> bool:
        return self.use.estimate > 100


class Reading:
    def __init__(self, name: str, rows: Sequence[Row], facts: Facts) -> None:
        self.name, self.facts = name, facts
        self.rows = {(row["probe"], row["metric"]): row for row in rows}
        self.position = self._share("position", "follows_slot")
        self.content = self._share("content", "follows_sentence")
        self.content_within_reach = self._share("content", "follows_sentence_within_reach")
        self.biases = {"shuffle": self._biases("shuffle")}
        named = {bias.place for bias in self.biases["shuffle"]}
        self.biases["slide"] = [bias for bias in self._biases("slide") if bias.place not in named]

    def interval(self, probe: str | None, metric: str) -> Interval:
        """It is all NaN if that was not measured, so that no claim about it holds."""
        row = self.rows.get((probe, metric))
        return trusted(row) if row else Interval()

    @property
    def untraced(self) -> float:
        """The share of its sentences without a source, if that is too much for a verdict, or 0."""
        shares = self.facts.untraced
        share = shares.get("shuffle", shares.get(UNEDITED, 0))
        return share if share > MOST_UNTRACED else 0

    @property
    def self_agreement(self) -> float:
        """NaN unless it samples its answers."""
        return self.interval(REPEAT, "agrees_with_itself").estimate

    @property
    def is_too_noisy(self) -> bool:
        return self.self_agreement < LEAST_SELF_AGREEMENT

    @property
    def follows_neighbours(self) -> bool:
        kept = self.interval("shuffle", "keeps_neighbours")
        return kept.low > 0 and kept.estimate >= LEAST_NEIGHBOURS

    @property
    def gain_when_first(self) -> Interval:
        return self.interval("slide", "gain_when_first")

    @property
    def minds_first_place(self) -> bool:
        return self.gain_when_first.low > 0 or self.gain_when_first.high < 0

    @property
    def takes_intruders(self) -> bool:
        above_chance = self.interval("intruder", "intruder_above_chance")
        return above_chance.low > 0 and above_chance.estimate >= MARGIN

    @property
    def has_bias_in_flowing_text(self) -> bool:
        """A probe that keeps the order of most sentences has shown that position matters to it."""
        return bool(self.biases["slide"]) or self.minds_first_place or self.takes_intruders

    @property
    def has_some_bias(self) -> bool:
        """A measure other than `follows_slot` has shown that position matters to it."""
        return bool(self.biases["shuffle"] or self.facts.reach) or self.has_bias_in_flowing_text

    def _share(self, what: str, metric: str) -> Share | None:
        row = self.rows.get(("shuffle", metric))
        return Share(what, row, trusted(row)) if row and not row.get("caveat") else None

    def _biases(self, probe: str) -> list[Bias]:
        found = {}
        for metric, place in PLACES.items():
            use = self.interval(probe, metric)
            if (use.low > 100 or use.high < 100) and abs(use.estimate - 100) >= LEAST_BIAS:
                found[metric] = Bias(place, use, self.rows[probe, metric]["is_always"])
        for sentence, wider in BESIDE.items():
            if found.keys() >= {sentence, wider}:
                own = found[sentence].use
                if own.low <= found[wider].use.estimate <= own.high:
                    del found[sentence]
        return list(found.values())
