"""A trained run outside its study, ranking the sentences of one text at a time."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import torch

from extsum.common.errors import InputError
from extsum.common.selection import Ranking
from extsum.inference.places import Places
from extsum.models.network import Network
from extsum.study.family import TrainedFamily, families
from extsum.text.splitter import load_pipeline
from extsum.text.tag import COMPONENTS, tag_documents
from extsum.training.runs import TrainedRun


def family_of(settings: Mapping[str, Any]) -> TrainedFamily:
    """The runs of extsum 0.1.0 name no family, so each family tells its own."""
    name = settings.get("family")
    for family in families().values():
        if isinstance(family, TrainedFamily) and (
            family.name == name if name else family.made(settings["model"])
        ):
            return family
    raise InputError(f"this extsum has no family {name!r}, which trained the run. Upgrade extsum.")


class Trained:
    def __init__(self, folder: Path, given: Mapping[str, Path], code: Sequence[Path]) -> None:
        self.run = run = TrainedRun.open(folder)
        self.budget, self.text = run.settings["task"]["budget"], run.settings["text"]
        self.ablated_tags = set(run.settings["model"]["ablated_tags"])
        family, places = family_of(run.settings), Places(folder, run.settings["sources"], given)
        self.splitter = places.find("splitter")
        self._read = resolve_name(family.text_reader)(run, places)
        self._learner = resolve_name(family.learner)(run.settings["model"], places.plugins(code))
        self._network: Network | None = None

    @cached_property
    def _tagger(self) -> Any:
        return load_pipeline(self.splitter, COMPONENTS)

    @torch.no_grad()
    def rank(self, sentences: list[list[str]]) -> Ranking:
        ablated = np.zeros(sum(map(len, sentences)), bool)
        if self.ablated_tags:
            ablated = np.isin(tag_documents(self._tagger, [sentences])[0], list(self.ablated_tags))
        text = self._read(sentences, ablated)
        if self._network is None:
            with torch.random.fork_rng(devices=[]):  # building draws weights
                self._network = self._learner.restore(self.run, text.table)
        elif self.run.words is None:
            self._network.embedding.table = text.table
        return self._network.rank(text.documents.batch(np.array([0])))[0]
