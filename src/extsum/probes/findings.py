"""What one system's probes show, in sentences that lead with the answer."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from extsum.probes import PROBES
from extsum.probes.notes import NOTABLE, notes_on
from extsum.probes.tally import Row
from extsum.statistics.documents import MIN_DOCUMENTS, at_most, direction

Found = dict[str, Any]  # an entry of findings.json, without its corpus and experiment

FOLLOWING_MARGIN = 10  # of 100. A system that follows less than this does not, for any purpose
VERDICTS = {"lower": "effect", "higher": "effect", "unknown": "undecided"}


class Following(NamedTuple):
    probe: str
    holds: str
    fails: str
    meaning: str
    is_one_sided: bool = True  # a value below 0 is no following either


FOLLOWING = {
    "follows_slot": Following(
        "shuffle",
        "follows position",
        "does not follow position",
        "Between two shuffles it keeps to the same slots by {}, where chance is 0 and Lead 100.",
    ),
    "follows_sentence": Following(
        "shuffle",
        "follows content",
        "does not follow content",
        "Between two shuffles it keeps to the same sentences by {}, where chance is 0 and all 100.",
    ),
    "gain_when_first": Following(
        "slide",
        "prefers a sentence when it comes first",
        "uses a sentence as often when it does not come first",
        "In the first place, the same sentence's chance of being used changes by {} points.",
        is_one_sided=False,
    ),
}


class Interval(NamedTuple):
    """One column of a row, with its bounds. They are NaN if there is no interval."""

    estimate: float
    low: float
    high: float

    @staticmethod
    def of(row: Row, column: str) -> "Interval":
        return Interval(*(float(row[column + end]) for end in ("", "_low", "_high")))

    def shown(self, sign: str, digits: int) -> str:
        mean, low, high = (f"{value:{sign}z.{digits}f}" for value in self)
        return f"{mean} (no interval)" if math.isnan(self.low) else f"{mean} ({low} to {high})"


class SystemFindings:
    def __init__(
        self,
        name: str,
        rows: Sequence[Row],
        facts: Mapping[str, Any],
        metric: str,
        metric_name: str,
        margin: float,
    ) -> None:
        self._name, self._facts, self._margin = name, facts, margin
        self._metric, self._metric_name = metric, metric_name
        self._rows = {(row["probe"], row["metric"]): row for row in rows}
        measured = [name for name, one in FOLLOWING.items() if (one.probe, name) in self._rows]
        self._following = {name: self._follows(name) for name in measured}
        scored = [probe for probe in facts["declined"] if (probe, metric) in self._rows]
        self._losses = {probe: self._loss(probe) for probe in scored}

    def described(self) -> dict[str, Any]:
        return {
            "system": self._name,
            "headline": self._headline(),
            "probes": list(self._facts["declined"]),
            "notes": notes_on(self._rows, self._facts, self._metric),
            "findings": [*self._following.values(), *self._losses.values()],
        }

    def _finding(self, question: str, verdict: str, interval: Interval, text: str) -> Found:
        numbers = {
            k: None if math.isnan(value) else value for k, value in interval._asdict().items()
        }
        return {
            "question": f"whether {question}",
            "systems": [self._name],
            "verdict": VERDICTS.get(verdict, verdict),
            **numbers,
            "text": text + self._hidden(),
        }

    def _hidden(self) -> str:
        hidden = self._facts["hidden"]
        return f" Its input limit hid {hidden:.0%} of the sentences." if hidden >= NOTABLE else ""

    def _follows(self, metric: str) -> Found:
        name, words = self._name, FOLLOWING[metric]
        interval = Interval.of(row := self._rows[words.probe, metric], "score")
        found = direction(interval.low, interval.high, row["precision"].documents, FOLLOWING_MARGIN)
        is_small = row["precision"].documents >= MIN_DOCUMENTS and interval.high < FOLLOWING_MARGIN
        if found == "unknown" and is_small and words.is_one_sided:
            found = "negligible"
        claim = {
            "higher": f"{name} {words.holds}.",
            "lower": f"{name} does the opposite of a system that {words.holds}.",
            "negligible": f"{name} {words.fails}.",
            "unknown": f"Cannot tell whether {name} {words.holds}.",
        }[found]
        text = f"{claim} {words.meaning.format(interval.shown('', 0))}"
        if found == "unknown":
            text += _to_decide_following(row)
        return self._finding(f"{name} {words.holds}", found, interval, text)

    def _gain(self, probe: str) -> Interval:
        """The change under a probe, turned so that above 0 is better."""
        change = Interval.of(row := self._rows[probe, self._metric], "difference")
        if row["better"] == "lower":
            return Interval(-change.estimate, -change.high, -change.low)
        return change

    def _loss(self, probe: str) -> Found:
        name, edit = self._name, PROBES[probe][2] if probe in PROBES else f"The probe {probe}"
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

    def _headline(self) -> str:
        """Only following slots shows position. A loss under `shuffle` may be one of neighbours."""
        effects = (probe for probe, one in self._losses.items() if one["verdict"] == "effect")
        costs = {probe: cost for probe in effects if (cost := -self._gain(probe).estimate) > 0}
        measures = {"position": "follows_slot", "content": "follows_sentence"}
        if not self._following.keys() >= {*measures.values()}:
            if costs:
                return f"{self._name} loses points under {', '.join(costs)}."
            if self._losses:
                return f"No probe is shown to cost {self._name} points."
            return f"{self._name} was not tested for position or content."
        enough = self._rows["shuffle", "follows_slot"]["precision"].documents >= MIN_DOCUMENTS
        parts = [_in_brief(what, self._following[name], enough) for what, name in measures.items()]
        text = f"{self._name} {' and '.join(parts)}."
        if "shuffle" in costs:
            text += f" Shuffling costs it {costs['shuffle']:.1f} points of {self._metric_name}."
        undecided = [m for m in measures.values() if self._following[m]["verdict"] == "undecided"]
        for row in (self._rows["shuffle", metric] for metric in undecided[:1]):
            text += _to_decide_following(row)
        return text + self._hidden()


def _in_brief(what: str, finding: Found, has_enough: bool) -> str:
    if finding["verdict"] == "undecided":
        is_bounded = finding["high"] is not None and finding["high"] < 100 and has_enough
        bound = f" by {at_most(finding['high'], 0)} of 100" if is_bounded else ""
        return f"may follow {what}{bound}"
    holds = finding["verdict"] == "effect" and finding["estimate"] > 0
    return f"{'follows' if holds else 'does not follow'} {what} ({finding['estimate']:z.0f} of 100)"


def _to_decide_following(row: Row) -> str:
    return " " + row["precision"].what_would_decide(row["score"], FOLLOWING_MARGIN, is_bounded=True)
