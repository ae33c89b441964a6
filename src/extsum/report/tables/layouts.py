"""How each experiment's table is laid out: as one of Kedzie et al.'s Tables 2 to 5, or plainly."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from extsum.analysis.difference import Interval, Row, shown_p
from extsum.report.tables import newsroom_layouts
from extsum.report.tables.grid import BOLD, BRACKETS, DAGGER, Cell, Grid, Heading
from extsum.report.tables.optional_metrics import optional_grids
from extsum.report.tables.results import VOID, Results, gain
from extsum.study.comparison import HUMAN
from extsum.study.contrast import Topic
from extsum.study.system import Kind, System, Variant
from extsum.wording import listed

log = logging.getLogger(__name__)

SHORT_CLASSES = {"adjectives": "adj./adv.", "function": "function words"}


def _part_titles(system: System) -> tuple[str, str] | None:
    """Return what the paper calls a model's encoder and extractor, if the paper has both."""
    encoder, extractor = system.encoder, system.extractor
    if system.built_in and encoder and extractor and encoder.title and extractor.title:
        return encoder.title, extractor.title
    return None


def _headings(results: Results) -> list[tuple[str, str]]:
    return [(corpus, results.heading(corpus)) for corpus in results.leading]


def _line(results: Results, shown: Callable[[Row], Cell], system: System) -> list[str | Cell]:
    """Return a system's cell for each corpus's leading metric."""
    return [results.cell(shown, corpus, system) for corpus in results.leading]


def systems(results: Results) -> Grid:
    marked = results.against_control if results.controlled else results.among_best
    header: list[Heading] = ["System"]
    rows: list[list[str | Cell]] = [[system.name] for system in results.systems]
    for corpus, leading in results.leading.items():
        rouge = [f"rouge{kind}_{results.by_corpus[corpus].rouge_metric[-1]}" for kind in "12L"]
        metrics = _scored(results, corpus, [*rouge, "meteor", leading])
        header += [(corpus, results.heading(corpus, metric)) for metric in metrics]
        header.append((corpus, "Words"))
        for cells, system in zip(rows, results.systems, strict=True):
            cells += [results.cell(marked, corpus, system, metric) for metric in metrics]
            cells.append(results.cell(lambda row: f"{row['words']:.0f}", corpus, system))
    title = f"Mean scores in the experiment {results.comparisons[0].experiment}"
    return Grid.of(title, header, rows, 1, [f"{DAGGER} {BRACKETS}" if results.controlled else BOLD])


def _scored(results: Results, corpus: str, metrics: list[str]) -> list[str]:
    """Return those that the corpus has, each once."""
    return [metric for metric in dict.fromkeys(metrics) if results.column(corpus, metric)]


def architectures(results: Results) -> Grid:
    columns = [
        (corpus, metric)
        for corpus, leading in results.leading.items()
        for metric in _scored(results, corpus, ["meteor", leading])
    ]
    rows = []
    for system in results.systems:
        titles = _part_titles(system) if system.standard else None
        name = system.name if system.kind == Kind.ORACLE and system.method else system.shown_name
        cells = (results.cell(results.among_best, c, system, metric) for c, metric in columns)
        rows.append([*(titles or (name, "-")), *cells])
    headings = [(corpus, results.heading(corpus, metric)) for corpus, metric in columns]
    title = "Each sentence encoder with each extractor"
    return Grid.of(title, ["Encoder", "Extractor", *headings], rows, 2, [BOLD])


def _pairs(title: str, column: str, names: tuple[str, str], topic: Topic, results: Results) -> Grid:
    """Tables 3 and 5: in each pair the better is bold, or both if they cannot be told apart."""
    variants = [
        (pair.tested.system, pair.control.system, pair.question.topic)
        for comparison in results.comparisons
        for pair in comparison.planned_contrasts()
        if pair.tested.system.base_name == pair.control.system.name
    ]

    def cell(system: System, row: Row) -> Cell:
        if system.has_endings and row["control"]:
            return results.against_control(row, bold=not (results.differs(row) and gain(row) < 0))
        rivals = [
            rival
            for tested, control, _ in variants
            if control.name == system.name and (rival := results.row(row["corpus"], tested))
        ]
        beaten = any(results.differs(rival) and gain(rival) > 0 for rival in rivals)
        # A row that the user added has no rivals.
        return results.against_control(row, bold=bool(rivals) and not beaten)

    stubs: dict[str, tuple[str, str]] = {}
    for tested, control, _ in (variant for variant in variants if variant[2] == topic):
        titles = _part_titles(control)
        averages = control.encoder and control.encoder.simplest
        name = titles[1] if titles and averages else control.name
        stubs |= {control.name: (name, names[0]), tested.name: (name, names[1])}
    rows = [
        [
            *stubs.get(system.name, (system.name, "-")),
            *_line(results, partial(cell, system), system),
        ]
        for system in results.systems
    ]
    pairs = "Extractors named alone use the averaging encoder. A pair's first row is the control."
    notes = [f"{pairs} {BOLD} {DAGGER} {BRACKETS}"]
    return Grid.of(title, ["Extractor", column, *_headings(results)], rows, 2, notes)


def ablation(results: Results) -> Grid:
    whole = results.systems[0]

    def cell(row: Row) -> Cell:
        if row["system"] in results.oracles:
            return results.against_control(row)
        if results.bold_follows != "paper":
            return results.against_control(row, bold=results.is_unbeaten(row))
        scores = [rival["score"] for rival in results.rivals(row)]
        best = min(scores) if row["better"] == "lower" else max(scores)
        return results.against_control(row, bold=row["score"] == best)

    def name(system: System) -> str:
        hidden = system.variant.ablation
        if system.base_name != whole.name or system.variant != Variant(ablation=hidden):
            return system.name
        return f"no {SHORT_CLASSES.get(hidden.name, hidden.name)}" if hidden else "all words"

    rows = [[name(system), *_line(results, cell, system)] for system in results.systems]
    bold = "Bold: the best, as in Kedzie et al." if results.bold_follows == "paper" else BOLD
    marks = f"Rows that name no system are {whole.name}. {bold} {DAGGER} {BRACKETS}"
    header: list[Heading] = ["Ablation", *_headings(results)]
    return Grid.of("Training and testing without a class of words", header, rows, 1, [marks])


def _metrics(results: Results) -> str:
    """Name the leading metric, which corpora need not share."""
    names = {corpus: results.heading(corpus, short=False) for corpus in results.leading}
    if len(set(names.values())) == 1:
        return next(iter(names.values()))
    return listed([f"{name} on {corpus}" for corpus, name in names.items()])


def differences(results: Results) -> Grid:
    def cells(row: Row) -> list[str | Cell]:
        size = Cell(f"{row['difference']:+.2f}", dagger=results.differs(row))
        bounds = "-" if row["difference_low"] is None else Interval.of(row, "difference").bounds()
        tests = [
            VOID if row["caveat"] else bounds,
            shown_p(row["p_value"]),
            shown_p(row["p_value_seeds"]),
        ]
        return [row["system"], row["corpus"], row["control"], size, *tests]

    rows = [row for corpus in results.leading for row in results.column(corpus) if row["control"]]
    names = ["System", "Corpus", "Control", "Difference", "Interval", "p, paper", "p, seeds"]
    note = (
        f"Each is the system's {_metrics(results)} minus its control's. The "
        f"{results.criteria.coverage} interval and the last p-value account for seeds as well "
        "as documents; the other p-value is that of Kedzie et al.'s test. All are "
        f"Bonferroni-corrected within a corpus. {DAGGER}"
    )
    return replace(Grid.of("Differences", names, map(cells, rows), 3, [note]), leading=[3, 4])


def score_intervals(results: Results) -> Grid:
    def cell(row: Row) -> Cell:
        low, high = row["score_low"], row["score_high"]
        return Cell(f"{row['score']:.1f}", aside="" if low is None else f"{low:z.1f} to {high:.1f}")

    rows = [[system.name, *_line(results, cell, system)] for system in results.systems]
    note = (
        f"Each system's mean {_metrics(results)}, with its {results.criteria.coverage} "
        "interval. Systems share documents, so two can differ though their intervals overlap."
    )
    return Grid.of("Scores with their intervals", ["System", *results.leading], rows, 1, [note])


def _for_each_target(layout: Callable[[Results], Grid], results: Results) -> Iterator[Grid]:
    for target in results.targets:
        name = "the human summary" if target == HUMAN else "the oracle's extract"
        name += "" if target in (HUMAN, "oracle") else f" ({target})"
        suffix = "" if results.targets == [HUMAN] else f", against {name}"
        if (grid := layout(results.against(target))).rows:
            yield replace(grid, title=grid.title + suffix)


def embeddings(results: Results) -> Grid:
    names = ("Fixed", "Learned")
    return _pairs("Fixed and learned embeddings", "Embeddings", names, Topic.LEARNED, results)


def shuffle(results: Results) -> Grid:
    names = ("In order", "Shuffled")
    return _pairs("Training on shuffled sentences", "Order", names, Topic.SHUFFLE, results)


LAYOUTS = {
    "systems": systems,
    "architectures": architectures,
    "embeddings": embeddings,
    "ablation": ablation,
    "shuffle": shuffle,
    "searches": newsroom_layouts.searches,
}


def lay_out(layout: str, results: Results) -> list[Grid]:
    """Return the main table or tables, and then the differences and any optional metrics."""
    if layout == "targets":  # the one layout that has all targets in one table
        first, rest = newsroom_layouts.targets(results), list[Grid]()
    else:
        first, *rest = _for_each_target(LAYOUTS[layout], results)
    if lengths := list(results.length_notes()):
        log.warning("%s", " ".join(lengths))
    notes = [*first.notes, *results.notes(), *lengths]
    first = replace(
        first,
        notes=notes,
        remarks=[*first.remarks, *results.remedies()],
        signatures=results.signatures(),
    )
    details = [*_for_each_target(differences, results), *_for_each_target(score_intervals, results)]
    folded = [replace(grid, is_detail=True) for grid in details]
    headings = _headings(results)
    main = [
        replace(grid, leading=[n for n, heading in enumerate(grid.header) if heading in headings])
        for grid in (first, *rest)
    ]
    return [*main, *folded, *optional_grids(results)]
