"""What one system's probes show, in sentences that lead with the answer."""

from collections.abc import Iterator
from dataclasses import replace

from extsum.analysis.answers import TENTHS, Finding, ProbeSummary, Trait
from extsum.analysis.difference import Difference, Interval, Row, Verdict, at_most
from extsum.analysis.precision import Shortfall
from extsum.analysis.settings import ProbePlan
from extsum.probes import POSITION_PROBES, SHUFFLE_PARTS, phrases
from extsum.probes.following import MARGIN
from extsum.probes.headline import headline, on_places, verdict_on
from extsum.probes.notes import notes_on
from extsum.probes.reading import Reading, Share, trusted
from extsum.study.contrast import Topic
from extsum.wording import listed

CURVES = ("used", "sources", "reference_sources")
SAME_PLACE = 5  # hundredths of a text, within which two means of sources lie alike
SHARES: dict[str, tuple[Verdict, str]] = {  # by a share's size, the verdict and the claim
    "most": ("effect", "{name} follows mostly {what}."),
    "some": ("effect", "{name} follows {what}."),
    "little": ("effect", "{name} follows {what} a little."),
    "little if any": ("negligible", "{name} follows {what} little if at all."),
    "unknown": ("undecided", "Cannot tell whether {name} follows {what}."),
}
WHERE = {"shuffle": "In shuffled text", "slide": "When only one sentence is moved"}


class SystemFindings:
    def __init__(self, reading: Reading, plan: ProbePlan, metric_name: str, margin: float) -> None:
        self._reading, self._name, self._rows = reading, reading.name, reading.rows
        self._plan, self._metric_name, self._margin = plan, metric_name, margin

    def summary(self) -> ProbeSummary:
        reading, plan = self._reading, self._plan
        changes: dict[str, Difference] = {
            probe: row["judged"]
            for probe in plan.probes
            if (row := self._rows.get((probe, plan.metric)))
        }
        costs = {probe: -c.gain.estimate for probe, c in changes.items() if c.outcome == "worse"}
        findings = [*self._shares(), *self._reach(), *self._places(), *self._coming_first()]
        findings += self._whole_parts()
        findings += [*self._beside_references(), *map(self._loss, changes, changes.values())]
        scores = {metric: float(row["score"]) for (_, metric), row in self._rows.items()}
        moves = any(probe in POSITION_PROBES for probe in plan.probes)
        return ProbeSummary(
            self._name,
            headline(reading, costs if changes else None, self._metric_name),
            verdict_on(reading, costs if changes else None),
            " ".join(on_places(reading)),
            notes_on(self._rows, reading.facts, plan.metric),
            findings,
            [Topic.SHUFFLE] * moves + [Topic.ABLATION] * plan.hides_words,
            {name: [scores.get(f"{name}_in_tenth_{n}") for n in TENTHS] for name in CURVES},
            scores.get("position_distance"),
        )

    def _finding(
        self,
        kind: Trait,
        question: str,
        verdict: Verdict,
        size: Interval,
        claim: str,
        detail: str = "",
        shortfall: Shortfall | None = None,
    ) -> Finding:
        if detail and (limit := self._reading.facts.limit):
            detail += f" {phrases.hid(limit)}"
        return Finding(
            kind,
            self._plan.experiment,
            question,
            verdict,
            size,
            claim,
            detail,
            (self._name,),
            shortfall=shortfall,
        )

    def _shares(self) -> Iterator[Finding]:
        name, reading = self._name, self._reading
        if reading.untraced and "shuffle" in reading.facts.untraced:
            for kind in (Trait.POSITION, Trait.CONTENT):
                question, why = f"{name} follows {kind}", phrases.why_untraced(reading)
                claim = f"There is no verdict on whether {question}."
                yield self._finding(kind, question, "void", Interval(), claim, why)
        yield from map(self._share, filter(None, [reading.position, reading.content]))

    def _share(self, share: Share) -> Finding:
        name, reading, interval = self._name, self._reading, share.interval
        verdict, claim = SHARES[share.size]
        detail, shortfall = f"Of 100 picks, {share.what} decides {interval.shown()}.", None
        detail += " Chance has 0, and noise can put a share below that." * (
            round(interval.estimate) < 0
        )
        if share.kind in (Trait.CONTENT, Trait.PART_CONTENT) and reading.is_too_noisy:
            verdict, claim = "undecided", "{name} is too noisy to tell whether it follows {what}."
            detail = f"Asked {phrases.how_noisy(reading)}."
        elif reading.is_missed(share):
            verdict = "undecided"
            claim = "{name} has a bias for or against some place, which this measure misses."
            detail = f"Of 100 picks in shuffled text, {share.what} decides {interval.shown()}."
        elif verdict == "undecided":
            shortfall = share.shortfall(reading.facts.documents)
        question, claim = f"{name} follows {share.what}", claim.format(name=name, what=share.what)
        return self._finding(share.kind, question, verdict, interval, claim, detail, shortfall)

    def _reach(self) -> Iterator[Finding]:
        """Its estimate is the percentage of the sentences that are left out."""
        name, facts = self._name, self._reading.facts
        for kind, reach, phrase, question in (
            (Trait.INPUT_LIMIT, facts.limit, phrases.reads_only, "has an input limit"),
            (Trait.REACH, facts.reach, phrases.never_uses, "leaves the end of a text unused"),
        ):
            if reach:
                unread, claim = Interval(100 * reach.unread), f"{name} {phrase(reach)}."
                yield self._finding(kind, f"{name} {question}", "effect", unread, claim)

    def _places(self) -> Iterator[Finding]:
        """Its estimate is the use of the place that lies furthest from chance, which is 100."""
        for probe, biases in self._reading.biases.items():
            if biases:
                uses = [
                    f"{bias.place} {Interval(*(end / 100 for end in bias.use)).shown('', 2)} times"
                    for bias in biases
                ]
                claim = phrases.favours_and_neglects(biases, self._reading.facts.limit)
                yield self._finding(
                    Trait.PLACES,
                    f"{self._name} favours or neglects a place under {probe}",
                    "effect",
                    max((bias.use for bias in biases), key=lambda use: abs(use.estimate - 100)),
                    f"{self._name} {claim}.",
                    f"{WHERE[probe]}, it uses {listed(uses)} as often as chance would.",
                )

    def _signed(
        self, kind: Trait, row: Row | None, claims: dict[str, str], size: str, margin: float
    ) -> Iterator[Finding]:
        """Word a measure that can go either way. `claims` leave room for "slightly"."""
        if not row:
            return
        estimate, low, high = trusted(row)
        question = claims["higher"].format(name=self._name, slightly="")
        detail, shortfall = size.format(Interval.of(row).shown()), None
        verdict: Verdict
        if low > 0 or high < 0:
            verdict, claim = "effect", claims["higher" if low > 0 else "lower"]
        elif -margin < low and high < margin:
            verdict, claim = "negligible", claims["negligible"]
        else:
            verdict, claim = "undecided", f"Cannot tell whether {claims['higher']}"
            shortfall = Shortfall(row["precision"], estimate, margin, is_bounded=True)
        slightly = "slightly " * (verdict == "effect" and abs(estimate) < margin)
        claim = f"{claim[0].upper()}{claim[1:]}.".format(name=self._name, slightly=slightly)
        yield self._finding(kind, question, verdict, Interval.of(row), claim, detail, shortfall)

    def _coming_first(self) -> Iterator[Finding]:
        claims = {
            "higher": "{name} {slightly}prefers a sentence when it comes first",
            "lower": "{name} {slightly}avoids a sentence when it comes first",
            "negligible": "Whether a sentence comes first matters little if at all to {name}",
        }
        size = "In the first place, the same sentence's chance of being used changes by {} points."
        row = self._rows.get(("slide", "gain_when_first"))
        return self._signed(Trait.COMING_FIRST, row, claims, size, MARGIN)

    def _whole_parts(self) -> Iterator[Finding]:
        name, reading, part = self._name, self._reading, self._reading.part
        yield from map(self._share, filter(None, [reading.part_position, reading.part_content]))
        read = " that it reads whole" if reading.facts.limit else ""
        claims = {
            "higher": f"{{name}} {{slightly}}favours the first {part}{read}, whatever it holds",
            "lower": f"{{name}} {{slightly}}favours the last {part}{read}, whatever it holds",
            "negligible": f"{{name}} treats the first and the last {part}{read} about alike",
        }
        size = "Of 100 picks, the share at the start minus that at the end is {}."
        row = self._rows.get((SHUFFLE_PARTS, "first_part_over_last"))
        question = f"{name} favours the {part} at one end over that at the other"
        for found in self._signed(Trait.FIRST_OR_LAST_PART, row, claims, size, MARGIN):
            if found.verdict == "undecided":
                found = replace(found, claim=f"Cannot tell whether {question}.")
            yield replace(found, question=question)
        claims = {
            "higher": f"{{name}} {{slightly}}neglects the middle {part}s{read}, whatever they hold",
            "lower": f"{{name}} {{slightly}}favours the middle {part}s{read}, whatever they hold",
            "negligible": f"The middle {part}s{read} are not singled out by {{name}}",
        }
        size = "Of 100 picks, the end that is nearer to them gets {} more than they do."
        yield from self._signed(Trait.MIDDLE_PARTS, reading.ends_over_middle, claims, size, MARGIN)
        if use := reading.first_with_hidden:
            question = f"the first {part} wins with {name}, given its input limit"
            claim = f"With its input limit, {name} {phrases.uses_first_part(reading, use)}."
            yield self._finding(Trait.HIDDEN_PARTS, question, "effect", use, claim)

    def _beside_references(self) -> Iterator[Finding]:
        claims = {
            "higher": "the sources of {name} lie {slightly}earlier than the references' do",
            "lower": "the sources of {name} lie {slightly}later than the references' do",
            "negligible": "the sources of {name} lie about as early as the references' do",
        }
        size = "The references' mean place minus its own is {} hundredths of a text."
        row = self._rows.get((None, "earlier_than_references"))
        return self._signed(Trait.SOURCES, row, claims, size, SAME_PLACE)

    def _loss(self, probe: str, change: Difference) -> Finding:
        name, edit, gain = self._name, phrases.edit_in_words(probe), change.gain
        question = f"{edit[0].lower()}{edit[1:]} changes the score of {name}"
        metric = "the score" if change.verdict == "effect" else self._metric_name
        detail = f"It changes {metric} by {change.interval.shown('+', 2)}."
        if used := self._rows.get((probe, "uses_intruder")):
            detail += f" The sentence is used in {used['score']:.0f}% of the summaries."
        claim = {
            "worse": f"{edit} costs {name} {-gain.estimate:.1f} points of {self._metric_name}.",
            "better": f"{edit} gains {name} {gain.estimate:.1f} points of {self._metric_name}.",
            "negligible": f"{edit} does not matter to {name}.",
            "void": f"Whether {question} is void on these documents.",
        }.get(change.outcome, f"Cannot tell whether {question}.")
        if change.outcome == "bounded":
            claim = f"{edit} costs {name} {at_most(-gain.low)} points, and maybe none."
        detail, shortfall = f"{detail} {change.left_out}".strip(), None
        if change.void:
            detail += f" {change.void}"
        elif change.verdict == "undecided" and change.doubts:
            detail += f" {change.doubts}"
        elif change.verdict == "undecided":
            shortfall = Shortfall(change.precision, gain.estimate, self._margin)
        found = self._finding(
            Trait.LOSS, question, change.verdict, change.interval, claim, detail, shortfall
        )
        return replace(found, difference=change, subject=probe, metric_name=self._metric_name)
