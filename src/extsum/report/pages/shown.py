"""What the report and the methods paragraph say of a corpus's settings and systems."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from extsum.config.corpus import Corpus
from extsum.io.file_names import file_name, without_folders
from extsum.report.settings import Pairs, ShownCorpus, Values
from extsum.study.evaluation import Evaluation
from extsum.study.family import families, trained_family
from extsum.study.lengths import budget_in_words, length_of
from extsum.study.study import Study
from extsum.study.system import Kind, System
from extsum.wording import listed

SHOWN = {"language", "format", "path", "download", "preset", "tokenized", "splitter"}
# Their defaults often do not apply, as the shares of a corpus that has its own splits.
SHOWN_IF_SET = {
    "filter",
    "min_words",
    "min_summary_words",
    "sample",
    "exclude",
    "drop_overlap",
    "accept",
    "split",
    "sentence_limit",
    "trigram_blocking",
    "meteor",
}
PREPARING = {"language", "tokenized", "splitter"} | SHOWN_IF_SET - {"exclude", "meteor"}
ENDINGS = {
    "learned": "marks a model that also learns its word embeddings",
    "shuffled": "marks a model that was trained and validated on sentences in a random order",
    "blocking": "marks a system that skips a sentence which shares a trigram with an earlier pick",
}


def shown_of(study: Study, corpus: str) -> ShownCorpus:
    """Return only what shaped a result, so that no other setting reruns the report."""
    kinds = {False: study.evaluations, True: study.all_probed}
    rows = [(row, probed) for probed in kinds for row in kinds[probed] if row.view.corpus == corpus]
    of_corpus = _of_corpus(study, corpus)
    rivals = [row for row in rows if row[0].system.kind != Kind.ORACLE]
    return ShownCorpus(
        corpus,
        settings=of_corpus + _with_exceptions(_by_system(study, rows)),
        prepared=[pair for pair in of_corpus if pair[0].partition(".")[0] in PREPARING],
        by_system=_by_system(study, rivals),
        systems=list(
            dict.fromkeys(pair for row, _ in rows for pair in _explained(study, row.system))
        ),
        particulars=[
            (row.system.base_name, words)
            for row, _ in rows
            if not row.system.arm.grid  # its table says what the sweep chose
            for words in families()[row.system.family].particulars(row, study.config)
        ],
    )


def _of_corpus(study: Study, corpus: str) -> Pairs:
    settings, config = study.corpora[corpus], study.config
    experiments = [experiment.name for experiment in study.experiments_of(corpus)]
    values = {"experiments": experiments} | settings.model_dump(include=SHOWN)
    if settings.path:
        values["path"] = {split: [*map(file_name, paths)] for split, paths in settings.path.items()}
    values |= settings.model_dump(include=SHOWN_IF_SET, exclude_defaults=True)
    values["significance"] = config.significance.model_dump()
    values["report.margin"] = config.report.margin
    return [(name, _text(value)) for name, value in _flattened(values) if value is not None]


def _by_system(study: Study, rows: Iterable[tuple[Evaluation, bool]]) -> list[tuple[str, Values]]:
    """Return each setting's values with their systems. The usual value comes first."""
    systems: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for row, is_probed in rows:
        seeds = [("seeds under the probes" if is_probed else "seeds", list(row.seeds))]
        for name, value in (*_settings_of(study, row), *(seeds if row.seeds else ())):
            systems[name][_text(value)][row.name.partition("@")[0]] = None
    return [
        (name, sorted(((value, [*found[value]]) for value in found), key=lambda use: -len(use[1])))
        for name, found in sorted(systems.items())
    ]


def _with_exceptions(by_system: Iterable[tuple[str, Values]]) -> Pairs:
    return [
        (name, "; ".join([usual, *(f"{value} for {', '.join(names)}" for value, names in others)]))
        for name, ((usual, _), *others) in by_system
    ]


def _settings_of(study: Study, evaluation: Evaluation) -> Iterator[tuple[str, object]]:
    yield "budget", length_of(evaluation)
    yield "protocol", evaluation.metrics.protocol
    if evaluation.labelling:
        yield "oracle's search", evaluation.labelling.name
    recipe = evaluation.recipe
    if not recipe or recipe.points:  # a sweep's settings are in its table
        return
    family = trained_family(recipe.family)
    settings: Corpus = study.resolver.recipe_settings[recipe.view.corpus, recipe.name]
    if recipe.task.labels and recipe.learns:
        yield "training labels", recipe.task.labels
    yield "validated under", f"{settings.protocol_name}, {budget_in_words(settings.budget.plain())}"
    if family.input_setting:
        yield family.input_setting, getattr(settings, family.input_setting)
    if recipe.starts_from:
        yield "starts from", recipe.starts_from
    described = {"model": recipe.model, "training": recipe.training, "task": recipe.task.stored()}
    read = {name.rpartition(".")[2] for name, _ in _flattened(described)}
    for name, value in _flattened(settings.model_dump(include={*family.sections} - {"oracle"})):
        if name.rpartition(".")[2] in read:
            yield name, value


def _explained(study: Study, system: System) -> Iterator[tuple[str, str]]:
    """Yield its name and each of its endings, with words that follow those as a subject."""
    family, endings = families()[system.family], system.variant.endings()
    if system.lacks:  # it is explained by the whole one
        whole = next(one for one in family.systems(study.config) if not one.lacks)
        yield from _explained(study, whole)
    inherited = [f"`+{name}`" for name in endings if name not in system.named_variant.endings()]
    yield (
        system.base_name,
        family.about(system) + (f", with {listed(inherited)}" if inherited else ""),
    )
    for ending in endings:
        hidden = system.variant.ablation
        tags = ", ".join(hidden.tags) if hidden else ""
        yield f"+{ending}", ENDINGS.get(ending, f"marks a model that sees no word tagged {tags}")


def _flattened(values: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return without_folders(value) if isinstance(value, str) else json.dumps(value)
