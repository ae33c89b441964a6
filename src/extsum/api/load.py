"""`extsum.load`."""

import json
from collections.abc import Collection, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from extsum.analysis.rows import ROWS
from extsum.api.compare import verdict_of
from extsum.api.stored_scores import StoredScores, compare_stored
from extsum.engine.outdated import outdated_files
from extsum.errors import InputError, suggest
from extsum.io.frames import read_frame
from extsum.io.storage import read_metadata
from extsum.io.upgrade.tables import OLDER_MEASURE, noting_older_measure, upgraded
from extsum.report.pages.rendering import render
from extsum.report.tables.results import metric_name
from extsum.study import artifacts
from extsum.study.comparison import HUMAN

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZES = "corpora"  # the one table that is no experiment's
FINDINGS = pl.Schema(
    {
        **dict.fromkeys(["corpus", "experiment", "question"], pl.String()),
        "systems": pl.List(pl.String()),
        "verdict": pl.String(),
        **dict.fromkeys(["estimate", "low", "high"], pl.Float64()),
        "text": pl.String(),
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
        in_tables = (name for one in self.experiments for name in self.table(one)["corpus"])
        return sorted({*in_tables, *(one.corpus for one in self._stored())})

    @property
    def systems(self) -> list[str]:
        """Those that have per-document scores."""
        return sorted({one.system for one in self._stored()})

    def findings(self, corpus: str | None = None) -> pl.DataFrame:
        """Return the report's findings. Without a report, each difference in a table is one."""
        path = self.folder / artifacts.FINDINGS.pattern
        rows = (
            json.loads(path.read_bytes())
            if self._is_current(path)
            else list(self._table_findings())
        )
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
        return pl.concat([one.frame() for one in found], how="diagonal_relaxed")

    def compare(
        self,
        a: str,
        b: str,
        corpus: str | None = None,
        metric: str | None = None,
        split: str | None = None,
    ) -> pl.DataFrame:
        """Test `a` minus `b` as the tables do, in points, but corrected for no other comparison.

        The result has a row for each metric, and first the one that findings use. `corpus` and
        `split` are needed only if there is a choice.
        """
        ours, theirs = (
            {(one.corpus, one.split): one for one in found if not one.against}
            for found in (self._matching(corpus=corpus, system=one, split=split) for one in (a, b))
        )
        if not (places := sorted(ours.keys() & theirs.keys())):
            raise InputError(f"{a} and {b} were not scored on the same split of one corpus")
        _only("corpus", {name for name, _ in places})
        _only("split", {name for _, name in places})
        tested, control = ours[places[0]], theirs[places[0]]
        leading = _usual_metric(read_metadata(tested.path)["signatures"]["rouge2_r"])
        rows = compare_stored(tested, control, leading, *self._level_and_margin())
        if metric is not None:
            _check("metric", metric, rows["metric"].to_list())
        return rows if metric is None else rows.filter(metric=metric)

    def plot(self, name: str, corpus: str | None = None, metric: str | None = None) -> "Figure":
        """Draw an experiment's scores, or what its systems follow if it has the probe `shuffle`."""
        from extsum.report.figures import from_rows as table_figures
        from extsum.report.figures import plots

        if name == SIZES:
            raise InputError(f"the table {SIZES} has no plot")
        rows = self.table(name, corpus).with_columns(system="label")
        corpus = _only("corpus", set(rows["corpus"]))
        with plots.plot_style():
            systems = table_figures.following_systems(rows)
            if systems and metric in (None, *table_figures.FOLLOWED):
                return table_figures.following_figure(rows, systems)
            rows = _as_they_are(rows)
            metric = metric or self._leading(name, corpus, rows)
            _check("metric", metric, set(rows["metric"]))
            rows = rows.filter(metric=metric)
            is_named = metric.startswith(("rouge", "meteor"))
            label = metric_name(metric, rows["signature"][0]) if is_named else metric
            return table_figures.scores_figure(rows, label, {})

    def __repr__(self) -> str:
        lines = (
            line
            for heading, claims in self._in_brief()
            for line in (heading, *(f"- {one}" for one in claims))
        )
        return "\n".join([*lines, self._hint()])

    def _repr_html_(self) -> str:
        return render("notebook.html", parts=self._in_brief(), hint=self._hint())

    def _hint(self) -> str:
        return (
            f"Experiments: {', '.join(self.experiments) or 'none'}. See .findings(), .table(NAME), "
            ".scores(), .compare(A, B) and .plot(NAME)."
        )

    def _in_brief(self) -> list[tuple[str, list[str]]]:
        if overview := self._overview():
            is_older = any(OLDER_MEASURE in self.table(name)["caveat"] for name in self.experiments)
            note = f" {OLDER_MEASURE}" * is_older
            return [
                (
                    f"{one['corpus']}: {one['sentence']}{note}",
                    one["void"] + one["decided"][:SHOWN_CLAIMS],
                )
                for one in overview
            ]
        effects = self.findings().filter(verdict="effect")
        return [
            (name, effects.filter(corpus=name)["text"].head(SHOWN_CLAIMS).to_list())
            for name in self.corpora
        ]

    def _overview(self) -> list[dict[str, Any]]:
        path = self.folder / artifacts.OVERVIEW.pattern
        return json.loads(path.read_bytes()) if self._is_current(path) else []

    def _is_current(self, path: Path) -> bool:
        return path.exists() and path not in outdated_files(self.folder)

    def _level_and_margin(self) -> tuple[float, float]:
        """Return the study's own, as its newest table has them."""
        paths = sorted(map(self._table_path, self.experiments), key=lambda one: one.stat().st_mtime)
        settings = read_metadata(paths[-1])["key"]["settings"] if paths else {}
        return settings.get("level", 0.05), settings.get("margin", 0.5)

    def _table_path(self, name: str) -> Path:
        return self.folder / artifacts.TABLE.at(experiment=name).path

    def _leading(self, experiment: str, corpus: str, rows: pl.DataFrame) -> str:
        stored = read_metadata(self._table_path(experiment)).get("leading", {})
        signatures = rows.filter(metric="rouge2_r")["signature"]
        return stored.get(corpus) or _usual_metric("".join(signatures.head(1)))

    def _table_findings(self) -> Iterator[dict[str, Any]]:
        margin = self._level_and_margin()[1]
        for experiment in self.experiments:
            for (corpus,), rows in self.table(experiment).group_by("corpus", maintain_order=True):
                metric = self._leading(experiment, str(corpus), rows)
                tested = _as_they_are(rows).filter(metric=metric).drop_nulls("control")
                yield from (
                    _finding(row, margin) | {"experiment": experiment} for row in tested.to_dicts()
                )

    def _of_corpus(self, rows: pl.DataFrame, corpus: str | None) -> pl.DataFrame:
        if corpus is None:
            return rows
        _check("corpus", corpus, set(rows["corpus"]))
        return rows.filter(corpus=corpus)

    def _stored(self) -> list[StoredScores]:
        outdated = outdated_files(self.folder)
        return [one for one in StoredScores.all_in(self.folder) if one.path not in outdated]

    def _matching(self, **wanted: str | None) -> list[StoredScores]:
        if not (found := self._stored()):
            raise InputError(f"{self.folder} has no per-document scores; probes store only cases")
        for key, value in ((key, value) for key, value in wanted.items() if value is not None):
            known = {getattr(one, key) for one in found}
            if key == "system" and str(value) not in known:
                self._explain_absence(str(value), wanted.get("corpus"))
            _check(key, value, known)
            found = [one for one in found if getattr(one, key) == value]
        return found

    def _explain_absence(self, system: str, corpus: str | None) -> None:
        stored = (one for one in StoredScores.all_in(self.folder) if corpus in (None, one.corpus))
        if any(one.system == system for one in stored):
            raise InputError(f"the score of {system} {OUTDATED}")
        if any(path.parent.name == system for path in self.folder.glob("scores/*/*/probes")):
            raise InputError(f"{system} was only probed, so its scores are in its table alone")


def _as_they_are(rows: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of the unedited text, against the human summary if there are such."""
    plain = rows.filter(pl.col("probe").is_null())
    return plain.filter(target=HUMAN if HUMAN in plain["target"] else plain["target"].first())


def _usual_metric(signature: str) -> str:
    """Summaries that are cut are compared by recall."""
    return "rouge2_f" if "|limit:none" in signature else "rouge2_r"


def _finding(row: dict[str, Any], margin: float) -> dict[str, Any]:
    low, high, names = row["difference_low"], row["difference_high"], [row["label"], row["control"]]
    verdict = "undecided" if low is None else verdict_of(low, high, row["documents"], margin)
    if row["caveat"] or (verdict == "effect" and row["differs"] is False):
        verdict = "void" if row["caveat"] else "undecided"
    interval = "no interval" if low is None else f"{low:+.2f} to {high:+.2f}"
    return {
        "corpus": row["corpus"],
        "question": f"whether {names[0]} differs from {names[1]}",
        "systems": names,
        "verdict": verdict,
        "estimate": row["difference"],
        "low": low,
        "high": high,
        "text": f"Using {names[0]} in place of {names[1]} changes {row['metric']} by "
        f"{row['difference']:+.2f} points ({interval}).",
    }


def _check(what: str, name: str, known: Collection[str]) -> None:
    if str(name) not in known:
        raise InputError(f"there is no {what} {name!r} here; {suggest(str(name), known)}")


def _only(what: str, names: Collection[str]) -> str:
    if len(names) > 1:
        raise InputError(f"give {what}= one of {', '.join(map(repr, sorted(names)))}")
    return next(iter(names))
