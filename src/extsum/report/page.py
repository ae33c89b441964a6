"""The `report` stage: one self-contained page, and its plots as files."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import matplotlib.style
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from extsum.common.storage import Output, write_text
from extsum.report import published
from extsum.report.evidence import Evidence, stored_grids
from extsum.report.figures import SECTIONS, figures
from extsum.report.findings import Answer, answer
from extsum.report.grid import Cell, Grid
from extsum.report.plots import STYLE, save
from extsum.report.viewer import collections

TEMPLATES = Path(__file__).with_name("templates")
MOST_SKIPPED = 20  # records that are named, for each corpus


def report(
    *,
    tables: list[Path],
    analyses: list[Path],
    scores: list[Path],
    predictions: list[Path],
    splits: list[Path],
    labels: list[Path],
    page: Output,
    plots: Output,
    corpora: Sequence[Mapping[str, Any]],
    trials: Sequence[Mapping[str, Any]],
    systems: Mapping[str, Mapping[str, Any]],
    level: float,
    margin: float,
) -> None:
    """Each of `corpora` has its `name`, its `settings` as shown, and whether it has `vectors`."""
    evidence = Evidence(tables, analyses, scores, trials, systems, level)
    answers = [answer(evidence, own["name"], margin, own["vectors"]) for own in corpora]
    grids = {path.stem: stored_grids(path) for path in tables}
    for experiment, grid in beside_the_paper(evidence):
        grids[experiment].append(grid)
    sizes, *skipped = grids.pop("corpora")
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["spans"] = _spans
    text = environment.get_template("page.html").render(
        answers=answers,
        coverage=f"{100 * (1 - level):g}%",
        margin=margin,
        tables={"corpora": [sizes]} | grids,
        plots=_draw(evidence, answers, margin, plots.path),
        folder=plots.path.name,
        viewer=collections(evidence, splits, labels, predictions),
        skipped=skipped + _skipped(evidence, [own["name"] for own in corpora]),
        corpora=corpora,
        versions=page.metadata.get("versions", {}),
    )
    write_text(page.path, text)


def _spans(header: Sequence[tuple[str, str]]) -> list[tuple[str, int]]:
    spans = [(group, len(list(own))) for group, own in groupby(group for group, _ in header)]
    return spans if any(group for group, _ in spans) else []


def _draw(
    evidence: Evidence, answers: Sequence[Answer], margin: float, folder: Path
) -> dict[str, list[dict[str, str]]]:
    """Snakemake empties the folder first, so it holds nothing stale."""
    sections: dict[str, list[dict[str, str]]] = {name: [] for name in SECTIONS}
    with matplotlib.style.context(["default", STYLE]):  # whatever the user's matplotlibrc says
        for one in answers:
            (folder / one.corpus).mkdir(parents=True, exist_ok=True)
            for plot in figures(evidence, one, margin):
                name = f"{one.corpus}/{plot.name}"
                svg = base64.b64encode(save(plot.figure, folder, name)).decode()
                shown = {"corpus": one.corpus, "name": name, "caption": plot.caption, "svg": svg}
                sections[plot.section].append(shown)
    return {name: own for name, own in sections.items() if own}


def beside_the_paper(evidence: Evidence) -> Iterator[tuple[str, Grid]]:
    """The table of baselines has its own check against the paper."""
    for trial in evidence.trials:
        rows = evidence.rows(trial).filter(target="human", metric="rouge2_r")
        if not trial.paper or trial.experiment == "baselines" or not len(rows):
            continue
        whole = rows["documents"][0] == published.SIZES[trial.paper][-1]
        if not whole and (trial.paper, "test") not in published.KNOWN:
            continue
        cells = [
            [Cell(system), Cell(f"{score:.1f}"), Cell(f"{theirs:.1f}")]
            for system, score in rows["system", "score"].rows()
            if (theirs := published.published(trial.paper, system))
        ]
        header = [("", "System"), ("ROUGE-2 recall", "Ours"), ("ROUGE-2 recall", "Paper")]
        note = "The corpus, protocol and budget match. Vectors and training are yours."
        title = f"{trial.corpus} beside Kedzie et al. (2018)"
        if cells:
            yield trial.experiment, Grid(title, header, cells, 1, [note])


def _skipped(evidence: Evidence, corpora: Sequence[str]) -> list[Grid]:
    rows = [
        [Cell(corpus), Cell(str(row["id"])), Cell(row["reason"])]
        for corpus in corpora
        for row in evidence.analysis("skipped", corpus).head(MOST_SKIPPED).to_dicts()
    ]
    header = [("", name) for name in ("Corpus", "Id", "Reason")]
    return [Grid(f"The first {MOST_SKIPPED} of each corpus", header, rows, 3)] if rows else []
