from extsum.corpora.stages import sentences_of
from extsum.engine.artifact import Artifact
from extsum.engine.stage import stage
from extsum.engine.work import Work
from extsum.study.fold_paths import fold_in, for_fold

COUNTS = Artifact("corpora/{corpus}/toy/{splits}.json")


@stage("extsum.families.toy.counting:count_words", counts=COUNTS)
def count_words(study, corpus, splits):
    work = Work(inputs={"sentences": sentences_of(study, corpus)})
    return for_fold(work, corpus, fold_in(splits))
