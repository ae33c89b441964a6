"""Probing systems without the workflow, for `extsum.probe` and `extsum probe`."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import polars as pl
import pyarrow as pa

from extsum.analysis.answers import ProbeSummary, Trait
from extsum.analysis.rows import ROWS
from extsum.analysis.selection import of_probes
from extsum.analysis.settings import Criteria, ProbePlan
from extsum.api.probe_documents import check_references, edits_for, make_documents
from extsum.api.probe_systems import named_systems, open_systems, reader_and_language
from extsum.api.summarizer import Summarizer
from extsum.errors import InputError, naming, visible
from extsum.families.systems import Picker, Writer
from extsum.io.files import write_text
from extsum.io.frames import save_frame
from extsum.io.storage import Output, write_table
from extsum.metrics.columns import ready_for_findings
from extsum.metrics.interface import Better, MetricColumn
from extsum.metrics.optional import AppliedMetric, MetricChoice, open_metrics
from extsum.metrics.protocols import (
    DEFAULT_WORDS,
    ROUGE_METRICS,
    Budget,
    Rouge,
    find_protocol,
)
from extsum.probes import DRAWS, SHUFFLES
from extsum.probes.analysing.job import measure_systems
from extsum.probes.cases import CASES, Case, run_cases
from extsum.probes.edits import UNEDITED, Edit
from extsum.probes.optional_metrics import add_values, values_of
from extsum.report.pages.probe_cases import shown_cases
from extsum.report.pages.rendering import render, write_page
from extsum.report.pages.saving import Attachment, attached
from extsum.report.tables.grid import Grid
from extsum.report.tables.latex import latex
from extsum.report.tables.markdown import markdown
from extsum.report.tables.probes import probe_grids
from extsum.study.lengths import budget_in_words
from extsum.text.columns import as_documents, as_list
from extsum.text.languages.detection import IN_PYTHON
from extsum.text.languages.table import ENGLISH
from extsum.text.prepare import Text

CRITERIA = Criteria()


@dataclass(frozen=True)
class ProbeResult:
    """`table` has the columns of a study's tables, and `findings` the form of its findings.json."""

    headline: str
    table: pl.DataFrame = field(repr=False)
    findings: list[dict[str, Any]] = field(repr=False)
    _summaries: list[ProbeSummary] = field(repr=False)
    _grids: list[Grid] = field(repr=False)
    _answers: list[str] = field(repr=False)  # the headline's parts
    _cases: dict[str, list[Case]] = field(repr=False)  # by system
    _setup: dict[str, str] = field(repr=False)  # what was asked, for the page

    @property
    def cases(self) -> pl.DataFrame:
        """Each document as it is and in each edit, with the system's answer and its scores."""
        return pl.DataFrame(self._table_of_cases())

    def _table_of_cases(self) -> pa.Table:
        cases = [case | {"system": name} for name, own in self._cases.items() for case in own]
        optional = (name for name in cases[0] if name not in (*CASES.names, "system"))
        fields = [*CASES, *(pa.field(name, pa.float64()) for name in optional)]
        return pa.Table.from_pylist(cases, pa.schema([*fields, pa.field("system", pa.string())]))

    def _remarks(self) -> list[str]:
        is_alone = len(self._summaries) == 1
        notes = (
            note if is_alone else f"{summary.system}: {note}"
            for summary in self._summaries
            for note in summary.notes
        )
        chief = (found for summary in self._summaries for found in of_probes(summary, False))
        ordered = sorted(chief, key=lambda found: found.kind != Trait.COMPARED)
        return [*(found.text for found in ordered), *notes]

    def __str__(self) -> str:
        main, *curves = self._grids
        tables = markdown([replace(main, remarks=[]), *curves])  # the headline comes last
        remarks = (f"- {text}" for text in self._remarks())
        return visible(
            "\n".join([tables, "# Findings\n", *remarks, "", "\n\n".join(self._answers)])
        )

    def _repr_html_(self) -> str:
        parts = [(self.headline, self._remarks())]
        return render("notebook.html", parts=parts, hint="See .table, .findings and .cases.")

    def save(self, folder: str | Path) -> None:
        """Write the table, the findings, the cases, a page without their text, and a viewer."""
        folder, all_cases = Path(folder), self._table_of_cases()
        save_frame(
            [Output(folder / f"table.{ending}") for ending in ("parquet", "csv")], self.table
        )
        write_text(folder / "table.md", markdown(self._grids))
        write_text(folder / "table.tex", latex(self._grids, "probe"))
        write_text(
            folder / "findings.json", json.dumps(self.findings, indent=2, ensure_ascii=False) + "\n"
        )
        write_table(Output(folder / "cases.parquet"), all_cases.schema, all_cases)
        write_page(
            folder / "report.html",
            "probe.html",
            systems=self._summaries,
            chief={it.system: of_probes(it, False) for it in self._summaries},
            grids=self._grids,
            picture=self._picture(),
            plots=self._plots(),
            setup=self._setup,
            rows=attached("table.csv", (folder / "table.csv").read_bytes()),
            coverage=CRITERIA.coverage,
            margin=CRITERIA.margin,
            glossary={},
        )
        cases = [{"name": name, "probes": shown_cases(own)} for name, own in self._cases.items()]
        write_page(
            folder / "viewer.html",
            "viewer.html",
            viewer=[],
            cases=cases,
            report="report.html",
            documents=0,
        )

    def _picture(self) -> tuple[list[Attachment], str] | None:
        from extsum.report.figures import from_rows, plots  # matplotlib is slow to load

        if not (names := from_rows.following_systems(self.table)):
            return None
        with plots.plot_style():
            drawn = plots.files_of(from_rows.following_figure(self.table, names), "following")
        return [attached(*file) for file in drawn.items()], from_rows.FOLLOWING_CAPTION

    def _plots(self) -> list[tuple[list[Attachment], str]]:
        from extsum.report.figures import from_rows, plots

        with plots.plot_style():
            return [
                ([attached(*file) for file in plots.files_of(figure, name).items()], caption)
                for _, name, caption, figure in (
                    *from_rows.place_plots(self.table),
                    *from_rows.trait_plots(self.table),
                )
            ]


def probe(
    system: Any,
    documents: Iterable[Text],
    references: Iterable[Any] | None = None,
    probes: Sequence[str | Callable[..., Any]] = SHUFFLES,
    seed: int = 0,
    *,
    draws: int = DRAWS,
    words: int | None = None,
    sentences: int | None = None,
    protocol: str = "full",
    language: str | None = None,
    metrics: Sequence[MetricChoice] = (),
    findings_use: str | None = None,
    better: Better | None = None,
    accept: Collection[str] = (),
    traits: bool = True,
    **options: Any,
) -> ProbeResult:
    """Find out whether a summariser follows position or content, by editing its documents.

    `system` is a function of a list of sentences, a `Summarizer`, or a name as `extsum probe
    --system` takes it. A document is a string or a list of sentences. `references` are as for
    `score`; without them no loss is measured. A probe is a name or a function of your own. `words`
    or `sentences` is the budget of a baseline, a run or a ranking. `language`, `metrics` and
    `accept` are as for `score`, and a trained run knows its language. `findings_use` names a
    metric's column in place of ROUGE-2, and `better` sets that column's direction. `options` are
    those that the command has for a system, such as `prompt`. The shuffles also show which
    kinds of sentence it favours, unless `traits` is off.

    A mapping of names to systems compares each with the first. A system with options of its own is
    a mapping too, such as `{"system": "hf:MODEL", "prompt": …}`.
    """
    if callable(documents) or isinstance(documents, Summarizer):
        raise InputError("give the system first, and then the documents")
    texts = as_documents(documents)
    targets = None if references is None else as_list(references, "references", texts)
    systems = named_systems(system)
    reader, language = reader_and_language(systems, language)
    scoring = choose_scoring(protocol, words, language, metrics, findings_use, better)
    originals = make_documents(range(len(texts)), texts, targets, language, IN_PYTHON, reader)
    check_references(originals, accept, 'give accept=["{}"]')
    edits, names = edits_for(originals, probes, draws, seed)
    opened = open_systems(systems, words, sentences, seed, options)
    return measure(
        opened, edits, names, scoring, Asked("Documents given in Python", seed, draws), traits
    )


class Asked(NamedTuple):
    source: str  # of the documents
    seed: int
    draws: int


class Scoring(NamedTuple):
    rouge: Rouge
    leading: str
    metrics: list[AppliedMetric]
    signatures: dict[MetricColumn, str]  # of those metrics' columns


def choose_scoring(
    protocol: str,
    words: int | None,
    language: str | None,
    metrics: Sequence[MetricChoice],
    findings_use: str | None,
    better: Better | None,
) -> Scoring:
    chosen = find_protocol(protocol)
    rouge = chosen.rouge(Budget(words or DEFAULT_WORDS), language or ENGLISH)
    opened, leading = open_metrics(metrics, rouge), findings_use or chosen.leading_metric
    columns = [column for metric in opened for column in metric.columns]
    signatures = [metric.signature for metric in opened for _ in metric.columns]
    ready = ready_for_findings(leading, columns, better, ROUGE_METRICS)
    return Scoring(rouge, leading, opened, dict(zip(ready, signatures, strict=True)))


def measure(
    systems: Mapping[str, Picker | Writer],
    edits: Sequence[Edit],
    probes: Sequence[str],
    scoring: Scoring,
    asked: Asked,
    traits: bool = True,
) -> ProbeResult:
    """The first system is the control of the others."""
    for metric in scoring.metrics:  # before any call is paid for
        metric.load()
    cases = {}
    for name, system in systems.items():
        with naming(name) if len(systems) > 1 else nullcontext():
            cases[name] = run_cases(system, edits, scoring.rouge)
    originals = {edit.original.id: edit.original for edit in edits}
    for metric, own in product(scoring.metrics, cases.values()):
        by_column = values_of(metric, own, originals).T
        for column, values in zip(metric.columns, by_column, strict=True):
            add_values(own, column.name, values)
    columns, names = tuple(scoring.signatures), tuple(systems)
    plan = ProbePlan(names, tuple(probes), scoring.leading, scoring.rouge, columns)
    plan = replace(plan, controls=dict.fromkeys(names[1:], names[0]), measures_traits=traits)
    signatures = {column.name: signature for column, signature in scoring.signatures.items()}
    rows, summaries = measure_systems(cases.values(), plan, signatures, CRITERIA)
    table = pl.DataFrame(rows, ROWS)
    grids = probe_grids(table.to_dicts(), summaries, plan, CRITERIA.level)
    found = [finding for summary in summaries for finding in summary.findings]
    found.sort(key=lambda finding: finding.kind != Trait.COMPARED)
    compared = (finding.claim for finding in found if finding.kind == Trait.COMPARED)
    answers = [*compared, *(summary.headline for summary in summaries)]
    findings = [finding.as_row(None) for finding in found]
    setup = {
        "Input": f"{asked.source}: {len(originals):,} probed",
        "Seed": f"{asked.seed}, with {asked.draws} draws of each random edit",
        **{name: _about(system, cases[name]) for name, system in systems.items()},
    }
    return ProbeResult(
        " ".join(answers), table.fill_nan(None), findings, summaries, grids, answers, cases, setup
    )


def _about(system: Picker | Writer, cases: Sequence[Case]) -> str:
    """Say what it is, and how long its summaries are."""
    words = [case["words"] for case in cases if case["probe"] == UNEDITED and case.get("words")]
    length = f"Its summaries have {fmean(words or [0]):.0f} words on average"
    if isinstance(system, Picker):
        selector = system.selector
        budget = budget_in_words(Budget(selector.words, selector.sentences))
        length += f", under a budget of {budget}" * bool(selector.words or selector.sentences)
    return f"It {system.particulars}. {length}." if system.particulars else f"{length}."
