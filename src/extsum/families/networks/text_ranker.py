"""A saved network that ranks the sentences of new texts."""

from collections.abc import Iterator, Sequence
from functools import cache
from pkgutil import resolve_name

import numpy as np
import torch

from extsum.engine.devices import keep_device
from extsum.families.ranker import Opening, Ranker
from extsum.families.saved_run import SavedRun
from extsum.nn.network import Network
from extsum.nn.training.hardware import prepare_process
from extsum.nn.training.learner import Learner, ModelInput
from extsum.nn.training.runs import TrainedWeights, read_weights
from extsum.text.document import Document
from extsum.text.selection import Ranking, Selector
from extsum.text.tag import Tagger


class TextInput:
    """Reads each distinct sentence once, however many documents have it and seeds ask for it."""

    def __init__(
        self, reader: str, run: SavedRun, weights: TrainedWeights, device: torch.device
    ) -> None:
        self._run, self._reader = run, resolve_name(reader)(run, weights, device)
        self._last: tuple[list[list[str]], ModelInput] | None = None
        self._tagger = cache(Tagger)

    def read(self, documents: Sequence[Document]) -> tuple[ModelInput, list[np.ndarray]]:
        """Return the sentences as if they were one document, and each document's rows in that."""
        numbers: dict[tuple[str, ...], int] = {}
        rows = [
            np.array([numbers.setdefault(tuple(words), len(numbers)) for words in tokens or ()])
            for tokens in (document.tokens for document in documents)
        ]
        sentences = list(map(list, numbers))
        if not self._last or self._last[0] != sentences:
            self._last = sentences, self._reader(sentences, self._ablated(sentences))
        return self._last[1], rows

    def _ablated(self, sentences: list[list[str]]) -> np.ndarray:
        if tags := self._run.settings["model"]["ablated_tags"]:
            (found,) = self._tagger(self._run.splitter)([sentences])
            return np.isin(found, tags)
        return np.zeros(sum(map(len, sentences)), bool)


class TextRanker(Ranker):
    reads_tokens = True

    def __init__(self, learner: Learner, weights: TrainedWeights, text: TextInput) -> None:
        self._learner, self._weights, self._text = learner, weights, text
        self._network: Network | None = None  # building it takes the first text's vectors

    @classmethod
    def open(cls, opening: Opening) -> Sequence[Ranker]:
        if opening.jobs_per_gpu:  # outside the workflow, the process is the caller's to set up
            prepare_process(threads=1, chosen=opening.files.get("precision"))
        _, learner, reader = opening.classes
        runs = list(map(read_weights, paths := opening.weight_files))
        device = keep_device(opening.device, opening.jobs_per_gpu)
        text = TextInput(reader, SavedRun(paths[0].parent, opening.places), runs[0], device)
        built = resolve_name(learner)(opening.model, opening.plugins)
        return [cls(built, weights, text) for weights in runs]

    @torch.no_grad()
    def rank(self, documents: Sequence[Document], selector: Selector) -> Iterator[Ranking]:
        given, rows = self._text.read(documents)
        if self._network is None:
            with torch.random.fork_rng(devices=[]):  # building draws weights
                network = self._learner.restore(self._weights, given.table)
            self._network = network.to(given.documents.device)
        else:
            self._network.use_table(given.table)
        for batch in given.documents.rearranged(rows):
            yield from self._network.rank(batch)
