"""The `report` stage: a page without the corpus's text, a viewer with some, and files for both."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from extsum.analysis.answers import Answer
from extsum.analysis.settings import Criteria
from extsum.corpora.viewed import DOCUMENTS
from extsum.engine.typed import as_type
from extsum.io.csv_files import csv_bytes
from extsum.io.storage import Output, read_metadata, read_table
from extsum.report.evidence import Evidence, StudyPaths
from extsum.report.figures.plots import Section, files_of, plot_style
from extsum.report.figures.study import figures
from extsum.report.pages.costs import Costs
from extsum.report.pages.methods import glossary, paragraphs, write_methods
from extsum.report.pages.probe_cases import first_cases, shown_cases
from extsum.report.pages.rendering import write_page
from extsum.report.pages.saving import Attachment, attached
from extsum.report.pages.terms import terms_in
from extsum.report.pages.viewer import ViewerPaths, collections
from extsum.report.settings import ShownCorpus
from extsum.report.tables import published
from extsum.report.tables.grid import Grid
from extsum.study.comparison import Comparison

MOST_SKIPPED = 20  # records that are named, for each corpus
Sections = dict[Section, list[tuple[list[Attachment], str]]]  # each plot's files and caption


def report(
    *,
    answers: Path,
    paths: StudyPaths,
    viewed: ViewerPaths,
    page: Output,
    viewer: Output,
    methods: Sequence[Output],
    plots: Output,
    comparisons: Sequence[Comparison],
    shown: Sequence[ShownCorpus],
    criteria: Criteria,
    bold_follows: str,
    last_jobs: Sequence[str],
) -> None:
    started = time.monotonic()
    evidence = Evidence(comparisons, paths, criteria)
    found: list[Answer] = as_type(list[Answer], read_metadata(answers)["answers"])
    written = paragraphs(evidence, shown, found, bold_follows, _asked(viewed))
    write_methods(methods, written)

    files = {**paths.tables, "corpora": paths.corpora}
    grids = {name: as_type(list[Grid], read_metadata(files[name])["grids"]) for name in files}
    for experiment, grid in models_beside_the_paper(evidence):
        grids[experiment].append(grid)
    grids["corpora"], skipped = grids["corpora"][:1], grids["corpora"][1:]
    drawn = {answer.corpus: _draw(evidence, answer, plots.path / answer.corpus) for answer in found}
    pictures = {
        corpus: sections.pop(Section.ANSWER)[0]
        for corpus, sections in drawn.items()
        if Section.ANSWER in sections
    }
    made = (*viewed.predictions.values(), *viewed.scores.values(), *viewed.cases.values())
    write_page(
        page.path,
        "page.html",
        answers=found,
        pictures=pictures,
        coverage=criteria.coverage,
        margin=criteria.margin,
        glossary=glossary(pair for corpus in shown for pair in corpus.systems),
        terms=partial(terms_in, shown),
        cost=Costs(str(page.path.parent), last_jobs, time.monotonic() - started).in_words,
        tables={name: (grids[name], _all_rows(name, path)) for name, path in files.items()},
        plots=drawn,
        methods=written,
        methods_files=[attached(file.path.name, file.path.read_bytes()) for file in methods],
        viewer=viewer.path.name,
        skipped=skipped + _skipped(evidence, [answer.corpus for answer in found]),
        shown=shown,
        versions=_versions([answers, *paths.texts, *made, *paths.tables.values()]),
    )
    write_page(
        viewer.path,
        "viewer.html",
        viewer=collections(evidence, viewed),
        cases=[
            {"name": name, "probes": shown_cases(first_cases(path))}
            for name, path in viewed.cases.items()
        ],
        report=page.path.name,
        documents=DOCUMENTS,
    )


def _asked(viewed: ViewerPaths) -> Iterator[tuple[str, str]]:
    """Yield what each live system has said of itself, in the files with its answers."""
    for name, path in viewed.answers.items():
        if particulars := read_metadata(path).get("particulars"):
            yield name, particulars


def _draw(evidence: Evidence, answer: Answer, folder: Path) -> Sections:
    folder.mkdir(parents=True, exist_ok=True)
    sections: Sections = {section: [] for section in Section}
    with plot_style():
        for plot in figures(evidence, answer):
            files = []
            for name, content in files_of(plot.figure, plot.name).items():
                (folder / name).write_bytes(content)
                files.append(attached(f"{answer.corpus}-{name}", content))
            sections[plot.section].append((files, plot.caption))
    return {section: listed for section, listed in sections.items() if listed}


def _all_rows(name: str, table: Path) -> Attachment:
    return attached(f"{name}.csv", csv_bytes(read_table(table)))


def _versions(files: Iterable[Path]) -> dict[str, list[str]]:
    """Return those that made these files, which after an upgrade may be several."""
    found = defaultdict(set)
    for path in files:
        for name, version in read_metadata(path).get("versions", {}).items():
            found[name].add(version)
    return {name: sorted(found[name]) for name in sorted(found, key=str.lower)}


def models_beside_the_paper(evidence: Evidence) -> Iterator[tuple[str, Grid]]:
    """The table of baselines has its own check against the paper."""
    for comparison in evidence.comparisons:
        rows = evidence.rows(comparison).filter(target="human", metric="rouge2_r")
        if not comparison.paper_corpus or comparison.checks_corpus or not len(rows):
            continue
        if comparison.split in read_metadata(evidence.paths.facts[comparison.corpus])["absent"]:
            continue
        whole = rows["documents"][0] == published.SIZES[comparison.paper_corpus][-1]
        if not whole and (comparison.paper_corpus, "test") not in published.KNOWN:
            continue
        cells = [
            [system, f"{score:.1f}", f"{theirs:.1f}"]
            for system, score in rows["system", "score"].rows()
            if (theirs := published.published(comparison.paper_corpus, system))
        ]
        header = [("", "System"), ("ROUGE-2 recall", "Ours"), ("ROUGE-2 recall", "Paper")]
        note = "The corpus, protocol and budget match. Vectors and training are yours."
        title = f"{comparison.corpus} beside Kedzie et al. (2018)"
        if cells:
            yield comparison.experiment, Grid.of(title, header, cells, 1, [note])


def _skipped(evidence: Evidence, corpora: Sequence[str]) -> list[Grid]:
    rows = [
        [corpus, str(row["id"]), row["reason"]]
        for corpus in corpora
        for row in evidence.analyses.of("skipped", corpus).head(MOST_SKIPPED).to_dicts()
    ]
    grid = Grid.of(f"The first {MOST_SKIPPED} of each corpus", ["Corpus", "Id", "Reason"], rows, 3)
    return [replace(grid, is_detail=True)] if rows else []
