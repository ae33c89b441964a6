"""What a study has found, as data. The report renders it."""

import math
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from extsum.analysis.difference import Difference, Interval, Row, Verdict
from extsum.analysis.precision import Shortfall
from extsum.analysis.remedy import Advice
from extsum.engine.typed import as_type
from extsum.io.storage import read_metadata
from extsum.study.contrast import Topic
from extsum.wording import listed

TENTHS = range(1, 11)  # of a document
MOST_NAMED = 4  # models in one sentence


class Trait(StrEnum):
    """What a finding from the probes is about."""

    POSITION = "position"
    CONTENT = "content"
    INPUT_LIMIT = "input_limit"
    REACH = "reach"
    PLACES = "places"
    COMING_FIRST = "coming_first"
    PART_POSITION = "part_position"
    PART_CONTENT = "part_content"
    FIRST_OR_LAST_PART = "first_or_last_part"
    MIDDLE_PARTS = "middle_parts"
    HIDDEN_PARTS = "hidden_parts"
    SOURCES = "sources"
    LOSS = "loss"
    COMPARED = "compared"  # with its control
    FAVOURS = "traits"
    RECALL = "recall"


@dataclass(frozen=True)
class Finding:
    kind: Topic | Trait
    experiment: str
    question: str  # it follows "whether"
    verdict: Verdict
    interval: Interval
    claim: str  # one sentence
    detail: str
    tested: tuple[str, ...]
    controls: tuple[str, ...] = ()
    difference: Difference | None = None  # none if it rests on another measure of the probes
    subject: str = ""  # the word class, part, system or probe in question
    metric_name: str = ""
    shortfall: Shortfall | None = None  # if more documents or seeds could decide it
    undertrained: tuple[str, ...] = ()  # those of its systems that were still improving
    is_marked: bool = False  # it is undecided, and its table shows an effect
    advice: Advice | None = None  # in a study, which knows what could be added

    @property
    def is_of_probes(self) -> bool:
        return isinstance(self.kind, Trait)

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.claim, self.detail, self.next_step]))

    @property
    def next_step(self) -> str:
        if self.advice:
            return self.advice.text
        return self.shortfall.in_words() if self.shortfall else ""

    def as_row(self, corpus: str | None) -> Row:
        """Return its entry in findings.json."""
        numbers = self.interval._asdict().items()
        return {
            "corpus": corpus,
            "experiment": self.experiment,
            "question": f"whether {self.question}",
            "systems": list(dict.fromkeys([*self.tested, *self.controls])),
            "verdict": self.verdict,
            **{name: None if math.isnan(value) else value for name, value in numbers},
            "text": self.text,
            "kind": self.kind.value,
            "comparisons": self.difference.comparisons if self.difference else None,
            "config": (self.advice.lines or None) if self.advice else None,
        }


@dataclass(frozen=True)
class ProbeSummary:
    """What one experiment's probes say of one system."""

    system: str
    headline: str
    verdict: str  # the headline's answer to the question, without its details
    biases: str  # its sentences on places
    notes: list[str]
    findings: list[Finding]
    topics: list[Topic]  # `SHUFFLE` if a probe changed the order, `ABLATION` if one hid words
    curves: dict[str, list[float | None]]  # each by the tenth of a document
    distance: float | None  # of its sources from the references'


@dataclass(frozen=True)
class Answer:
    """All that the study says about one corpus."""

    corpus: str
    opening: list[str]  # which system is best, and then what each relies on
    doubts: list[str]  # about that
    headline: str
    notes: list[str]
    findings: list[Finding]  # of the comparisons
    probed: list[ProbeSummary]  # each with only its findings that are worth reading
    judged: list[Finding]  # every comparison by itself, even if it is no finding

    @property
    def sentence(self) -> str:
        return " ".join(self.opening)

    @property
    def all_findings(self) -> list[Finding]:
        return [*(found for summary in self.probed for found in summary.findings), *self.findings]


def read_summaries(probed: Path, corpus: str) -> list[ProbeSummary]:
    """`probed` are the rows of `analyse_probes`."""
    return as_type(list[ProbeSummary], read_metadata(probed)["summaries"].get(corpus, []))


def some_models(names: tuple[str, ...]) -> str:
    return listed(names) if len(names) <= MOST_NAMED else f"{names[0]} and {len(names) - 1} more"
