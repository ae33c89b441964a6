"""What can be known to be wrong before any job starts."""

from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path

from extsum.common.errors import InputError, suggest
from extsum.config.code import file_hash
from extsum.config.corpus import Corpus
from extsum.config.formats import EXPECTED, READER_OPTIONS, READERS_ONLY
from extsum.config.runs import Run
from extsum.config.sources import expand
from extsum.config.study import Study
from extsum.corpora import SUMMARIES
from extsum.downloads.catalogue import DOWNLOADS


def check(study: Study) -> None:
    config = study.config
    if set(config.results) & set("{}"):
        raise InputError("results: Snakemake would read the braces in this path as a wildcard")
    _check_found(study.corpora)
    for name, corpus in study.corpora.items():
        _check_reader(f"corpora.{name}", corpus)
        _check_corpus(f"corpora.{name}", corpus, Path(config.results).expanduser().resolve())
    for part in ("encoders", "extractors"):
        for name, plugin in getattr(config, part).items():
            file_hash(file := _one_file(f"{part}.{name}.file", plugin.file))
            if plugin.name.encode() not in file.read_bytes():
                raise InputError(f"{part}.{name}.name: {file} has no {plugin.name!r}")
    _check_outside(study)
    for run, split in study.selected_runs():
        if run.system.encoder == "pretrained" and not find_spec("sentence_transformers"):
            raise InputError(f"{run.system.name} needs `pip install 'extsum[pretrained]'`")
        _check_splits(run, split)
    for name, corpus in study.corpora.items():
        if not corpus.vectors and study.experiments["embeddings"] in study.experiments_of(name):
            raise InputError(
                f"vectors: {name} has none, so `embeddings` has no fixed ones to compare"
            )


def _check_splits(run: Run, scored: str) -> None:
    given, shares = run.settings.path or {"all": []}, run.settings.split
    for split in [scored, *(["train", "valid"] if run.system.kind == "model" else [])]:
        can_be_cut = split == "valid" and "train" in given and shares.valid
        if shares.redraw:
            if split != "train" and not getattr(shares, split):
                raise InputError(
                    f"corpora.{run.corpus}.split.{split}: {run.system.name} needs a share above 0"
                )
        elif "all" not in given and split not in given and not can_be_cut:
            raise InputError(
                f"corpora.{run.corpus}.path: {run.system.name} needs a {split} split. Add one, "
                "or change `run.experiments` or `run.split`."
            )


def unused_corpora(study: Study) -> Iterator[str]:
    """A user who defines a corpus and forgets to list it would get the default study instead."""
    for name, corpus in study.config.corpora.items():
        if name not in study.corpora and corpus.path:
            yield f"corpora.{name} is defined, but `run.corpora` does not list it"


def _check_outside(study: Study) -> None:
    for name, own in study.config.systems.items():
        for corpus in own.summaries if isinstance(own.summaries, dict) else ():
            if corpus not in study.config.corpora:
                hint = suggest(corpus, study.config.corpora)
                raise InputError(f"systems.{name}.summaries: unknown corpus {corpus!r}; {hint}")
    for corpus in study.corpora:
        for experiment in study.experiments_of(corpus):
            runs = study.runs(experiment, corpus)
            needed = set((experiment.controls or {}).values()) or {experiment.systems[0].name}
            if absent := needed - {run.system.name for run in runs}:
                raise InputError(
                    f"systems.{absent.pop()}.summaries: {experiment.name} needs a file for {corpus}"
                )
            for run in runs:
                if file := run.system.summaries_of(corpus):
                    _one_file(f"systems.{run.system.name}.summaries", file)


def _check_found(corpora: Mapping[str, Corpus]) -> None:
    """Name all that are missing at once: a licence can take weeks."""
    missing = [
        f"corpora.{name}.path: say where the corpus is. {EXPECTED.get(own.format, '')}".strip()
        for name, own in corpora.items()
        if not own.path and not own.downloads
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


def _one_file(key: str, text: str) -> Path:
    if len(found := expand(text)) != 1 or not found[0].is_file():
        raise InputError(f"{key}: there is no file {text!r}, seen from {Path.cwd()}")
    return found[0]
