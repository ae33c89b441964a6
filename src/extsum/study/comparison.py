"""One experiment on one corpus. Tables and findings both take their contrasts from here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from extsum.metrics.interface import MetricColumn, find_column
from extsum.metrics.protocols import ROUGE_METRICS
from extsum.study.contrast import Contrast, Question, Topic
from extsum.study.evaluation import Evaluation
from extsum.study.system import Kind

HUMAN = "human"

Mean = Callable[[Evaluation], float]


@dataclass(frozen=True)
class Comparison:
    experiment: str
    evaluations: tuple[Evaluation, ...]  # the rows of its table
    metric: str  # the one that findings use
    # The name of each system's control. With None, each is tested against the best.
    controls: Mapping[str, str] | None = field(default=None, hash=False)
    target: str = HUMAN  # or the name of the oracle's extract that it is scored against
    preset: str | None = None
    paper_corpus: str | None = None  # which of Kedzie et al.'s it is, if it is scored as theirs
    checks_corpus: bool = False  # its table sets sizes, Lead and Oracle beside the paper's
    has_folds: bool = False  # the corpus is cross-validated
    has_vectors: bool = False  # the corpus has word vectors
    optional: tuple[MetricColumn, ...] = ()  # beside those of ROUGE and METEOR

    def column(self, name: str = "") -> MetricColumn:
        return find_column(name or self.metric, self.optional)

    @property
    def rouge_metric(self) -> str:
        """The leading one, if that is ROUGE, and else the one that the models were trained for."""
        if self.metric in ROUGE_METRICS:
            return self.metric
        return "rouge2_r" if self.evaluations[0].metrics.rouge.words else "rouge2_f"

    def shows_learning(self, metric: str) -> str:
        """Whether a model beats `random` is judged by ROUGE in place of an optional metric."""
        return self.rouge_metric if self.column(metric) in self.optional else metric

    @property
    def label(self) -> str:
        """Tells it from every other comparison of the study."""
        return f"{self.experiment} {self.corpus} {self.target}"

    @property
    def corpus(self) -> str:
        return self.evaluations[0].view.corpus

    @property
    def split(self) -> str:
        return self.evaluations[0].view.split

    @property
    def task(self) -> str:
        return self.evaluations[0].task

    @property
    def rivals(self) -> list[Evaluation]:
        return [row for row in self.evaluations if row.system.kind != Kind.ORACLE]

    def contrasts(self, mean: Mean) -> list[Contrast]:
        """Return what the table tests. The best system has the highest `mean`."""
        if self.controls is not None:
            return self.planned_contrasts()
        best = max(self.rivals or self.evaluations, key=mean)
        return [Contrast.between(row, best) for row in self.evaluations if row is not best]

    def planned_contrasts(self) -> list[Contrast]:
        """Return those whose control is known before any score."""
        by_name, controls = {row.system.name: row for row in self.evaluations}, self.controls or {}
        return [
            Contrast.between(row, by_name[controls[name]])
            for name, row in by_name.items()
            if name in controls
        ]

    def best_contrast(self, mean: Mean) -> Contrast | None:
        """Return the best system against the best Lead, or else against the runner-up."""
        ranked = sorted(self.rivals, key=mean, reverse=True)
        leads = [row for row in ranked if row.system.is_lead]
        others = [row for row in ranked if not row.system.is_lead]
        pair = [others[0], leads[0]] if leads and others else ranked[:2]
        if len(pair) < 2:
            return None
        question = Question(Topic.BEST, pair[0].system.name)
        return Contrast(pair[0], pair[1], question, Contrast.between(*pair).shares_fits)

    def part_contrasts(self, topic: Topic) -> list[Contrast]:
        """Return every pair of built-in rows that differs only in the encoder, or the extractor."""
        rows = [row for row in self.evaluations if row.system.standard and row.system.encoder]
        pairs = (Contrast.between(tested, control) for tested in rows for control in rows)
        return [contrast for contrast in pairs if contrast.question.topic == topic]
