"""The ways in which a study of one corpus can grow: their config, and the work that they add."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from extsum.analysis.answers import Finding
from extsum.analysis.precision import rounded_up
from extsum.analysis.remedy import Advice, Redone, Step
from extsum.analysis.significance import nadeau_bengio
from extsum.config.defaults import Layer
from extsum.config.merging import merge
from extsum.corpora.spool import NOT_SAMPLED
from extsum.io.storage import read_table
from extsum.study.evaluation import Evaluation
from extsum.study.extent import Extent

FOLDS = 5
LIMITS = ("epochs", "patience")  # on a training


class MoreDocuments(NamedTuple):
    most: float  # the largest factor by which it can multiply a finding's documents
    retrains: bool
    advice: Callable[[float], Advice]  # for such a factor. Its text is the subject of a sentence
    discount: float = 1  # so many of its documents tell as much as one does now


class Growth:
    def __init__(self, extent: Extent, facts: Path, notices: Path) -> None:
        self.extent, self._corpus = extent, extent.corpus
        self._facts, self._notices = facts, notices

    @cached_property
    def sizes(self) -> Counter[str]:
        return Counter(read_table(self._facts, ["split"])["split"].to_pylist())

    @cached_property
    def _not_sampled(self) -> Counter[str]:
        notices = read_table(self._notices, ["split", "reason"]).to_pylist()
        return Counter(row["split"] for row in notices if row["reason"] == NOT_SAMPLED)

    def probed_documents(self, experiment: str, most: int | None = None) -> int:
        """Return how many it probes, or would with a sample of `most`."""
        most = most or self.extent.probed[experiment].documents or self.sizes.total()
        return min(most, self.sizes[self.extent.splits[experiment]])

    def _of_corpus(self, settings: Layer) -> Layer:
        """Set for the corpus, they win over the top level, and leave other corpora alone."""
        return {"corpora": {self._corpus: settings}}

    def more_seeds(self, seeds: int, probing: str = "") -> Advice:
        """Keep those that are trained. An experiment that is only `probing` has its own list."""
        extent = self.extent
        sampled = [row for it in extent.probed.values() if it.documents for row in it.rows]
        usual, of_probes = (
            {seed for row in rows for seed in row.seeds} for rows in (extent.scored, sampled)
        )
        only_probes = bool(probing and extent.probed[probing].documents)
        kept = of_probes if only_probes else usual or of_probes
        added = set(islice((n for n in count(1) if n not in kept), max(seeds - len(kept), 0)))
        if only_probes:
            settings = {"probe_seeds": sorted([*(of_probes - usual), *added])}
        else:
            settings = {"seeds": sorted([*kept, *added])}
            if extent.preset and sampled and of_probes == kept:  # or the preset would add some
                settings["probe_seeds"] = []
        growing = sampled if only_probes else extent.rows
        return Advice("", self._of_corpus(settings), tuple(self._with_seeds(growing, added)))

    def _with_seeds(self, growing: Sequence[Evaluation], added: set[int]) -> Iterator[Redone]:
        """Trainings and summaries are kept for each seed, and a probe's cases are not."""
        trained = defaultdict(set)
        for fit in (fit for row in self.extent.rows for fit in row.fits):
            trained[fit.recipe.view.corpus, fit.recipe.name].add(fit.seed)
        for corpus, name in dict.fromkeys(_runs(growing)):
            seeds = trained[corpus, name]
            yield Redone(Step.TRAIN, corpus, len(added - seeds) / len(seeds), 1, name)
        for row in (row for row in self.extent.scored if row.seeds and row in growing):
            share = len(added - {*row.seeds}) / len(row.seeds)
            for part in (row, *row.folds):
                yield Redone(Step.SCORE, self._corpus, 1, share, part.name)
        probed = {
            (it.under, row.name): row for it in self.extent.probed.values() for row in it.rows
        }
        for (experiment, name), row in probed.items():
            if row.seeds and row in growing and (new := added - {*row.seeds}):
                yield Redone(
                    Step.PROBE, self._corpus, 1, 1 + len(new) / len(row.seeds), name, experiment
                )

    def more_epochs(self, names: Sequence[str]) -> Advice:
        """`names` are the systems that were still improving."""
        networks = [row for row in self.extent.rows if _limits(row)]
        config: Layer = {}
        changed = list[Evaluation]()
        for row in (row for row in networks if row.system.name in names):
            if _has_own_limits(row):
                section, name = "systems", row.system.base_name
                sharing = [other for other in networks if other.system.base_name == name]
            else:
                section, name = "corpora", row.system.arm.corpus or self._corpus
                sharing = [
                    other
                    for other in networks
                    if other.system.arm.corpus == row.system.arm.corpus
                    and not _has_own_limits(other)
                ]
            swept = {key for point in row.system.arm.grid for key in point}
            if swept & {f"training.{key}" for key in LIMITS}:
                return Advice("Add more epochs to its sweep.")
            if any(_limits(other) != _limits(row) for other in sharing):
                return Advice(
                    "The corpus's limit would change that of unlike models, so give this one a "
                    "name under `systems`, with more epochs."
                )
            doubled = {key: 2 * limit for key, limit in _limits(row).items()}
            config = merge(config, {section: {name: {"training": doubled}}})
            changed += sharing
        redone = [Redone(Step.TRAIN, corpus, 1, 2, name) for corpus, name in _runs(changed)]
        for row in changed:
            redone += [
                Redone(step, self._corpus, system=row.name) for step in (Step.SCORE, Step.PROBE)
            ]
        text = "Twice the epochs would show whether training levels off."
        return Advice(text, config, tuple(dict.fromkeys(redone)))

    def more_documents(self, finding: Finding, others: Iterable["Growth"]) -> list[MoreDocuments]:
        """`others` are the growths of all corpora, as they may share the finding's experiment."""
        extent, experiment = self.extent, finding.experiment
        if experiment not in extent.splits:
            return []
        split = extent.splits[experiment]
        is_sampled = finding.is_of_probes or not any(
            row.system.name in finding.tested for row in extent.scored
        )
        probing = experiment if is_sampled and experiment in extent.probed else ""
        now = self.probed_documents(probing) if probing else self.sizes[split]
        systems = (*finding.tested, *finding.controls)
        is_trained = any(row.recipe and row.system.name in systems for row in extent.rows)

        def with_probes(documents: int, advice: Advice) -> Advice:
            """A probed sample must grow with the split."""
            if probing and (extent.probed[probing].documents or math.inf) < documents:
                return advice.joined(_probing_more(probing, documents, self, others))
            return advice

        def probing_more(factor: float) -> Advice:
            documents = min(rounded_up(factor * now), self.sizes[split])
            return with_probes(documents, Advice(f"Probing {documents:,} documents"))

        def sampling_more(factor: float) -> Advice:
            documents = min(rounded_up(factor * now), self._most_sampled(split))
            return with_probes(documents, self._sampling(split, documents))

        ways = [
            MoreDocuments(self.sizes[split] / now, False, probing_more),
            MoreDocuments(
                self._most_sampled(split) / now, split not in extent.sample, sampling_more
            ),
        ]
        if extent.can_fold:  # the folds share training documents, so each document tells less
            total, discount = self.sizes.total(), nadeau_bengio(FOLDS) if is_trained else 1
            folded = with_probes(total, self._folding())
            ways.append(MoreDocuments(total / now / discount, True, lambda _: folded, discount))
        if extent.read_from_files:  # they have no summaries of further documents
            names = {row.system.name for row in extent.probed[probing].rows} if probing else None
            ways = ways[:1] if names and names.isdisjoint(extent.read_from_files) else []
        return [way for way in ways if way.most > 1]

    def _most_sampled(self, split: str) -> int:
        """Return the size of the split if the corpus's `sample` left nothing out, else 0."""
        if not (sample := self.extent.sample).keys() & {split, "all"}:
            return 0
        if "all" in sample:
            return int(self.sizes[split] * (1 + self._not_sampled.total() / sample["all"]))
        return self.sizes[split] + self._not_sampled[split]

    def _sampling(self, split: str, documents: int) -> Advice:
        factor, sample, total = (
            documents / self.sizes[split],
            self.extent.sample,
            self.sizes.total(),
        )
        if "all" in sample:
            size = math.ceil(factor * sample["all"])
            redone = self._everything(factor, factor, factor)
            return Advice(f"A sample of {size:,}", self._of_corpus({"sample": size}), redone)
        prepared = (total + documents - self.sizes[split]) / total
        redone = self._everything(prepared, 1, factor, trainings=int(split != "test"))
        config = self._of_corpus({"sample": {split: documents}})
        return Advice(f"Scoring {documents:,} documents", config, redone)

    def _folding(self) -> Advice:
        total = self.sizes.total()
        trained_on = (1 - 1 / FOLDS) * total * (1 - self.extent.valid_share)
        factors = trained_on / max(self.sizes["train"], 1), total / self.sizes["test"]
        # Each fold's models also get a job of their own to summarise its documents.
        models = (row.name for row in self.extent.scored if row.recipe)
        starts = [Redone(Step.SCORE, self._corpus, FOLDS / 2, 0, name) for name in models]
        return Advice(
            f"Cross-validation on all {total:,} documents",
            self._of_corpus({"split": {"folds": FOLDS}}),
            (*self._everything(1, *factors, trainings=FOLDS), *starts),
        )

    def _everything(
        self, prepared: float, trained: float, scored: float, trainings: int = 1
    ) -> tuple[Redone, ...]:
        """Return the work of running the corpus again, with these factors on its parts."""
        corpus = self._corpus
        redone = [
            Redone(Step.PREPARE, corpus, 1, prepared),
            Redone(Step.TRAIN, corpus, trainings, trained),
            Redone(Step.SCORE, corpus, 1, scored),
        ]
        for name, probed in self.extent.probed.items():
            factor = min(scored, (probed.documents or math.inf) / self.probed_documents(name))
            redone.append(Redone(Step.PROBE, corpus, 1, factor, experiment=name))
        return tuple(redone)


def _limits(row: Evaluation) -> dict[str, int]:
    """Return those that are set. A model without epochs has none."""
    training = row.recipe.training if row.recipe else {}
    return {key: training[key] for key in LIMITS if training.get(key)}


def _has_own_limits(row: Evaluation) -> bool:
    """A system's own settings win over the corpus's."""
    own = row.system.settings.get("training", {})
    return not row.system.built_in and not own.keys().isdisjoint(LIMITS)


def _runs(rows: Iterable[Evaluation]) -> Iterator[tuple[str, str]]:
    """Yield the corpus and the folder of their trained runs."""
    for recipe in (recipe for row in rows if row.recipe for recipe in row.recipe.trained):
        yield recipe.view.corpus, recipe.name


def _probing_more(experiment: str, documents: int, own: Growth, all_: Iterable[Growth]) -> Advice:
    """An experiment's sample is that of every corpus on which it runs."""
    name, redone = own.extent.probed[experiment].under, []
    for growth in (growth for growth in all_ if name in growth.extent.probed):
        after = documents if growth is own else growth.probed_documents(name, documents)
        if after > (before := growth.probed_documents(name)):
            redone.append(
                Redone(Step.PROBE, growth.extent.corpus, 1, after / before, experiment=name)
            )
    sections = {one: {"documents": documents} for one in (name, experiment)}
    return Advice("", {"experiments": sections}, tuple(redone))
