"""The job that reads a corpus."""

from extsum.config.formats import READER_OPTIONS
from extsum.config.jobs.job import Job, Jobs
from extsum.config.sources import Source
from extsum.corpora import READERS


class CorpusJobs(Jobs):
    def ingest(self, corpus: str) -> Job:
        own = self.study.corpora[corpus]
        values = own.model_dump()
        paths: dict[str, Source] = {"all": Source(download=own.download or "")}
        if own.path:
            paths = {split: Source(paths=tuple(files)) for split, files in own.path.items()}
        names = ("format", "min_words", "min_summary_words", "split")
        settings = {name: values[name] for name in names} | {
            "options": {name: values[name] for name in READER_OPTIONS.get(own.format, ())},
            "sort_by_id": own.format != "table",
        }
        parts = {f"reader {own.format}": READERS[own.format]}
        return Job("ingest", {}, settings, {"paths": paths}, parts)
