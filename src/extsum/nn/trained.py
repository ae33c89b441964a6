"""A trained run outside its study, ranking the sentences of new texts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
import torch

from extsum.nn.network import Network
from extsum.nn.run_inputs import Places, language_in
from extsum.nn.training.learner import ModelInput
from extsum.nn.training.runs import TrainedRun
from extsum.text.languages.table import check_language
from extsum.text.selection import Ranking
from extsum.text.tag import load_tagger, tag_documents


class ReadText(NamedTuple):
    """Each distinct sentence is read once, however many documents have it."""

    sentences: ModelInput  # as if they were one document
    documents: list[np.ndarray]  # each one's sentences, by their numbers there


class Trained:
    def __init__(
        self,
        run: TrainedRun,
        folder: Path,
        given: Mapping[str, Path],
        code: Sequence[Path],
        learner: str,
        reader: str,
        device: torch.device | str = "cpu",
    ) -> None:
        """`learner` and `reader` are those of the run's family, as `module:class`."""
        self.run, self._device = run, torch.device(device)
        self.budget, self.text = run.settings["task"]["budget"], run.settings["text"]
        self.ablated_tags = set(run.settings["model"]["ablated_tags"])
        places = Places(folder, run.settings["sources"], given)
        self.language = check_language(language_in(run.settings))
        self.splitter = places.find("splitter") if "splitter" in places.sources else None
        self._read = resolve_name(reader)(run, places, self._device)
        self._learner = resolve_name(learner)(run.settings["model"], places.plugins(code))
        self._network: Network | None = None

    @cached_property
    def _tagger(self) -> Any:
        assert self.splitter
        return load_tagger(self.splitter)

    def rank(self, sentences: list[list[str]]) -> Ranking:
        return next(self.rankings(self.read([sentences])))

    def read(self, documents: Sequence[Sequence[list[str]]]) -> ReadText:
        numbers: dict[tuple[str, ...], int] = {}
        rows = [
            np.array([numbers.setdefault(tuple(words), len(numbers)) for words in one])
            for one in documents
        ]
        sentences = list(map(list, numbers))
        ablated = np.zeros(sum(map(len, sentences)), bool)
        if self.ablated_tags:
            ablated = np.isin(tag_documents(self._tagger, [sentences])[0], list(self.ablated_tags))
        return ReadText(self._read(sentences, ablated), rows)

    @torch.no_grad()
    def rankings(self, text: ReadText) -> Iterator[Ranking]:
        if self._network is None:
            with torch.random.fork_rng(devices=[]):  # building draws weights
                self._network = self._learner.restore(self.run, text.sentences).to(self._device)
        else:
            self._network.use_table(text.sentences.table)
        for batch in text.sentences.documents.rearranged(text.documents):
            yield from self._network.rank(batch)
