"""The job that reads a corpus, and which corpora can be held to the paper."""

import re
from collections.abc import Sequence
from pathlib import Path

from extsum.common.errors import InputError
from extsum.common.folders import files_in
from extsum.config.corpus import Corpus
from extsum.config.experiments import Experiment
from extsum.config.formats import PAPER_CORPORA, READER_OPTIONS, TABULAR
from extsum.config.jobs.job import Job, Jobs
from extsum.config.settings import Settings
from extsum.config.sources import Source, expand
from extsum.config.study import Study
from extsum.corpora import READERS

SETTINGS = ("format", "filter", "min_words", "min_summary_words", "split", "drop_overlap")
SEES_LISTS = ["cnndm-train-list", "cnndm-valid-list", "cnndm-test-list"]
_MAY_BE_EXCEL = re.compile(r"\.(xls[xm]|zip|tar|tgz)\b", re.IGNORECASE)


class CorpusJobs(Jobs):
    def ingest(self, corpus: str) -> Job:
        own = self.study.corpora[corpus]
        values = own.model_dump()
        options = {name: values[name] for name in READER_OPTIONS.get(own.format, ())}
        if own.format in TABULAR and own.filter:
            options["fields"] = sorted(own.filter)
        settings = {name: values[name] for name in SETTINGS} | {
            "options": options,
            "sample": own.sample or {},
            "sort_by_id": own.format not in TABULAR,
        }
        paths = {str(split): Source(paths=tuple(at)) for split, at in (own.path or {}).items()}
        downloads = {name: Source(download=name) for name in _downloads(own)}
        return Job(
            "ingest",
            settings=settings,
            sources={"paths": paths, "downloads": downloads},
            parts={f"reader {own.format}": READERS[own.format]},
            libraries=("openpyxl",) if _may_be_excel(own) else (),
        )


def comparable(study: Study, experiment: Experiment) -> list[dict[str, str]]:
    """The corpora whose baselines were scored as the paper's were."""
    if experiment.name != "baselines" or experiment.split != "test":
        return []
    found = []
    for name in study.corpora_of(experiment):
        own = study.runs(experiment, name)[0].settings
        if paper := as_in_the_paper(own):
            found.append({"name": name, "paper": paper, "meteor": own.meteor.implementation})
    return found


def as_in_the_paper(own: Corpus) -> str | None:
    """Return which of the paper's corpora this is, if it is split, summarised and scored alike."""
    departs = own.protocol_name != "paper" or own.trigram_blocking or own.split.redraw
    if not own.paper_corpus or departs:
        return None
    theirs = Settings.model_validate(PAPER_CORPORA[own.paper_corpus])
    return own.paper_corpus if own.budget == theirs.budget else None


def _found(corpus: Corpus) -> list[Path]:
    return [path for own in (corpus.path or {}).values() for text in own for path in expand(text)]


def _may_be_excel(corpus: Corpus) -> bool:
    """A new openpyxl should not retrain the models of a CSV file."""
    files = (file for path in _found(corpus) for file in files_in(path))
    return corpus.format == "table" and any(_MAY_BE_EXCEL.search(file.name) for file in files)


def _downloads(corpus: Corpus) -> list[str]:
    if corpus.format != "cnndm":
        return [] if corpus.path else corpus.downloads
    if not corpus.path:
        return corpus.downloads + SEES_LISTS
    return SEES_LISTS if "all" in corpus.path and _needs_lists(_found(corpus)) else []


def _needs_lists(paths: Sequence[Path]) -> bool:
    from extsum.corpora.cnndm import needs_lists

    try:
        return needs_lists(paths)
    except InputError:  # the job meets the same damage, and reports it
        return False
