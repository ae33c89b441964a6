"""Trained runs under the probes."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from extsum.common.progress import Progress
from extsum.common.selection import Selector
from extsum.inference.trained import Trained
from extsum.probes.edits import Edit
from extsum.probes.systems import ProbedSystem, Reply, select
from extsum.text.spacing import is_tokenized
from extsum.text.splitter import Splitter
from extsum.training.hardware import prepare_process
from extsum.training.runs import TrainedRun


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
        tokenise = cache(Splitter(first.splitter, tokenized).tokens)
        read = first.read([edit.tokens(tokenise) for edit in edits])
        progress, found = Progress("summaries", len(edits) * len(self.seeds)), list[list[Reply]]()
        for run in self._runs.values():
            found.append([])
            for edit, ranking in zip(edits, run.rankings(read), strict=True):
                found[-1].append(select(self._selector, ranking, edit))
                progress.advance()
        return found


def open_fits(
    *,
    runs: Mapping[str, Sequence[Path]],
    seeds: Sequence[int],
    selector: Mapping[str, Any],
    learner: str,
    reader: str,
    plugins: Mapping[str, Path],
    **given: Path,
) -> ProbedRuns:
    """A study's fits. `runs` are their files by seed, and `given` what they were trained with."""
    prepare_process(threads=1)
    code = list(plugins.values())
    folders = {seed: runs[str(seed)][0].parent for seed in seeds}
    opened = {
        seed: Trained(TrainedRun.open(folder), folder, given, code, learner, reader)
        for seed, folder in folders.items()
    }
    return ProbedRuns(dict(opened.items()), Selector(**selector))
