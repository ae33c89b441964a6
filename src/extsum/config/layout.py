"""Where each artifact lives under the results."""

from pathlib import Path
from typing import Any


class Layout:
    def __init__(self, results: str) -> None:
        self.root = root = str(Path(results).expanduser())
        corpus = f"{root}/corpora/{{corpus}}"
        model = f"{root}/models/{{corpus}}/{{system}}/{{seed}}"

        self.receipt = f"{root}/downloads/{{download}}.json"
        self.documents = f"{corpus}/documents.parquet"
        self.notices = f"{corpus}/notices.parquet"
        self.sentences = f"{corpus}/sentences/{{shard}}.parquet"
        self.tags = f"{corpus}/tags/{{shard}}.parquet"
        self.labels = f"{corpus}/labels/{{labelling}}/{{shard}}.parquet"
        self.all_labels = f"{corpus}/labels/{{labelling}}.parquet"
        self.split = f"{corpus}/{{split}}.parquet"
        self.ids = f"{corpus}/words/ids.arrow"
        self.vocabulary = f"{corpus}/words/vocabulary.parquet"
        self.vectors = f"{corpus}/words/vectors.arrow"
        self.validation = [f"{corpus}/words/rouge{suffix}.arrow" for suffix in ("", "-nostop")]
        self.variant = f"{corpus}/variants/{{variant}}.arrow"
        self.encoder = f"{corpus}/encodings/model.json"
        self.encodings = f"{corpus}/encodings/{{words}}/{{shard}}.parquet"
        self.sentence_vectors = f"{corpus}/encodings/{{words}}.arrow"
        self.sentence_rows = f"{corpus}/encodings/{{words}}.parquet"
        self.rewards = f"{corpus}/rewards/{{labelling}}+{{limit}}.arrow"
        self.weights = f"{model}/model.safetensors"
        self.settings = f"{model}/settings.json"
        self.curve = f"{model}/curve.parquet"
        self.predictions = f"{root}/predictions/{{corpus}}/{{system}}/{{split}}.parquet"
        self.scores = f"{root}/scores/{{corpus}}/{{system}}/{{split}}{{against}}.parquet"
        self.export = f"{root}/exports/{{corpus}}/{{system}}/{{split}}.{{ending}}"
        self.report = f"{root}/report.html"
        self.plots = f"{root}/report-plots"
        self.code = Path(root, "state", "code.json")

    def checkpoint_of(self, wildcards: Any) -> str:
        run = f"{wildcards.corpus}/{wildcards.system}/{wildcards.seed}"
        return f"{self.root}/checkpoints/{run}.safetensors"

    def table(self, name: str = "{experiment}") -> list[str]:
        return [f"{self.root}/tables/{name}.{ending}" for ending in ("parquet", "csv", "md", "tex")]

    def analysis(self, name: str) -> list[str]:
        return [f"{self.root}/analyses/{name}.{ending}" for ending in ("parquet", "csv")]

    def log(self, *parts: str) -> str:
        return f"{self.root}/logs/{'/'.join(parts)}.log"
