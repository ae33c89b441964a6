"""Each stage's function, and the libraries whose version shapes its result."""

from typing import NamedTuple


class Stage(NamedTuple):
    target: str
    libraries: tuple[str, ...] = ()


STAGES = {
    "fetch": Stage("extsum.downloads.cache:fetch"),
    "check-gpu": Stage("extsum.cli.check_gpu:check_gpu"),
    "ingest": Stage("extsum.corpora.ingest:ingest"),
    "segment": Stage("extsum.text.segment:segment", ("spacy",)),
    "tag": Stage("extsum.text.tag:tag", ("spacy",)),
    "ablate": Stage("extsum.training.variant:ablate"),
    "shuffle": Stage("extsum.training.variant:shuffle"),
    "label": Stage("extsum.oracles.stage:label", ("rouge-metric",)),
    "gather": Stage("extsum.common.gather:gather"),
    "embed": Stage("extsum.training.embed:embed", ("rouge-metric",)),
    "fetch-encoder": Stage("extsum.text.pretrained:fetch_encoder"),
    "encode": Stage(
        "extsum.training.encode:encode", ("sentence-transformers", "torch", "transformers")
    ),
    "gather-encodings": Stage("extsum.training.encodings:gather_encodings"),
    "reward": Stage("extsum.training.reward:reward", ("rouge-metric",)),
    "train": Stage("extsum.training.train:train", ("numba", "numpy", "torch")),
    "predict-baseline": Stage("extsum.evaluation.predictions:predict_baseline"),
    "predict-oracle": Stage("extsum.evaluation.predictions:predict_oracle"),
    "predict-model": Stage("extsum.evaluation.predict_model:predict_model", ("numba", "torch")),
    "score": Stage("extsum.evaluation.score:score", ("rouge-metric",)),
    "export": Stage("extsum.evaluation.export:export"),
    "table": Stage("extsum.report.table:table", ("numpy", "scipy")),
    "report": Stage("extsum.report.page:report", ("jinja2", "matplotlib", "numpy", "scipy")),
    "describe": Stage("extsum.report.corpora:describe"),
    "analyse-picks": Stage("extsum.evaluation.analyses.picks:analyse"),
    "analyse-training": Stage("extsum.evaluation.analyses.training:analyse"),
    "analyse-oracles": Stage("extsum.evaluation.analyses.oracles:analyse", ("rouge-metric",)),
    "analyse-words": Stage("extsum.evaluation.analyses.words:analyse"),
}

# Libraries that only one reader, baseline, oracle or metric needs.
PART_LIBRARIES = {
    **dict.fromkeys(["reader ami", "reader jats", "reader nyt"], ("lxml",)),
    "oracle exact": ("highspy",),
    "baseline random": ("numpy",),
    "baseline textrank": ("rouge-metric", "scipy"),
}
