"""The per-document scores in a results folder, and comparing two systems by them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from extsum.analysis.documents import ScoredSplit
from extsum.analysis.lengths import Side, why_no_win
from extsum.analysis.rows import ScoreFile
from extsum.api.compare import COMPARED, tested_row
from extsum.errors import InputError
from extsum.io.checksums import sha256_of
from extsum.io.frames import read_frame
from extsum.io.storage import read_metadata
from extsum.study import artifacts
from extsum.study.comparison import HUMAN
from extsum.study.view import FOLD

ORACLE_CODE = {"extsum.families.oracles.predict:predict_oracle", "predict-oracle"}  # 0.1.0's too
NAMED = pl.Schema(dict.fromkeys(["corpus", "system", "control", "metric"], pl.String()))


@dataclass(frozen=True)
class StoredScores:
    """One system's, on one split of one corpus."""

    root: Path
    corpus: str
    system: str
    split: str
    against: str  # the oracle whose extracts replace the references, if any

    @staticmethod
    def all_in(root: Path) -> Iterator["StoredScores"]:
        for path in sorted(root.glob("scores/*/*/*.parquet")):
            split, _, against = path.stem.partition(artifacts.AGAINST)
            yield StoredScores(root, path.parts[-3], path.parts[-2], split, against)

    @property
    def path(self) -> Path:
        against = self.against and artifacts.AGAINST + self.against
        return self.root / artifacts.SCORES.at(**vars(self) | {"against": against}).path

    def frame(self) -> pl.DataFrame:
        names = {"corpus": self.corpus, "system": self.system, "split": self.split}
        names["target"] = self.against or HUMAN
        own = read_frame(self.path)
        own = own.with_columns(
            column
            for path in self._further()
            for column in read_frame(path)
            if column.name not in own
        )
        return own.select(*(pl.lit(text).alias(name) for name, text in names.items()), pl.all())

    def models(self) -> list[str]:
        """Return a checksum of each trained model behind these scores. Blocking shares them."""
        names = [_base(self), f"{_base(self)}{FOLD}*"]
        patterns = (artifacts.WEIGHTS.at(corpus=self.corpus, system=one, seed="*") for one in names)
        found = (sorted(self.root.glob(pattern.path)) for pattern in patterns)
        return list(map(sha256_of, next(filter(None, found), [])))

    def _further(self) -> list[Path]:
        """A metric that the config has dropped since may have other rows, and is left out."""
        pattern = artifacts.VALUES.at(**vars(self), metric="*").path
        rows = read_frame(self.path, ["seed", "index"])
        found = [] if self.against else sorted(self.root.glob(pattern))
        return [path for path in found if read_frame(path, ["seed", "index"]).equals(rows)]


def compare_stored(
    a: StoredScores, b: StoredScores, leading: str, level: float, margin: float
) -> pl.DataFrame:
    """Return a row for each of ROUGE's metrics and METEOR, with `leading` first."""
    ids = [read_frame(one.path, ["index", "id"]).unique() for one in (a, b)]
    shared = ids[0].join(ids[1], "index")
    if not len(shared) or (shared["id"] != shared["id_right"]).any() or _of_other_files(a, b):
        raise InputError(
            f"{a.system} and {b.system} were scored on different documents. Run the study again "
            "with both in an experiment."
        )
    indices = shared["index"].sort().to_numpy()
    files = [ScoreFile.read(one.path, indices) for one in (a, b)]
    alike = [
        name for name, one in files[0].signatures.items() if files[1].signatures.get(name) == one
    ]
    if not alike:
        raise InputError(
            f"{a.system} and {b.system} were scored in different ways: "
            + " and ".join(file.signatures["rouge2_r"] for file in files)
        )
    split, models = _split(a, indices), [a.models(), b.models()]
    is_same = models[0] == models[1] and (bool(models[0]) or _base(a) == _base(b))
    paired = is_same and files[0].scores.values.shape[0] == files[1].scores.values.shape[0] > 1
    rows = []
    for metric in sorted(alike, key=lambda name: name != leading):
        sides = files[0].on(metric), files[1].on(metric)
        row = tested_row(*sides, split.units, paired, level, margin)
        void = split.why_void(
            sides,
            level,
            margin,
            paired=paired,
            trained=any(models) or any(one.scores.random for one in files),
        )
        lengths = _side(a, files[0], metric), _side(b, files[1], metric)
        if void := void or ("" if _is_oracle(a) or _is_oracle(b) else why_no_win(metric, lengths)):
            row |= {"verdict": "void", "caveat": f"void: {void}"}
        rows.append(
            row | {"corpus": a.corpus, "system": a.system, "control": b.system, "metric": metric}
        )
    return pl.DataFrame(rows, {**NAMED, **COMPARED, "caveat": pl.String()}).fill_nan(None)


def _of_other_files(a: StoredScores, b: StoredScores) -> bool:
    """Tell it from the files' own metadata, as older results have no records of their makers."""
    ours, theirs = (read_metadata(one.path)["sources"].get("paths", {}) for one in (a, b))
    return any(ours[key]["sha256"] != theirs[key]["sha256"] for key in ours.keys() & theirs.keys())


def _base(scores: StoredScores) -> str:
    return scores.system.replace("+blocking", "")


def _split(scores: StoredScores, indices: np.ndarray) -> ScoredSplit:
    """The results of extsum 0.1.0 have no marks, so there each document is a unit."""
    marks = scores.root / artifacts.MARKS.at(corpus=scores.corpus).path
    if marks.exists():
        return ScoredSplit.read(marks, scores.split).part(indices, "")
    return ScoredSplit(indices, np.full(len(indices), None))


def _side(scores: StoredScores, file: ScoreFile, metric: str) -> Side:
    cut = read_metadata(scores.path)["key"]["settings"]["rouge"]["words"]
    words = np.minimum(file.lengths, cut or np.inf).mean()
    return Side(scores.system, float(words), float(file.on(metric).values.mean()))


def _is_oracle(scores: StoredScores) -> bool:
    """Only its predictions say what made them."""
    path = scores.root / artifacts.PREDICTIONS.at(**vars(scores)).path
    code = read_metadata(path)["key"]["code"] if path.exists() else {}
    return not ORACLE_CODE.isdisjoint(code)
