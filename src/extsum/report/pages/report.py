"""The `report` stage: a page without the corpus's text, a viewer with some, and files for both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from extsum.analysis.evidence import Evidence, stored_grids
from extsum.analysis.findings import Answer, answer
from extsum.analysis.findings_file import write_findings
from extsum.analysis.overview import write_overview
from extsum.io.csv_files import csv_bytes
from extsum.io.frames import read_frame
from extsum.io.storage import Output, read_metadata, read_table
from extsum.report.figures.plots import files_of, plot_style
from extsum.report.figures.study import ANSWER, SECTIONS, figures
from extsum.report.pages.methods import Tests, glossary, paragraphs, write_methods
from extsum.report.pages.probe_cases import first_cases, shown_cases
from extsum.report.pages.rendering import write_page
from extsum.report.pages.saving import Attachment, attached
from extsum.report.pages.viewer import DOCUMENTS, collections
from extsum.report.tables import published
from extsum.report.tables.grid import Cell, Grid
from extsum.study.comparison import read_comparisons

MOST_SKIPPED = 20  # records that are named, for each corpus


def report(
    *,
    tables: Mapping[str, Path],
    corpora_table: Path,
    analyses: Mapping[str, Path],
    scores: Mapping[str, Path],
    further: Mapping[str, Sequence[Path]],
    predictions: Mapping[str, Path],
    splits: Mapping[str, Mapping[str, Path]],
    labels: Mapping[str, Path],
    marks: Mapping[str, Path],
    checked: Mapping[str, Path],
    cases: Mapping[str, Path],
    texts: Sequence[Path],
    page: Output,
    viewer: Output,
    findings: Output,
    overview: Output,
    methods: Sequence[Output],
    plots: Output,
    comparisons: Sequence[Any],
    chance: Sequence[str],
    shown: Sequence[Mapping[str, Any]],
    baselines: Sequence[str],
    level: float,
    margin: float,
    trials: int,
    marks_follow: str,
) -> None:
    """`scores`, `further` and `predictions` are by evaluation, and `shown` by corpus.

    `texts` are read only for the versions that split them.
    """
    evidence = Evidence(
        read_comparisons(comparisons),
        chance,
        tables,
        analyses,
        scores,
        marks,
        level,
        margin,
        further,
    )
    answers = [
        answer(evidence, name, read_metadata(checked[name])["accepted"], baselines)
        for name in splits
    ]
    write_findings(findings.path, answers, margin)
    write_overview(overview.path, answers, margin)
    frames = [evidence.table(name) for name in tables]
    written = paragraphs(
        shown, read_frame(corpora_table), frames, Tests(level, margin, trials, marks_follow)
    )
    write_methods(methods, written)

    grids = {name: stored_grids(path) for name, path in tables.items()}
    for experiment, grid in beside_the_paper(evidence):
        grids[experiment].append(grid)
    sizes, *skipped = stored_grids(corpora_table)
    grids["corpora"], files = [sizes], {**tables, "corpora": corpora_table}
    drawn = _draw(evidence, answers, margin, plots.path)
    pictures = {name: found.pop(ANSWER)[0] for name, found in drawn.items() if ANSWER in found}
    write_page(
        page.path,
        "page.html",
        answers=answers,
        pictures=pictures,
        coverage=f"{100 * (1 - level):g}%",
        margin=margin,
        glossary=glossary(shown),
        tables={name: (grids[name], _all_rows(name, path)) for name, path in files.items()},
        plots=drawn,
        methods=written,
        methods_files=[attached(one.path.name, one.path.read_bytes()) for one in methods],
        viewer=viewer.path.name,
        skipped=skipped + _skipped(evidence, list(splits)),
        shown=shown,
        versions=_versions(
            [*texts, *predictions.values(), *scores.values(), *cases.values(), *tables.values()]
        ),
    )
    write_page(
        viewer.path,
        "viewer.html",
        viewer=collections(evidence, splits, labels, predictions),
        cases=[
            {"name": name, "probes": shown_cases(first_cases(path))} for name, path in cases.items()
        ],
        report=page.path.name,
        documents=DOCUMENTS,
    )


def _draw(
    evidence: Evidence, answers: Sequence[Answer], margin: float, folder: Path
) -> dict[str, dict[str, list[tuple[list[Attachment], str]]]]:
    """Return each plot's files and caption, by corpus and section."""
    drawn = {}
    with plot_style():
        for one in answers:
            (folder / one.corpus).mkdir(parents=True, exist_ok=True)
            sections: dict[str, list[Any]] = {name: [] for name in SECTIONS}
            for plot in figures(evidence, one, margin):
                files = []
                for name, content in files_of(plot.figure, plot.name).items():
                    (folder / one.corpus / name).write_bytes(content)
                    files.append(attached(f"{one.corpus}-{name}", content))
                sections[plot.section].append((files, plot.caption))
            drawn[one.corpus] = {name: listed for name, listed in sections.items() if listed}
    return drawn


def _all_rows(name: str, table: Path) -> Attachment:
    return attached(f"{name}.csv", csv_bytes(read_table(table)))


def _versions(files: Iterable[Path]) -> dict[str, list[str]]:
    """Return those that made these files, which after an upgrade may be several."""
    found = defaultdict(set)
    for path in files:
        for name, version in read_metadata(path).get("versions", {}).items():
            found[name].add(version)
    return {name: sorted(found[name]) for name in sorted(found, key=str.lower)}


def beside_the_paper(evidence: Evidence) -> Iterator[tuple[str, Grid]]:
    """The table of baselines has its own check against the paper."""
    for comparison in evidence.comparisons:
        rows = evidence.rows(comparison).filter(target="human", metric="rouge2_r")
        if not comparison.paper_corpus or comparison.checks_corpus or not len(rows):
            continue
        if comparison.split in evidence.split_of(comparison).absent:
            continue
        whole = rows["documents"][0] == published.SIZES[comparison.paper_corpus][-1]
        if not whole and (comparison.paper_corpus, "test") not in published.KNOWN:
            continue
        cells = [
            [Cell(system), Cell(f"{score:.1f}"), Cell(f"{theirs:.1f}")]
            for system, score in rows["system", "score"].rows()
            if (theirs := published.published(comparison.paper_corpus, system))
        ]
        header = [("", "System"), ("ROUGE-2 recall", "Ours"), ("ROUGE-2 recall", "Paper")]
        note = "The corpus, protocol and budget match. Vectors and training are yours."
        title = f"{comparison.corpus} beside Kedzie et al. (2018)"
        if cells:
            yield comparison.experiment, Grid(title, header, cells, 1, [note])


def _skipped(evidence: Evidence, corpora: Sequence[str]) -> list[Grid]:
    rows = [
        [Cell(corpus), Cell(str(row["id"])), Cell(row["reason"])]
        for corpus in corpora
        for row in evidence.analysis("skipped", corpus).head(MOST_SKIPPED).to_dicts()
    ]
    header = [("", name) for name in ("Corpus", "Id", "Reason")]
    return (
        [Grid(f"The first {MOST_SKIPPED} of each corpus", header, rows, 3, is_detail=True)]
        if rows
        else []
    )
