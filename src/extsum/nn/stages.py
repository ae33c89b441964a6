"""From sentences to what a model reads: word ids, vectors, tags and variants."""

from extsum.corpora.stages import sentences_of
from extsum.engine.artifact import Artifact, File
from extsum.engine.sources import named_sources
from extsum.engine.stage import NLTK_EXTRAS, Estimate, Pace, stage
from extsum.engine.work import Work, on_device
from extsum.study import artifacts
from extsum.study.fold_paths import fold_in, for_fold, split_in
from extsum.study.study import Study

# Large and small models may run on different devices, so each size has its own.
PRECISION = Artifact("precision/{size}.json")


def precision_file(is_large: bool) -> File:
    return PRECISION.at(size="large" if is_large else "small")


def tags_of(study: Study, corpus: str) -> list[File]:
    return artifacts.TAGS.shards(study.corpora[corpus].shards, corpus=corpus)


@stage(
    "extsum.nn.training.embed:embed",
    memory=Estimate(1200, 1),
    minutes=Estimate(15, 0.02),
    skipped_imports=("torch", *NLTK_EXTRAS),
    ids=artifacts.IDS,
    vocabulary=artifacts.VOCABULARY,
    table=artifacts.VECTORS,
    rouge_ids=artifacts.ROUGE_IDS,
    rouge_ids_without_stopwords=artifacts.ROUGE_IDS_WITHOUT_STOPWORDS,
)
def embed(study: Study, corpus: str, splits: str) -> Work:
    vectors = study.corpora[corpus].vectors
    work = Work(
        inputs={"sentences": sentences_of(study, corpus)},
        settings={"split": split_in(splits)},
        sources=named_sources(vectors=vectors),
        libraries=study.word_libraries(corpus),
    )
    return for_fold(work, corpus, fold_in(splits))


@stage(
    "extsum.text.tag:tag",
    memory=Estimate(3000, 2),
    minutes=Estimate(10, 1),
    pace=Pace(2, 25),
    libraries=("spacy",),
    skipped_imports=("torch",),
    tags=artifacts.TAGS,
)
def tag(study: Study, corpus: str, shard: str) -> Work:
    return Work(
        inputs={"sentences": artifacts.SENTENCES.at(corpus=corpus, shard=shard)},
        sources=named_sources(splitter=study.corpora[corpus].splitter),
    )


@stage("extsum.nn.training.variant:shuffle", memory=Estimate(400, 2), variant=artifacts.VARIANT)
def variant(study: Study, corpus: str, splits: str, variant: str) -> Work:
    if ablation := study.catalogue.ablations.get(variant):
        work = Work(
            inputs={"shards": tags_of(study, corpus)},
            settings={"split": split_in(splits), "tags": ablation.tags},
            function="extsum.nn.training.variant:ablate",
        )
    else:
        work = Work(inputs={"shards": sentences_of(study, corpus)})
    return for_fold(work, corpus, fold_in(splits))


@stage(
    "extsum.nn.training.precision:choose_precision",
    memory=Estimate(1000),
    minutes=Estimate(5),
    may_use_gpu=True,
    fetches=True,  # a new choice would train the models again
    precision=PRECISION,
)
def choose_precision(study: Study, size: str) -> Work:
    return on_device(Work(), study.config, is_large=size == "large")
