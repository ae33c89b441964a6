"""The jobs that prepare a corpus."""

from extsum.config.jobs.job import Job, Jobs
from extsum.config.sources import Source
from extsum.config.systems import tag_sets
from extsum.oracles import ORACLES


class TextJobs(Jobs):
    def fetch(self, download: str) -> Job:
        return Job("fetch", settings={"name": download})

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

    def gather_labels(self, corpus: str, labelling: str) -> Job:
        shards = self.shards(self.layout.labels, corpus, labelling=labelling)
        return Job("gather", {"shards": shards}, {"split": None})

    def gather_split(self, corpus: str, split: str) -> Job:
        return Job("gather", {"shards": self.sentences(corpus)}, {"split": split})

    def reward(self, corpus: str, labelling: str, limit: str) -> Job:
        """`labelling` is `human` if the reward's target is."""
        target = "human" if labelling == "human" else "oracle"
        labels = (
            self.shards(self.layout.labels, corpus, labelling=labelling)
            if target == "oracle"
            else []
        )
        inputs: dict[str, str | list[str]] = {"sentences": self.sentences(corpus), "labels": labels}
        return Job("reward", inputs, {"target": target, "limit": int(limit)})

    def embed(self, corpus: str) -> Job:
        vectors = self.study.corpora[corpus].vectors
        return Job(
            "embed",
            {"sentences": self.sentences(corpus)},
            sources={"vectors": Source.named(vectors)} if vectors else {},
        )
