"""Trained runs under the probes."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from extsum.io.progress import Progress
from extsum.nn.trained import Trained
from extsum.nn.training.hardware import keep_device, prepare_process
from extsum.nn.training.runs import TrainedRun
from extsum.probes.edits import Edit
from extsum.probes.systems import ProbedSystem, Reply, select
from extsum.text.selection import Selector
from extsum.text.spacing import is_tokenized
from extsum.text.splitter import Splitter


class ProbedRuns(ProbedSystem):
    """Runs that differ only in their seed, and so share what they read."""

    def __init__(
        self, runs: Mapping[int | None, Trained], selector: Selector, tokenized: bool | None = None
    ) -> None:
        self._runs, self.seeds = runs, list(runs)
        self._selector, self._tokenized = selector, tokenized

    def replies(self, edits: Sequence[Edit]) -> list[list[Reply]]:
        first, tokenized = self._runs[self.seeds[0]], self._tokenized
        if tokenized is None:
            text = " ".join(sentence for edit in edits[:200] for sentence in edit.story.sentences)
            tokenized = bool(first.text.get("tokenized")) and is_tokenized(text)
        tokenise = cache(Splitter(first.splitter, tokenized, first.language).tokens)
        read = first.read([edit.tokens(tokenise) for edit in edits])
        progress, found = Progress("summaries", len(edits) * len(self.seeds)), list[list[Reply]]()
        for run in self._runs.values():
            found.append([])
            for edit, ranking in zip(edits, run.rankings(read), strict=True):
                found[-1].append(select(self._selector, ranking, edit))
                progress.advance()
        return found


class ProbedFolds(ProbedSystem):
    """Each document goes to the runs of the fold that tests it, which never trained on it."""

    def __init__(self, folds: Mapping[int, ProbedRuns]) -> None:
        self._folds, self.seeds = folds, next(iter(folds.values())).seeds

    def replies(self, edits: Sequence[Edit]) -> list[list[Reply]]:
        found = [[Reply(None)] * len(edits) for _ in self.seeds]
        for fold, runs in self._folds.items():
            places = [place for place, edit in enumerate(edits) if edit.story.fold == fold]
            answers = runs.replies([edits[place] for place in places]) if places else []
            for of_seed, replies in zip(found, answers, strict=False):
                for place, reply in zip(places, replies, strict=True):
                    of_seed[place] = reply
        return found


class ProbedRun(ProbedRuns):
    """A run outside its study. Only `train_on` takes a model to another language."""

    def __init__(self, run: Trained, selector: Selector, tokenized: bool | None = None) -> None:
        super().__init__({None: run}, selector, tokenized)
        self.language = run.language


def open_fits(
    *,
    runs: Mapping[str, Mapping[str, Sequence[Path]]],
    seeds: Sequence[int],
    selector: Mapping[str, Any],
    learner: str,
    reader: str,
    plugins: Mapping[str, Path],
    device: str,
    jobs_per_gpu: int,
    **given: Path,
) -> ProbedSystem:
    """A study's fits, with what they were trained with as `given`.

    `runs` are their files by fold and seed. Without cross-validation the only fold is 0.
    """
    prepare_process(threads=1)
    where = keep_device(device, jobs_per_gpu)

    def open_run(files: Sequence[Path]) -> Trained:
        folder = files[0].parent
        return Trained(
            TrainedRun.open(folder), folder, given, [*plugins.values()], learner, reader, where
        )

    folds = {
        int(fold): ProbedRuns({n: open_run(files[str(n)]) for n in seeds}, Selector(**selector))
        for fold, files in runs.items()
    }
    return folds.get(0) or ProbedFolds(folds)
