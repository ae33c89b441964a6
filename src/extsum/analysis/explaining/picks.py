"""Which sentences systems pick (Kedzie et al., Sections 5.3 and 6)."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.compute as pc

from extsum.io.arrays import offsets, ragged
from extsum.io.frames import save_frame
from extsum.io.storage import Output, read_blocks, read_table

QUOTATION_MARK = "[\"“”„«»]|``|''"


class Sentences:
    """One split's sentences, end to end."""

    def __init__(self, path: Path) -> None:
        indices, lengths, quoted = [], [], []
        for block in read_blocks([path], ["index", "sentences"]):
            texts, counts = ragged(block["sentences"])
            indices.append(block["index"].to_numpy())
            lengths.append(counts)
            quoted.append(pc.match_substring_regex(texts, QUOTATION_MARK).to_numpy(False))
        self.indices, self.lengths, self.quoted = map(np.concatenate, (indices, lengths, quoted))
        self.bounds = offsets(self.lengths)
        self.owners = np.arange(len(self.lengths)).repeat(self.lengths)
        self.positions = np.arange(self.bounds[-1]) - self.bounds[self.owners]
        self.second_half = 2 * self.positions >= self.lengths[self.owners]

    def picked(self, predictions: Path) -> tuple[np.ndarray, np.ndarray]:
        """Return each sentence's chance of being picked, and its mean share of its summary."""
        table = read_table(predictions, ["index", "picks"])
        picks, counts = ragged(table["picks"])
        documents = np.searchsorted(self.indices, table["index"].to_numpy())
        rows = self.bounds[documents].repeat(counts) + picks.to_numpy()
        seeds, size = len(table) // len(self.indices), len(self.owners)
        chance = np.bincount(rows, minlength=size) / seeds
        return chance, np.bincount(rows, 1 / counts.repeat(counts), size) / seeds


def analyse(
    *,
    sentences: Mapping[str, Mapping[str, Path]],
    predictions: Mapping[str, Mapping[str, Mapping[str, Path]]],
    overlap: list[Output],
    positions: list[Output],
    picks: list[Output],
) -> None:
    """The inputs are by corpus and split, and the predictions then by system."""
    shared, places, kinds = [], [], []
    for corpus, split in ((name, split) for name in sentences for split in sentences[name]):
        text, systems = Sentences(sentences[corpus][split]), predictions[corpus][split]
        picked = {name: text.picked(path) for name, path in systems.items()}
        for name, (chance, weight) in picked.items():
            if not (total := chance.sum()):
                continue
            where = {"corpus": corpus, "split": split, "system": name}
            shared += [
                where | {"other": other, "share": weight @ theirs / weight.sum()}
                for other, (theirs, _) in picked.items()
                if other != name
            ]
            places += [
                where | {"position": position, "share": count / total}
                for position, count in enumerate(np.bincount(text.positions, chance), 1)
                if count
            ]
            means = {
                "mean_position": 1 + chance @ text.positions / total,
                "second_half": chance @ text.second_half / total,
                "quotations": chance @ text.quoted / total,
                "quotations_in_text": text.quoted.mean(),
            }
            kinds.append(where | means)
    names = dict.fromkeys(["corpus", "split", "system", "other"], pl.String)
    save_frame(overlap, pl.DataFrame(shared, names | {"share": pl.Float64}))
    save_frame(positions, pl.DataFrame(places))
    save_frame(picks, pl.DataFrame(kinds))
