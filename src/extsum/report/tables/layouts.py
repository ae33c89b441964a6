"""How each experiment's table is laid out: as one of Kedzie et al.'s Tables 2 to 5, or plainly."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from extsum.analysis.difference import Row
from extsum.metrics.protocols import ROUGE_METRICS
from extsum.report.tables import newsroom_layouts
from extsum.report.tables.grid import BOLD, BRACKETS, DAGGER, Cell, Grid
from extsum.report.tables.optional_metrics import optional_grids
from extsum.report.tables.results import VOID, Results, gain
from extsum.study.comparison import HUMAN
from extsum.study.contrast import Topic
from extsum.study.system import Kind, System, Variant
from extsum.wording import listed

SHORT_CLASSES = {"adjectives": "adj./adv.", "function": "function words"}


def _part_titles(system: System) -> tuple[str, str] | None:
    """Return what the paper calls a model's encoder and extractor, if the paper has both."""
    encoder, extractor = system.encoder, system.extractor
    if system.built_in and encoder and extractor and encoder.title and extractor.title:
        return encoder.title, extractor.title
    return None


def _leading(results: Results) -> list[tuple[str, str]]:
    return [(corpus, results.heading(corpus)) for corpus in results.leading]


def systems(results: Results) -> Grid:
    def rouge(corpus: str) -> list[str]:
        return [f"rouge{kind}_{results.rouge_metrics[corpus][-1]}" for kind in "12L"]

    columns = [
        (corpus, metric)
        for corpus, leading in results.leading.items()
        for metric in dict.fromkeys([*rouge(corpus), "meteor", leading, "words"])
        if metric == "words" or results.has(corpus, metric)
    ]

    def cell(corpus: str, system: System, metric: str) -> Cell:
        if metric == "words":
            return Cell(f"{row['words']:.0f}" if (row := results.row(corpus, system)) else "-")
        row = results.row(corpus, system, metric)
        if results.controlled:
            return results.against_control(row)
        return results.among_best(row, system.kind == Kind.ORACLE)

    header = [(c, "Words" if m == "words" else results.heading(c, m)) for c, m in columns]
    rows = [
        [Cell(system.name), *(cell(corpus, system, metric) for corpus, metric in columns)]
        for system in results.systems
    ]
    marks = f"{DAGGER} {BRACKETS}" if results.controlled else BOLD
    return Grid(
        f"Mean scores in the experiment {results.experiment}",
        [("", "System"), *header],
        rows,
        1,
        [marks],
    )


def architectures(results: Results) -> Grid:
    columns = [
        (corpus, metric)
        for corpus, leading in results.leading.items()
        for metric in dict.fromkeys(["meteor", leading])
        if results.has(corpus, metric)
    ]
    rows = []
    for system in results.systems:
        titles = _part_titles(system) if system.standard else None
        is_oracle = system.kind == Kind.ORACLE
        name = system.name if is_oracle and system.method else system.shown_name
        cells = (results.among_best(results.row(c, system, m), is_oracle) for c, m in columns)
        rows.append([*map(Cell, titles or (name, "-")), *cells])
    header = [("", "Encoder"), ("", "Extractor"), *((c, results.heading(c, m)) for c, m in columns)]
    return Grid("Each sentence encoder with each extractor", header, rows, 2, [BOLD])


def _pairs(title: str, column: str, names: tuple[str, str], topic: Topic, results: Results) -> Grid:
    """Tables 3 and 5: in each pair the better is bold, or both if they cannot be told apart."""
    variants = [
        (pair.tested.system, pair.control.system, pair.question.topic)
        for pair in results.planned_contrasts()
        if pair.tested.system.base_name == pair.control.system.name
    ]

    def cell(corpus: str, system: System) -> Cell:
        if (row := results.row(corpus, system)) is None:
            return Cell("-")
        if system.has_endings and row["control"]:
            bold = not (results.differs(row) and gain(row) < 0)
            return results.against_control(row, bold)
        rivals = [
            rival
            for tested, control, _ in variants
            if control.name == system.name and (rival := results.row(corpus, tested))
        ]
        if not rivals:  # a row that the user added
            return results.against_control(row)
        beaten = any(results.differs(rival) and gain(rival) > 0 for rival in rivals)
        return results.against_control(row, not beaten)

    stubs: dict[str, tuple[str, str]] = {}
    for tested, control, _ in (variant for variant in variants if variant[2] == topic):
        titles = _part_titles(control)
        averages = control.encoder and control.encoder.simplest
        name = titles[1] if titles and averages else control.name
        stubs |= {control.name: (name, names[0]), tested.name: (name, names[1])}
    rows = [
        [
            *map(Cell, stubs.get(system.name, (system.name, "-"))),
            *(cell(corpus, system) for corpus in results.leading),
        ]
        for system in results.systems
    ]
    pairs = "Extractors named alone use the averaging encoder. A pair's first row is the control."
    notes = [f"{pairs} {BOLD} {DAGGER} {BRACKETS}"]
    return Grid(title, [("", "Extractor"), ("", column), *_leading(results)], rows, 2, notes)


def ablation(results: Results) -> Grid:
    whole = results.systems[0]

    def cell(corpus: str, system: System) -> Cell:
        if (row := results.row(corpus, system)) is None or system.kind == Kind.ORACLE:
            return results.against_control(row)
        if results.bold_follows != "paper":
            return results.against_control(row, bold=results.is_unbeaten(row))
        rivals = (results.row(corpus, s) for s in results.systems if s.kind != Kind.ORACLE)
        best = (min if row["better"] == "lower" else max)(
            rival["score"] for rival in rivals if rival
        )
        return results.against_control(row, bold=row["score"] == best)

    def name(system: System) -> str:
        hidden = system.variant.ablation
        if system.base_name != whole.name or system.variant != Variant(ablation=hidden):
            return system.name
        return f"no {SHORT_CLASSES.get(hidden.name, hidden.name)}" if hidden else "all words"

    rows = [
        [Cell(name(system)), *(cell(corpus, system) for corpus in results.leading)]
        for system in results.systems
    ]
    bold = "Bold: the best, as in Kedzie et al." if results.bold_follows == "paper" else BOLD
    marks = f"Rows that name no system are {whole.name}. {bold} {DAGGER} {BRACKETS}"
    header = [("", "Ablation"), *_leading(results)]
    return Grid("Training and testing without a class of words", header, rows, 1, [marks])


def _p(value: float | None) -> str:
    return "-" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def interval(row: Row) -> str:
    if row["caveat"]:
        return VOID
    if row["difference_low"] is None:
        return "-"
    return f"{row['difference_low']:+.2f} to {row['difference_high']:+.2f}"


def _metrics(results: Results) -> str:
    """Name the leading metric, which corpora need not share."""
    names = {corpus: results.heading(corpus, short=False) for corpus in results.leading}
    if len(set(names.values())) == 1:
        return next(iter(names.values()))
    return listed([f"{name} on {corpus}" for corpus, name in names.items()])


def differences(results: Results) -> Grid:
    rows = [
        [
            *map(Cell, [system.name, corpus, row["control"]]),
            Cell(f"{row['difference']:+.2f}", dagger=results.differs(row)),
            *map(Cell, [interval(row), _p(row["p_value"]), _p(row["p_value_seeds"])]),
        ]
        for corpus in results.leading
        for system in results.systems
        if (row := results.row(corpus, system)) and row["control"]
    ]
    names = ["System", "Corpus", "Control", "Difference", "Interval", "p, paper", "p, seeds"]
    note = (
        f"Each is the system's {_metrics(results)} minus its control's. The "
        f"{100 * (1 - results.level):g}% interval and the last p-value account for seeds as well "
        "as documents; the other p-value is that of Kedzie et al.'s test. All are "
        f"Bonferroni-corrected within a corpus. {DAGGER}"
    )
    return Grid("Differences", [("", name) for name in names], rows, 3, [note], is_detail=True)


def score_intervals(results: Results) -> Grid:
    def cell(row: Row | None) -> Cell:
        if row is None:
            return Cell("-")
        low, high = row["score_low"], row["score_high"]
        if low is not None and row["metric"] in ROUGE_METRICS:  # few seeds can carry it further
            low, high = max(low, 0), min(high, 100)
        return Cell(f"{row['score']:.1f}", aside="" if low is None else f"{low:z.1f} to {high:.1f}")

    rows = [
        [Cell(system.name), *(cell(results.row(corpus, system)) for corpus in results.leading)]
        for system in results.systems
    ]
    note = (
        f"Each system's mean {_metrics(results)}, with its {100 * (1 - results.level):g}% "
        "interval. Systems share documents, so two can differ though their intervals overlap."
    )
    header = [("", "System"), *(("", corpus) for corpus in results.leading)]
    return Grid("Scores with their intervals", header, rows, 1, [note], is_detail=True)


def _for_each_target(layout: Callable[[Results], Grid], results: Results) -> list[Grid]:
    grids = []
    for target in results.targets:
        name = "the human summary" if target == HUMAN else "the oracle's extract"
        name += "" if target in (HUMAN, "oracle") else f" ({target})"
        suffix = "" if results.targets == [HUMAN] else f", against {name}"
        grid = layout(results.against(target))
        grids += [replace(grid, title=grid.title + suffix)] if grid.rows else []
    return grids


def embeddings(results: Results) -> Grid:
    names = ("Fixed", "Learned")
    return _pairs("Fixed and learned embeddings", "Embeddings", names, Topic.LEARNED, results)


def shuffle(results: Results) -> Grid:
    names = ("In order", "Shuffled")
    return _pairs("Training on shuffled sentences", "Order", names, Topic.SHUFFLE, results)


LAYOUTS: dict[str, Callable[[Results], list[Grid]]] = {
    "systems": partial(_for_each_target, systems),
    "architectures": partial(_for_each_target, architectures),
    "embeddings": partial(_for_each_target, embeddings),
    "ablation": partial(_for_each_target, ablation),
    "shuffle": partial(_for_each_target, shuffle),
    "searches": partial(_for_each_target, newsroom_layouts.searches),
    "targets": newsroom_layouts.targets,
}


def lay_out(layout: str, results: Results) -> list[Grid]:
    """Return the main table or tables, and then the differences and any optional metrics."""
    first, *rest = LAYOUTS[layout](results)
    first = replace(first, notes=first.notes + results.notes(), signatures=results.signatures())
    details = (
        grid for part in (differences, score_intervals) for grid in _for_each_target(part, results)
    )
    return [first, *rest, *details, *optional_grids(results)]
