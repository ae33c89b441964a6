"""The stage that only NeuSum needs."""

from extsum.engine.artifact import Artifact
from extsum.engine.stage import Estimate, stage
from extsum.engine.work import Work
from extsum.study import artifacts
from extsum.study.fold_paths import fold_in, for_fold
from extsum.study.study import Study

REWARDS = Artifact("corpora/{corpus}/rewards/{splits}/{labelling}+{limit}.arrow")
HUMAN = "human"  # in place of a labelling, if the reward compares with the human summary


@stage(
    "extsum.families.neusum.reward:reward",
    memory=Estimate(500, 2),
    minutes=Estimate(10, 0.05),
    rewards=REWARDS,
)
def reward(study: Study, corpus: str, splits: str, labelling: str, limit: str) -> Work:
    labels = artifacts.training_labels(corpus, labelling, fold_in(splits))
    work = Work(
        inputs={
            "sentences": artifacts.SENTENCES.shards(study.corpora[corpus].shards, corpus=corpus),
            "labels": None if labelling == HUMAN else labels,
        },
        settings={"limit": int(limit)},
        libraries=study.word_libraries(corpus),
    )
    return for_fold(work, corpus, fold_in(splits))
