"""The jobs that prepare a corpus."""

from extsum.config.formats import READER_OPTIONS
from extsum.config.jobs.job import Job, Jobs
from extsum.config.sources import Source
from extsum.config.systems import tag_sets
from extsum.corpora import READERS
from extsum.oracles import ORACLES


class TextJobs(Jobs):
    def fetch(self, download: str) -> Job:
        return Job("fetch", settings={"name": download})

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

    def segment(self, corpus: str, shard: str) -> Job:
        own = self.study.corpora[corpus]
        return Job(
            "segment",
            {"documents": self.layout.documents.format(corpus=corpus)},
            {"tokenized": own.tokenized, "shard": int(shard), "shards": own.shards},
            {"splitter": Source.named(own.splitter)},
        )

    def tag(self, corpus: str, shard: str) -> Job:
        return Job(
            "tag",
            {"sentences": self.layout.sentences.format(corpus=corpus, shard=shard)},
            sources={"splitter": Source.named(self.study.corpora[corpus].splitter)},
        )

    def variant(self, corpus: str, variant: str) -> Job:
        if variant == "shuffled":
            return Job("shuffle", {"shards": self.sentences(corpus)})
        tags = tag_sets(self.study.config)[variant.removeprefix("no-")]
        return Job("ablate", {"shards": self.shards(self.layout.tags, corpus)}, {"tags": tags})

    def label(self, corpus: str, labelling: str, shard: str) -> Job:
        found = self.study.find_labelling(labelling)
        return Job(
            "label",
            {"sentences": self.layout.sentences.format(corpus=corpus, shard=shard)},
            found.settings(),
            parts={f"oracle {found.method}": ORACLES[found.method]},
        )

    def embed(self, corpus: str) -> Job:
        vectors = self.study.corpora[corpus].vectors
        return Job(
            "embed",
            {"sentences": self.sentences(corpus)},
            sources={"vectors": Source.named(vectors)} if vectors else {},
        )
