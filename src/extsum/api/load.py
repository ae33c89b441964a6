"""`extsum.load`."""

import json
from collections.abc import Collection, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from extsum.analysis.answers import Finding
from extsum.analysis.difference import VERDICTS, Interval, Row
from extsum.analysis.explaining.stored import Analyses
from extsum.analysis.metric_names import metric_name
from extsum.analysis.rows import ROWS
from extsum.analysis.settings import Criteria, ProbePlan
from extsum.api.stored_scores import StoredScores, compare_stored
from extsum.engine.artifact import Artifact
from extsum.engine.outdated import outdated_files
from extsum.engine.typed import as_type
from extsum.errors import InputError, suggest
from extsum.io.frames import read_frame
from extsum.io.storage import read_metadata
from extsum.io.upgrade.tables import OLDER_MEASURE, noting_older_measure, stored_criteria, upgraded
from extsum.metrics.protocols import ROUGE_METRICS
from extsum.report.pages.rendering import render
from extsum.study import artifacts
from extsum.study.comparison import HUMAN
from extsum.study.contrast import Topic

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZES = "corpora"  # the one table that is no experiment's
FINDINGS = pl.Schema(
    {
        **dict.fromkeys(["corpus", "experiment", "question"], pl.String()),
        "systems": pl.List(pl.String()),
        "verdict": pl.String(),
        **dict.fromkeys(["estimate", "low", "high"], pl.Float64()),
        **dict.fromkeys(["text", "kind"], pl.String()),
        "comparisons": pl.Int64(),
        "config": pl.String(),
    }
)
OUTDATED = "is from an earlier run, and its inputs have changed. Run its experiment again."
SHOWN_CLAIMS = 6  # for each corpus, in a notebook


def load(results: str | PathLike[str] = "results") -> "StudyResults":
    """Open the folder that a study wrote. Nothing is run, and no config is needed."""
    return StudyResults(Path(results).expanduser().resolve())


class StudyResults:
    """A study's findings, tables, per-document scores and plots. Each call reads the files anew.

    What an earlier config left behind is left out, once its inputs have changed.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not folder.is_dir():
            raise InputError(f"there is no folder {folder}")
        if not self.experiments and not self._stored():
            below = sorted(path.parent for path in folder.glob("*/tables"))
            hint = f" Did you mean {below[0]}?" if below else " Has the study been run?"
            raise InputError(f"{folder} holds no tables and no scores.{hint}")

    @property
    def experiments(self) -> list[str]:
        """Those that have a table."""
        tables = filter(self._is_current, self.folder.glob("tables/*.parquet"))
        return sorted({path.stem for path in tables} - {SIZES})

    @property
    def corpora(self) -> list[str]:
        in_tables = (name for table in self.experiments for name in self.table(table)["corpus"])
        return sorted({*in_tables, *(stored.corpus for stored in self._stored())})

    @property
    def systems(self) -> list[str]:
        """Those that have per-document scores."""
        return sorted({stored.system for stored in self._stored()})

    def findings(self, corpus: str | None = None) -> pl.DataFrame:
        """Return the report's findings. Without a report, each difference in a table is one."""
        rows = self._read_json(artifacts.FINDINGS)
        rows = list(self._table_findings()) if rows is None else rows
        return self._of_corpus(noting_older_measure(pl.DataFrame(rows, FINDINGS)), corpus)

    def table(self, name: str, corpus: str | None = None) -> pl.DataFrame:
        """Return an experiment's rows, with scores from 0 to 100. `corpora` has the sizes."""
        if self._table_path(str(name)) in outdated_files(self.folder):
            raise InputError(f"the table {name} {OUTDATED}")
        _check("table", name, [*self.experiments, SIZES])
        rows = read_frame(self._table_path(name))
        return self._of_corpus(rows if name == SIZES else upgraded(rows, ROWS), corpus)

    def scores(
        self, corpus: str | None = None, system: str | None = None, split: str | None = None
    ) -> pl.DataFrame:
        """Return each document's summary and its scores from 0 to 1, for each system and seed."""
        found = self._matching(corpus=corpus, system=system, split=split)
        return pl.concat([stored.frame() for stored in found], how="diagonal_relaxed")

    def compare(
        self,
        a: str,
        b: str,
        corpus: str | None = None,
        metric: str | None = None,
        split: str | None = None,
        probe: str | None = None,
        experiment: str | None = None,
    ) -> pl.DataFrame:
        """Test `a` minus `b` as the tables do, in points, but corrected for no other comparison.

        The result has a row for each metric, and first the one that findings use. `corpus` and
        `split` are needed only if there is a choice. If `metric` is a probe's measure, such as
        `follows_slot`, or a `probe` is given, the two are paired by document and edit, and
        `experiment` may say whose cases count.
        """
        if probe or experiment or self._is_of_probes(metric):
            from extsum.api.stored_cases import compare_cases  # the probes are slow to load

            plans = self._plans((a, b), corpus, split, experiment, metric, probe)
            criteria = self._criteria()
            return compare_cases(
                self.folder, plans, (a, b), metric, probe, criteria, self._is_current
            )
        found = (self._matching(corpus=corpus, system=name, split=split) for name in (a, b))
        ours, theirs = map(_by_place, found)
        if not (places := sorted(ours.keys() & theirs.keys())):
            raise InputError(f"{a} and {b} were not scored on the same split of one corpus")
        _only("corpus", {name for name, _ in places})
        _only("split", {name for _, name in places})
        tested, control = ours[places[0]], theirs[places[0]]
        leading = _usual_metric(read_metadata(tested.path)["signatures"]["rouge2_r"])
        curves = self.folder / artifacts.analysis("curves").at().path
        analyses = Analyses({"curves": curves} if self._is_current(curves) else {})
        rows = compare_stored(tested, control, leading, self._criteria(), analyses, self._stored())
        if metric is not None:
            _check("metric", metric, rows["metric"].to_list())
        return rows if metric is None else rows.filter(metric=metric)

    def plot(self, name: str, corpus: str | None = None, metric: str | None = None) -> "Figure":
        """Draw an experiment's scores, or what shuffles show its systems to follow or favour."""
        from extsum.report.figures import from_rows, plots

        if name == SIZES:
            raise InputError(f"the table {SIZES} has no plot")
        rows = self.table(name, corpus).with_columns(system="label")
        corpus = _only("corpus", set(rows["corpus"]))
        with plots.plot_style():
            systems = from_rows.following_systems(rows)
            if systems and metric in (None, *from_rows.FOLLOWED):
                return from_rows.following_figure(rows, systems)
            if not metric and (traits := next(from_rows.trait_plots(rows), None)):
                return traits.figure
            rows = _as_they_are(rows)
            metric = metric or self._leading(name, corpus, rows)
            _check("metric", metric, set(rows["metric"]))
            rows = rows.filter(metric=metric)
            is_named = metric in (*ROUGE_METRICS, "meteor")
            label = metric_name(metric, rows["signature"][0]) if is_named else metric
            return from_rows.scores_figure(rows, label, {})

    def __repr__(self) -> str:
        lines = []
        for heading, claims in self._in_brief():
            lines += [heading, *(f"- {claim}" for claim in claims)]
        return "\n".join([*lines, self._hint()])

    def _repr_html_(self) -> str:
        return render("notebook.html", parts=self._in_brief(), hint=self._hint())

    def _hint(self) -> str:
        return (
            f"Experiments: {', '.join(self.experiments) or 'none'}. See .findings(), .table(NAME), "
            ".scores(), .compare(A, B) and .plot(NAME)."
        )

    def _in_brief(self) -> list[tuple[str, list[str]]]:
        if overview := self._read_json(artifacts.OVERVIEW):
            is_older = any(OLDER_MEASURE in self.table(name)["caveat"] for name in self.experiments)
            note = f" {OLDER_MEASURE}" * is_older
            return [
                (
                    f"{brief['corpus']}: {brief['sentence']}{note}",
                    brief["void"] + brief["decided"][:SHOWN_CLAIMS],
                )
                for brief in overview
            ]
        effects = self.findings().filter(verdict="effect")
        return [
            (name, effects.filter(corpus=name)["text"].head(SHOWN_CLAIMS).to_list())
            for name in self.corpora
        ]

    def _is_of_probes(self, metric: str | None) -> bool:
        """A score is the one kind of row that says which way is better."""
        if metric is None or metric in (*ROUGE_METRICS, "meteor"):
            return False
        rows = (self.table(name).filter(metric=metric) for name in self.experiments)
        return any(found["better"].is_null().any() for found in rows)

    def _plans(
        self,
        names: tuple[str, str],
        corpus: str | None,
        split: str | None,
        experiment: str | None,
        metric: str | None,
        probe: str | None,
    ) -> dict[str, ProbePlan]:
        """Return for each system the plan that probed it: one that has both, if there is such."""
        experiments = self.experiments if experiment is None else [experiment]
        tables = {name: self.table(name) for name in experiments}
        for what, wanted in {"corpus": corpus, "split": split, "probe": probe}.items():
            if wanted is not None:
                _check(what, wanted, {it for rows in tables.values() for it in rows[what] if it})
        plans = []
        for name, rows in tables.items():
            if (metric and metric not in rows["metric"]) or (probe and probe not in rows["probe"]):
                continue
            stored = read_metadata(self._table_path(name))["key"]["settings"].get("plans", {})
            found = as_type(dict[str, ProbePlan], stored).values()
            plans += [p for p in found if corpus in (None, p.corpus) and split in (None, p.split)]
        both = [plan for plan in plans if set(names) <= set(plan.systems)]
        chosen = {name: both or [p for p in plans if name in p.systems] for name in names}
        for name, own in chosen.items():
            if not own:
                known = {system for plan in plans for system in plan.systems}
                hint = suggest(name, known) if known else "run its probes with this release"
                raise InputError(f"{name} has no cases for {metric or probe or experiment}; {hint}")
        for what in ("corpus", "split"):
            _only(what, {getattr(plan, what) for own in chosen.values() for plan in own})
        for own in chosen.values():
            _only("experiment", {plan.experiment for plan in own})
        return {name: own[0] for name, own in chosen.items()}

    def _read_json(self, artifact: Artifact) -> list[Row] | None:
        path = self.folder / artifact.pattern
        return json.loads(path.read_bytes()) if self._is_current(path) else None

    def _is_current(self, path: Path) -> bool:
        return path.exists() and path not in outdated_files(self.folder)

    def _criteria(self) -> Criteria:
        """Return the study's own, as its newest table has them."""
        paths = map(self._table_path, self.experiments)
        newest = max(paths, key=lambda path: path.stat().st_mtime, default=None)
        settings = read_metadata(newest)["key"]["settings"] if newest else {}
        stored = stored_criteria(settings)
        return Criteria(**{name: stored[name] for name in vars(Criteria()) if name in stored})

    def _table_path(self, name: str) -> Path:
        return self.folder / artifacts.TABLE.at(experiment=name).path

    def _leading(self, experiment: str, corpus: str, rows: pl.DataFrame) -> str:
        stored = read_metadata(self._table_path(experiment)).get("leading", {})
        signatures = rows.filter(metric="rouge2_r")["signature"]
        return stored.get(corpus) or _usual_metric("".join(signatures.head(1)))

    def _table_findings(self) -> Iterator[Row]:
        margin = self._criteria().margin
        for experiment in self.experiments:
            for (corpus,), rows in self.table(experiment).group_by("corpus", maintain_order=True):
                metric = self._leading(experiment, str(corpus), rows)
                tested = _as_they_are(rows).filter(metric=metric).drop_nulls("control")
                yield from (_finding(row, experiment, margin) for row in tested.to_dicts())

    def _of_corpus(self, rows: pl.DataFrame, corpus: str | None) -> pl.DataFrame:
        if corpus is None:
            return rows
        _check("corpus", corpus, set(rows["corpus"]))
        return rows.filter(corpus=corpus)

    def _stored(self) -> list[StoredScores]:
        outdated, found = outdated_files(self.folder), StoredScores.all_in(self.folder)
        return [stored for stored in found if stored.path not in outdated]

    def _matching(self, **wanted: str | None) -> list[StoredScores]:
        if not (found := self._stored()):
            raise InputError(f"{self.folder} has no per-document scores; probes store only cases")
        for key, value in ((key, value) for key, value in wanted.items() if value is not None):
            known = {getattr(stored, key) for stored in found}
            if key == "system" and str(value) not in known:
                self._explain_absence(str(value), wanted.get("corpus"))
            _check(key, value, known)
            found = [stored for stored in found if getattr(stored, key) == value]
        return found

    def _explain_absence(self, system: str, corpus: str | None) -> None:
        its_own = (stored for stored in StoredScores.all_in(self.folder) if stored.system == system)
        if any(corpus in (None, stored.corpus) for stored in its_own):
            raise InputError(f"the score of {system} {OUTDATED}")
        if any(path.parent.name == system for path in self.folder.glob("scores/*/*/probes")):
            raise InputError(
                f"{system} was only probed, so its scores are in its table alone. `compare` takes "
                'its measures, as with metric="follows_slot".'
            )


def _by_place(found: list[StoredScores]) -> dict[tuple[str, str], StoredScores]:
    """Return those against the human summary, by corpus and split."""
    return {(stored.corpus, stored.split): stored for stored in found if not stored.against}


def _as_they_are(rows: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of the unedited text, against the human summary if there are such."""
    plain = rows.filter(pl.col("probe").is_null())
    return plain.filter(target=HUMAN if HUMAN in plain["target"] else plain["target"].first())


def _usual_metric(signature: str) -> str:
    """Summaries that are cut are compared by recall."""
    return "rouge2_f" if "|limit:none" in signature else "rouge2_r"


def _finding(row: Row, experiment: str, margin: float) -> Row:
    """A table has the judge's effects and voids. Its interval tells the other verdicts apart."""
    interval, names = Interval.of(row, "difference"), (row["label"], row["control"])
    verdict = VERDICTS[interval.allows(row["documents"], margin)]
    if row["caveat"] or (verdict == "effect" and row["differs"] is False):
        verdict = "void" if row["caveat"] else "undecided"
    question = f"{names[0]} differs from {names[1]}"
    claim = (
        f"Using {names[0]} in place of {names[1]} changes {row['metric']} by "
        f"{interval.estimate:+.2f} points ({interval.bounds()})."
    )
    found = Finding(Topic.SYSTEM, experiment, question, verdict, interval, claim, "", names)
    return found.as_row(row["corpus"]) | {"comparisons": row["comparisons"]}


def _check(what: str, name: str, known: Collection[str]) -> None:
    if str(name) not in known:
        raise InputError(f"there is no {what} {name!r} here; {suggest(str(name), known)}")


def _only(what: str, names: Collection[str]) -> str:
    if len(names) > 1:
        raise InputError(f"give {what}= one of {', '.join(map(repr, sorted(names)))}")
    return next(iter(names))
