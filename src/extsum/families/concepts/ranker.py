"""The system `concepts`, from its parts."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from extsum.families.concepts.choice import POLICIES, Policy, choose
from extsum.families.concepts.models import Forecast, Models
from extsum.families.concepts.reading import Reader, in_groups
from extsum.families.trained_ranker import TrainedRanker
from extsum.io.arrays import offsets
from extsum.metrics.encoding import encode
from extsum.metrics.kernel import values
from extsum.metrics.protocols import Budget, Objective
from extsum.text.document import Document
from extsum.text.selection import Ranking, Selector

log = logging.getLogger(__name__)

VALIDATION_BATCHES = 6  # about 1,500 news stories
POLICY_FILE = "policy.json"


class ConceptRanker(TrainedRanker):
    can_fork = True
    models: Models
    policy: Policy

    def __init__(
        self,
        seed: int,
        signals: Sequence[str],
        drop_stopwords: bool,
        budget: Mapping[str, int],
        objective: Mapping[str, Any],
    ) -> None:
        super().__init__(seed)
        self.budget, self.objective = Budget(**budget), Objective(**objective)
        self.reader = Reader(signals, drop_stopwords, self.objective.words)

    def fit(self, train: Iterable[Document], valid: Iterable[Document], **files: Path) -> None:
        from extsum.families.concepts.training import fit_models  # only training loads XGBoost

        held = _spread_sample(valid)
        if not any(document.parts for document in held):
            self.reader = self.reader.without_parts()
        self.models = fit_models(train, held, self.reader, self.budget, self.seed or 0)
        self.policy = self._best_policy(held)
        log.info("validation chose these trees, %s, and %s", self.models.sizes(), self.policy)

    def rank(self, documents: Sequence[Document], selector: Selector) -> Iterator[Ranking]:
        """A score is the sentence's worth alone. The picks also allow for each other."""
        budget = Budget(selector.words, selector.sentences)
        stops = self.objective.f1 and not budget.words
        for group in in_groups(documents):
            forecast = self.forecast(group, budget)
            bounds = forecast.batch.sentence_bounds
            chosen = self._picks(forecast, self.policy, budget)
            is_picked = np.zeros(bounds[-1], bool)
            is_picked[np.concatenate(chosen)] = True
            for document, picks, start, end in zip(group, chosen, bounds, bounds[1:], strict=False):
                own, rest = np.array(self.reader.order(document), int), forecast.order[start:end]
                scores = np.empty(len(own))
                scores[own] = forecast.worth[start:end]
                order = own[np.concatenate([picks, rest[~is_picked[rest]]]) - start]
                yield Ranking(scores, order, len(picks) * stops)

    def forecast(self, documents: Sequence[Document], budget: Budget) -> Forecast:
        reading = self.reader.read(self.reader.batch(documents), self.models.priors)
        return self.models.forecast(reading, budget)

    def _picks(self, forecast: Forecast, policy: Policy, budget: Budget) -> list[np.ndarray]:
        length = np.expm1(self.models.priors.usual_length) if self.objective.f1 else 0.0
        return choose(forecast.candidates, forecast.chances, policy, budget, length)

    def _best_policy(self, valid: Sequence[Document]) -> Policy:
        """The first stays unless another beats it by more than two standard errors."""
        policies = POLICIES[self.objective.f1 and not self.budget.words]
        objective = self.objective._replace(lowest=1) if self.objective.f1 else self.objective
        scores = []
        for group in in_groups(valid):
            forecast = self.forecast(group, self.budget)
            text = encode(
                [self.reader.reordered(document).sentences for document in group],
                [document.references for document in group],
                stem=True,
                drop_stopwords=self.reader.drop_stopwords,
                language=group[0].language,
            )
            by_policy = []
            for policy in policies:
                chosen = self._picks(forecast, policy, self.budget)
                picks, bounds = np.concatenate(chosen), offsets(list(map(len, chosen)))
                picks -= forecast.batch.sentence_bounds[forecast.batch.document[picks]]
                by_policy.append(values(text, picks, bounds, objective))
            scores.append(by_policy)
        gains = (found := np.concatenate(scores, axis=1)) - found[0]
        errors = gains.std(axis=1) / np.sqrt(len(valid))
        return policies[np.argmax(gains.mean(axis=1) - 2 * errors)]

    def save(self, folder: Path) -> None:
        self.models.save(folder)
        (folder / POLICY_FILE).write_text(json.dumps(self.policy._asdict()))

    def load(self, folder: Path) -> None:
        self.models = Models.load(folder)
        if not self.models.priors.knows_parts:
            self.reader = self.reader.without_parts()
        self.policy = Policy(**json.loads((folder / POLICY_FILE).read_text()))


def _spread_sample(documents: Iterable[Document]) -> list[Document]:
    """Take every nth, as a split may be sorted by its source."""
    groups = sum(1 for _ in in_groups(documents))
    step = -(-groups // VALIDATION_BATCHES)
    return [document for number, document in enumerate(documents) if number % step == 0]
