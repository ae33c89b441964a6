"""The jobs of the pretrained sentence encoder."""

from extsum.config.jobs.job import Job, Jobs
from extsum.config.sources import Source, expand
from extsum.config.systems import tag_sets


class PretrainedJobs(Jobs):
    def fetch_encoder(self, corpus: str) -> Job:
        name = self.study.corpora[corpus].pretrained
        sources: dict[str, Source | dict[str, Source]] = {}
        if expand(name):
            sources["pretrained"] = Source(paths=(name,))
        return Job("fetch-encoder", settings={"name": name}, sources=sources)

    def encode(self, corpus: str, words: str, shard: str) -> Job:
        """`words` is `all`, or an ablation."""
        tags = tag_sets(self.study.config)[words.removeprefix("no-")] if words != "all" else []
        inputs: dict[str, str | list[str]] = {
            "receipt": self.layout.encoder.format(corpus=corpus),
            "sentences": self.layout.sentences.format(corpus=corpus, shard=shard),
            "tags": [self.layout.tags.format(corpus=corpus, shard=shard)] if tags else [],
        }
        return Job("encode", inputs, {"ablated_tags": tags})

    def gather_encodings(self, corpus: str, words: str) -> Job:
        return Job(
            "gather-encodings", {"shards": self.shards(self.layout.encodings, corpus, words=words)}
        )
