"""What can be known to be wrong with a study before any job starts."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from extsum.config.corpus import Corpus
from extsum.config.formats import EXPECTED, READER_OPTIONS, READERS_ONLY
from extsum.corpora import SUMMARIES
from extsum.engine.sources import expand, one_file
from extsum.errors import InputError, suggest
from extsum.io.downloads.catalogue import DOWNLOADS
from extsum.study.evaluation import Evaluation
from extsum.study.experiments import Experiment
from extsum.study.family import families
from extsum.study.study import Study
from extsum.text.languages.table import ENGLISH, LANGUAGES


def check(study: Study) -> None:
    results = Path(study.results).resolve()
    needed = {name: study.corpora[name] for name in study.needed_corpora}
    _check_found(needed)
    for name, corpus in needed.items():
        _check_reader(f"corpora.{name}", corpus)
        _check_corpus(f"corpora.{name}", corpus, results)
        _check_language(name, corpus, study.config.corpora[name])
        for experiment in study.experiments_of(name):
            study.comparisons(experiment, name)
            study.optional_columns(experiment, name)
            probed = study.probed(experiment, name)
            trains = any(row.recipe and row.recipe.view.corpus == name for row in probed)
            if not corpus.has_references and (not probed or trains):
                raise InputError(
                    f"corpora.{name} has no references, so `{experiment.name}` cannot score or "
                    "train on it. Give it an experiment with `probes` and untrained systems."
                )
            if not corpus.splitter:
                _refuse_tags(study, experiment, name)
            if experiment.design.needs_vectors and not corpus.vectors:
                raise InputError(
                    f"vectors: {name} has none, so `{experiment.name}` has no fixed ones to compare"
                )
    for name in (name for experiment in study.selected for name in experiment.arms.corpora):
        if not needed[name].has_references:
            raise InputError(f"train_on: {name} has no references, so no model can learn from it")
    for name, probe in study.config.probes.items():
        one_file(f"probes.{name}.file", probe.file)
    for evaluation in (*study.evaluations, *study.all_probed):
        families()[evaluation.system.family].check_available(evaluation, study.config)
        _check_splits(evaluation, study.corpora)


def _check_language(name: str, corpus: Corpus, as_written: Corpus) -> None:
    for key in sorted({"splitter", "vectors"} - as_written.model_fields_set):
        download = DOWNLOADS.get(tool := getattr(corpus, key))
        if corpus.language and download and download.language not in ("", corpus.language):
            raise InputError(
                f"{key}: {tool} is for the language {download.language}, and {name} has "
                f"{corpus.language}. Move the setting to the corpora that it is meant for."
            )
    LANGUAGES[corpus.language_code].check_installed()
    meteor = corpus.meteor
    is_english_only = meteor.implementation == "1.5" or (
        meteor.implementation == "nltk" and meteor.wordnet
    )
    if is_english_only and corpus.language_code != ENGLISH:
        raise InputError(
            f"meteor: the 1.5 program and WordNet serve only English here. Give {name} "
            "`meteor: {implementation: nltk, wordnet: null}`."
        )


def _refuse_tags(study: Study, experiment: Experiment, corpus: str) -> None:
    users = [row.system.name for row in study.rows(experiment, corpus) if row.view.ablation]
    users += [probe for probe in experiment.probing.probes if probe in study.catalogue.ablations]
    if users:
        raise InputError(
            f"{experiment.name}: {users[0]} needs parts of speech, and {corpus} has no spaCy "
            "pipeline to tag them. Give the folder of one as `splitter`, or leave that out."
        )


def _check_splits(evaluation: Evaluation, corpora: Mapping[str, Corpus]) -> None:
    system = evaluation.system.name
    if evaluation.folds and not corpora[corpus := evaluation.view.corpus].shares.valid:
        raise InputError(f"corpora.{corpus}.split.valid: {system} needs a share above 0")
    for name, split in evaluation.splits_needed:
        if corpora[name].has_split(split):
            continue
        if corpora[name].shares.folds:
            raise InputError(
                f"corpora.{name}.split.folds: each fold has its own {split} split, so only `test` "
                "can be scored. To tune settings, use a `sweep`."
            )
        if corpora[name].shares.redraw:
            raise InputError(f"corpora.{name}.split.{split}: {system} needs a share above 0")
        raise InputError(
            f"corpora.{name}.path: {system} needs a {split} split. Add one, "
            "or change `run.experiments` or `run.split`."
        )


def unused_corpora(study: Study) -> Iterator[str]:
    """A user may have added a corpus to a file that lists others."""
    for name, corpus in study.config.corpora.items():
        if name not in study.needed_corpora and corpus.path:
            yield f"corpora.{name} is defined, but `run.corpora` does not list it"


def _check_found(corpora: Mapping[str, Corpus]) -> None:
    """Name all that are missing at once: a licence can take weeks."""
    missing = [
        f"corpora.{name}.path: say where the corpus is. {EXPECTED.get(corpus.format, '')}".strip()
        for name, corpus in corpora.items()
        if not corpus.path and not corpus.downloads
    ]
    if missing:
        raise InputError("\n".join(missing))


def _check_reader(where: str, corpus: Corpus) -> None:
    for key in READERS_ONLY:
        if key in corpus.model_fields_set and key not in READER_OPTIONS.get(corpus.format, ()):
            users = ", ".join(name for name, keys in READER_OPTIONS.items() if key in keys)
            raise InputError(
                f"{where}.{key}: the format {corpus.format!r} has no use for it; it is for {users}"
            )
    if known := SUMMARIES.get(corpus.format):
        for kind in corpus.summaries or [""]:
            if kind not in known:
                raise InputError(
                    f"{where}.summaries: unknown kind {kind!r}; {suggest(kind, known)}"
                )


def _check_corpus(where: str, corpus: Corpus, results: Path) -> None:
    for pattern in (pattern for paths in (corpus.path or {}).values() for pattern in paths):
        if not (found := expand(pattern)):
            raise InputError(f"{where}.path: nothing is at {pattern!r}, seen from {Path.cwd()}")
        if any(path.is_dir() and results.is_relative_to(path.resolve()) for path in found):
            raise InputError(f"{where}.path: {pattern!r} holds the results; keep the two apart")
    for key, implementation in (("jar", "1.5"), ("wordnet", "nltk")):
        given = key in corpus.meteor.model_fields_set and getattr(corpus.meteor, key)
        if given and corpus.meteor.implementation not in (implementation, "none"):
            raise InputError(f'meteor.{key}: it needs `meteor.implementation: "{implementation}"`')
    tools = {"splitter": corpus.splitter, "vectors": corpus.vectors}
    if (wordnet := corpus.meteor.wordnet) and len(expand(wordnet)) != 1:
        raise InputError(f"meteor.wordnet: there is no folder {wordnet!r}, seen from {Path.cwd()}")
    if corpus.meteor.implementation == "1.5":
        tools["meteor.jar"] = corpus.meteor.jar
    for key, text in tools.items():
        if text and text not in DOWNLOADS and len(expand(text)) != 1:
            raise InputError(f"{key}: {text!r} is neither a path nor one of {', '.join(DOWNLOADS)}")
