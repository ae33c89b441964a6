"""What one system's rows establish about position and content. Findings and headlines word it."""

from collections.abc import Sequence
from statistics import median
from typing import Literal, NamedTuple

from extsum.analysis.answers import Trait
from extsum.analysis.difference import Interval, Row
from extsum.analysis.precision import MIN_DOCUMENTS, Shortfall
from extsum.probes import SHUFFLE_PARTS
from extsum.probes.edits import REPEAT, UNEDITED
from extsum.probes.following import HALF, MARGIN
from extsum.probes.measures import MOST_UNTRACED, Facts
from extsum.probes.places import PLACES
from extsum.probes.whole_parts import WITH_HIDDEN

LEAST_SELF_AGREEMENT = 25  # of 100. With less, noise could hide that content decides most picks
LEAST_NEIGHBOURS = 5  # of 100
LEAST_BIAS = 20  # in percent of chance, for a place to be called favoured or neglected
# A single sentence is named beside the place next to it only if the two differ.
BESIDE = {"use_of_first_sentence": "use_of_opening", "use_of_last_sentence": "use_of_end"}
PART_NOUNS = {"sections": "section", "turns": "turn", "documents": "article"}

Size = Literal["most", "some", "little", "little if any", "unknown"]


def trusted(row: Row) -> Interval:
    """Return a row's score, without bounds if its documents are too few to carry a claim."""
    is_few = row["precision"].documents < MIN_DOCUMENTS
    return Interval(float(row["score"])) if is_few else Interval.of(row)


class Share(NamedTuple):
    """Of the picks that position, or content, decides."""

    kind: Trait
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

    def shortfall(self, documents: int) -> Shortfall:
        """Only noise puts a share below 0, so no sample will show that it lies there."""
        estimate, margin = self.row.get("to_decide", (self.row["score"], MARGIN))
        precision, remark = self.row["precision"], ""
        if precision.documents < 0.9 * documents:
            remark = f"That counts only distinct documents that can tell, of {documents:,} in all."
        return Shortfall(precision, float(max(estimate, 0)), float(margin), True, remark)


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
        self.position = self._share(Trait.POSITION, "follows_slot")
        self.content = self._share(Trait.CONTENT, "follows_sentence")
        self.content_within_reach = self._share(Trait.CONTENT, "follows_sentence_within_reach")
        nouns = [PART_NOUNS[kind] for kind in facts.part_kinds]
        self.part = part = nouns[0] if len(nouns) == 1 else "part"
        self.part_position = self._share(
            Trait.PART_POSITION, "follows_part_slot", SHUFFLE_PARTS, f"the order of the {part}s"
        )
        self.part_content = self._share(
            Trait.PART_CONTENT, "follows_part", SHUFFLE_PARTS, f"what the {part}s hold"
        )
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

    @property
    def first_over_last(self) -> Interval:
        return self.interval(SHUFFLE_PARTS, "first_part_over_last")

    @property
    def ends_over_middle(self) -> Row | None:
        """The nearer end's lead over the middle parts, or 0 if those lie between the two ends."""
        keys = [(SHUFFLE_PARTS, f"{end}_parts_over_middle") for end in ("early", "late")]
        if not (rows := [self.rows[key] for key in keys if key in self.rows]):
            return None
        bounds = zip(*map(Interval.of, rows), strict=True)
        nearer = min(rows, key=lambda row: abs(row["score"]))
        return nearer | Interval(*(median([0, *pair]) for pair in bounds)).as_columns()

    @property
    def middle_lost(self) -> Interval:
        return trusted(row) if (row := self.ends_over_middle) else Interval()

    @property
    def first_with_hidden(self) -> Interval | None:
        """Its use of the first part as a multiple of chance, if its limit may be why that wins."""
        use = self.interval(SHUFFLE_PARTS, WITH_HIDDEN)
        is_shown = self.facts.limit and use.low > 100
        return Interval(*(end / 100 for end in use)) if is_shown else None

    def is_missed(self, share: Share) -> bool:
        """Tell whether another measure has shown a bias that this share of position does not."""
        of_parts = any(it.low > 0 or it.high < 0 for it in (self.first_over_last, self.middle_lost))
        others = {Trait.POSITION: self.has_some_bias, Trait.PART_POSITION: of_parts}
        return not share.is_shown and others.get(share.kind, False)

    def _share(
        self, kind: Trait, metric: str, probe: str = "shuffle", what: str = ""
    ) -> Share | None:
        row = self.rows.get((probe, metric))
        is_measured = row and not row.get("caveat")
        return Share(kind, what or kind.value, row, trusted(row)) if row and is_measured else None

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
