"""A baseline under the probes."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import Any

from extsum.families.baselines import BASELINES
from extsum.io.progress import Progress
from extsum.probes.edits import UNEDITED, Edit
from extsum.probes.systems import ProbedSystem, Reply, select
from extsum.text.selection import Selector, by_score


class ProbedBaseline(ProbedSystem):
    def __init__(self, method: str, selector: Mapping[str, Any], seeds: Sequence[int] = ()) -> None:
        self._baseline, self._selector = resolve_name(BASELINES[method]), Selector(**selector)
        self.seeds = seeds or self.seeds

    def replies(self, edits: Sequence[Edit]) -> list[list[Reply]]:
        progress = Progress("summaries", len(edits) * len(self.seeds))

        def reply(edit: Edit, seed: int | None) -> Reply:
            progress.advance()
            # A random system draws afresh for each edit, or it would seem to follow slots.
            name = edit.story.id + ("" if edit.probe == UNEDITED else f"#{edit.probe}#{edit.draw}")
            scores = self._baseline(edit.sentences, name, seed, edit.story.language)
            return select(self._selector, by_score(scores), edit)

        return [[reply(edit, seed) for edit in edits] for seed in self.seeds]
