"""A trained run outside its study: finding what it was trained with, and ranking one text."""

import logging
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from extsum.common.checksums import checksum
from extsum.common.errors import InputError
from extsum.common.selection import Ranking
from extsum.downloads.cache import checksum_of, locate
from extsum.downloads.catalogue import DOWNLOADS
from extsum.text.splitter import load_pipeline
from extsum.text.tag import COMPONENTS, tag_documents
from extsum.text.vectors import look_up
from extsum.training.data import Documents
from extsum.training.runs import TrainedRun
from extsum.training.vocabulary import learned_rows

log = logging.getLogger(__name__)


def _find(role: str, source: Mapping[str, Any], given: Path | None) -> Path:
    """A file must be the one that the run was trained with, or its scores would mean nothing."""
    if "download" in source:
        if given:  # unpacked by hand, so the archive's checksum says nothing
            log.warning("cannot check that %s is %s, the run's %s", given, source["download"], role)
            return given
        if (name := source["download"]) not in DOWNLOADS:
            raise InputError(f"the run needs {name!r} as its {role}; give its path with --{role}")
        path = locate(name)
        found = checksum_of(name)
    else:
        path = given or Path(source["paths"][0]).expanduser()
        if not path.exists():
            raise InputError(f"the run needs {path} as its {role}; give its path with --{role}")
        found = checksum([path])
    if found != source["sha256"]:
        raise InputError(f"{path} differs from the {role} that the run was trained with")
    return path


class Trained:
    def __init__(self, folder: Path, places: Mapping[str, Path], code: Sequence[Path]) -> None:
        self.run = run = TrainedRun.open(folder)
        self.budget, sources = run.settings["task"]["budget"], run.settings["sources"]
        self.text: dict[str, Any] = run.settings.get("text", {})
        self.ablated = set(run.settings["model"]["ablated_tags"])
        self.splitter = _find("splitter", sources["splitter"], places.get("splitter"))
        self.vectors = self.encoder = None
        if source := sources.get("pretrained"):
            from extsum.text.pretrained import SentenceEncoder

            given = places.get("pretrained")
            self.encoder = SentenceEncoder(
                _find("pretrained", source, given) if "paths" in source else given or source
            )
        elif run.words is None:
            self.vectors = _find("vectors", sources["vectors"], places.get("vectors"))

        # A run names its code, but opening someone's run must never execute a file unasked.
        files = {path.name: path for path in code}
        self.plugins = {}
        for part, source in sources["plugins"].items():
            if not code:
                raise InputError(
                    f"the run's {part} is in {source['paths'][0]}; give it with --code"
                )
            self.plugins[part] = files.get(Path(source["paths"][0]).name, code[0])
        self.network: Any = None

    @cached_property
    def _tagger(self) -> Any:
        return load_pipeline(self.splitter, COMPONENTS)

    @torch.no_grad()
    def rank(self, sentences: list[list[str]]) -> Ranking:
        words = [token.lower() for sentence in sentences for token in sentence]
        lengths = np.array([len(sentence) for sentence in sentences])
        tags = tag_documents(self._tagger, [sentences])[0] if self.ablated else [""] * len(words)
        ablated = np.array([tag in self.ablated for tag in tags])
        table = np.empty((0, 0), np.float32)
        if self.encoder:
            table = self.encoder.encode(sentences, ablated)
            rows, lengths, ablated = (
                np.arange(len(table)),
                np.ones_like(lengths),
                np.zeros(len(table), bool),
            )
        elif self.vectors:
            rows, table = look_up(self.vectors, words)
        else:
            rows = learned_rows(self.run.words or [], words)
        arrays = {
            "tokens": np.arange(len(rows)),
            "ablated": ablated,
            "sentence_tokens": lengths,
            "sentence_words": lengths,
            "document_sentences": np.array([len(sentences)]),
        }
        return self._network(torch.from_numpy(table)).rank(
            Documents(arrays, rows).batch(np.array([0]))
        )[0]

    def _network(self, table: torch.Tensor) -> Any:
        """The frozen table holds only this text's vectors."""
        if self.network is None:
            with torch.random.fork_rng(devices=[]):  # building draws weights
                self.network = self.run.network(table, self.plugins)
        elif self.run.words is None:
            self.network.embedding.table = table
        return self.network
