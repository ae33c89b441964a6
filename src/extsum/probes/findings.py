"""What one system's probes show, in sentences that lead with the answer."""

import math
from collections.abc import Iterator
from typing import Any

from extsum.analysis.documents import MIN_DOCUMENTS, at_most, direction
from extsum.probes import phrases
from extsum.probes.following import MARGIN
from extsum.probes.headline import headline
from extsum.probes.interval import Interval, trusted
from extsum.probes.notes import notes_on
from extsum.probes.reading import Reading, Share
from extsum.wording import listed

Found = dict[str, Any]  # an entry of findings.json, without its corpus and experiment

VERDICTS = {"lower": "effect", "higher": "effect", "unknown": "undecided"}
SAME_PLACE = 5  # hundredths of a text, within which two means of sources lie alike
SHARES = {  # by a share's size, the verdict and the claim
    "most": ("effect", "{name} follows mostly {what}."),
    "some": ("effect", "{name} follows {what}."),
    "little": ("effect", "{name} follows {what} a little."),
    "little if any": ("negligible", "{name} follows {what} little if at all."),
    "unknown": ("undecided", "Cannot tell whether {name} follows {what}."),
}
WHERE = {"shuffle": "In shuffled text", "slide": "When only one sentence is moved"}


class SystemFindings:
    def __init__(self, reading: Reading, metric: str, metric_name: str, margin: float) -> None:
        self._reading, self._name, self._rows = reading, reading.name, reading.rows
        self._metric, self._metric_name, self._margin = metric, metric_name, margin

    def described(self) -> dict[str, Any]:
        reading = self._reading
        scored = [probe for probe in reading.facts.declined if (probe, self._metric) in self._rows]
        losses = {probe: self._loss(probe) for probe in scored}
        effects = (probe for probe, one in losses.items() if one["verdict"] == "effect")
        costs = {probe: cost for probe in effects if (cost := -self._gain(probe).estimate) > 0}
        summed_up = [*self._shares(), *self._reach(), *self._places()]
        others = [*self._coming_first(), *self._beside_references(), *losses.values()]
        return {
            "system": self._name,
            "headline": headline(reading, costs if losses else None, self._metric_name),
            "probes": list(reading.facts.declined),
            "notes": notes_on(self._rows, reading.facts, self._metric),
            "findings": [one | {"is_in_headline": True} for one in summed_up] + others,
        }

    def _finding(self, question: str, verdict: str, interval: Interval, text: str) -> Found:
        numbers = {k: None if math.isnan(one) else one for k, one in interval._asdict().items()}
        if limit := self._reading.facts.limit:
            text += f" Its input limit hid {limit.unread:.0%} of the sentences."
        return {
            "question": f"whether {question}",
            "systems": [self._name],
            "verdict": VERDICTS.get(verdict, verdict),
            **numbers,
            "text": text,
        }

    def _shares(self) -> Iterator[Found]:
        name, reading = self._name, self._reading
        if reading.untraced and "shuffle" in reading.facts.untraced:
            for what in ("position", "content"):
                text = f"There is no verdict on whether {name} follows {what}. "
                text += phrases.why_untraced(reading)
                unknown = Interval(math.nan, math.nan, math.nan)
                yield self._finding(f"{name} follows {what}", "void", unknown, text)
        yield from map(self._share, filter(None, [reading.position, reading.content]))

    def _share(self, share: Share) -> Found:
        name, reading, interval = self._name, self._reading, share.interval
        verdict, claim = SHARES[share.size]
        detail = f"Of 100 picks, {share.what} decides {interval.shown()}."
        if share is reading.content and reading.is_too_noisy:
            verdict, claim = "undecided", "{name} is too noisy to tell whether it follows {what}."
            detail = f"Asked {phrases.how_noisy(reading)}."
        elif share is reading.position and not share.is_shown and reading.has_some_bias:
            verdict = "undecided"
            claim = "{name} has a bias for or against some place, which this measure misses."
            detail = f"Of 100 picks in shuffled text, position decides {interval.shown()}."
        elif verdict == "undecided":
            detail += f" {phrases.what_would_decide(share, reading.facts.documents)}"
        text = f"{claim.format(name=name, what=share.what)} {detail}"
        return self._finding(f"{name} follows {share.what}", verdict, interval, text)

    def _reach(self) -> Iterator[Found]:
        """Its estimate is the percentage of the sentences that are left out."""
        name, facts = self._name, self._reading.facts
        for reach, phrase, question in (
            (facts.limit, phrases.reads_only, f"{name} has an input limit"),
            (facts.reach, phrases.never_uses, f"{name} leaves the end of a text unused"),
        ):
            if reach:
                unread = Interval(100 * reach.unread, math.nan, math.nan)
                found = self._finding(question, "effect", unread, "")
                yield found | {"text": f"{name} {phrase(reach)}."}

    def _places(self) -> Iterator[Found]:
        """Its estimate is the use of the place that lies furthest from chance, which is 100."""
        for probe, biases in self._reading.biases.items():
            if biases:
                uses = [
                    f"{one.place} {Interval(*(end / 100 for end in one.use)).shown('', 2)} times"
                    for one in biases
                ]
                claim = phrases.favours_and_neglects(biases, self._reading.facts.limit)
                text = (
                    f"{self._name} {claim}. {WHERE[probe]}, it uses "
                    f"{listed(uses)} as often as chance would."
                )
                furthest = max(biases, key=lambda one: abs(one.use.estimate - 100))
                question = f"{self._name} favours or neglects a place under {probe}"
                yield self._finding(question, "effect", furthest.use, text)

    def _signed(
        self, row_key: tuple[str | None, str], claims: dict[str, str], size: str, margin: float
    ) -> Iterator[Found]:
        """Judge a measure that can go either way. `claims` leave room for "slightly"."""
        if not (row := self._rows.get(row_key)):
            return
        estimate, low, high = trusted(row)
        found = "higher" if low > 0 else "lower" if high < 0 else "unknown"
        if found == "unknown" and -margin < low and high < margin:
            found = "negligible"
        question = claims["higher"].format(name=self._name, slightly="")
        slightly = "slightly " * (abs(estimate) < margin)
        claim = claims.get(found, "")
        claim = (claim[:1].upper() + claim[1:]).format(name=self._name, slightly=slightly)
        text = (
            f"{claim or f'Cannot tell whether {question}'}. {size.format(Interval.of(row).shown())}"
        )
        if found == "unknown":
            text += " " + row["precision"].what_would_decide(estimate, margin, is_bounded=True)
        yield self._finding(question, found, Interval.of(row), text)

    def _coming_first(self) -> Iterator[Found]:
        claims = {
            "higher": "{name} {slightly}prefers a sentence when it comes first",
            "lower": "{name} {slightly}avoids a sentence when it comes first",
            "negligible": "Whether a sentence comes first matters little if at all to {name}",
        }
        size = "In the first place, the same sentence's chance of being used changes by {} points."
        return self._signed(("slide", "gain_when_first"), claims, size, MARGIN)

    def _beside_references(self) -> Iterator[Found]:
        claims = {
            "higher": "the sources of {name} lie {slightly}earlier than the references' do",
            "lower": "the sources of {name} lie {slightly}later than the references' do",
            "negligible": "the sources of {name} lie about as early as the references' do",
        }
        size = "The references' mean place minus its own is {} hundredths of a text."
        return self._signed((None, "earlier_than_references"), claims, size, SAME_PLACE)

    def _gain(self, probe: str) -> Interval:
        """The change under a probe, turned so that above 0 is better."""
        change = Interval.of(row := self._rows[probe, self._metric], "difference")
        if row["better"] == "lower":
            return Interval(-change.estimate, -change.high, -change.low)
        return change

    def _loss(self, probe: str) -> Found:
        name, edit = self._name, phrases.edit_in_words(probe)
        interval = Interval.of(row := self._rows[probe, self._metric], "difference")
        question = f"{edit[0].lower()}{edit[1:]} changes the score of {name}"
        size = f"It changes {self._metric_name} by {interval.shown('+', 2)}."
        if used := self._rows.get((probe, "uses_intruder")):
            size += f" The sentence is used in {used['score']:.0f}% of the summaries."
        if row["caveat"]:
            cause = row["caveat"].removeprefix("void: ")
            text = f"Whether {question} is void on these documents. {size} {cause}"
            return self._finding(question, "void", interval, text)
        gain = self._gain(probe)
        found = direction(gain.low, gain.high, row["precision"].documents, self._margin)
        claim = {
            "lower": f"{edit} costs {name} {-gain.estimate:.1f} points.",
            "higher": f"{edit} gains {name} {gain.estimate:.1f} points.",
            "negligible": f"{edit} does not matter to {name}.",
            "unknown": f"Cannot tell whether {question}.",
        }[found]
        if found == "unknown":
            if row["precision"].documents >= MIN_DOCUMENTS and not math.isnan(interval.low):
                claim = f"{edit} costs {name} {at_most(-gain.low)} points, and maybe none."
            size += " " + row["precision"].what_would_decide(
                interval.estimate, self._margin, is_bounded=False
            )
        return self._finding(question, found, interval, f"{claim} {size}")
