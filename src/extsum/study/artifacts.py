"""What a study makes, and where each kind of file lives under the results."""

from collections.abc import Sequence

from extsum.engine.artifact import Artifact, File
from extsum.study.evaluation import Evaluation
from extsum.study.fit import Fit, Recipe


class SystemArtifact(Artifact):
    """One that each system has."""

    def of_fit(self, fit: Fit) -> File:
        return self.at(corpus=fit.recipe.view.corpus, system=fit.recipe.name, seed=fit.seed)

    def of_evaluation(self, evaluation: Evaluation, **wildcards: object) -> File:
        view = evaluation.view
        return self.at(corpus=view.corpus, system=evaluation.name, split=view.split, **wildcards)


def analysis(name: str) -> Artifact:
    return Artifact(f"analyses/{name}", ("parquet", "csv"))


def scores_of(evaluation: Evaluation) -> File:
    against = f"{AGAINST}{evaluation.against.name}" if evaluation.against else ""
    return SCORES.of_evaluation(evaluation, against=against)


def cases_of(evaluation: Evaluation, experiment: str) -> File:
    return CASES.at(corpus=evaluation.view.corpus, system=evaluation.name, experiment=experiment)


def values_of(evaluation: Evaluation, metrics: Sequence[str]) -> list[File]:
    """Further metrics compare with the human summary only."""
    names = () if evaluation.against else metrics
    return [VALUES.of_evaluation(evaluation, metric=name) for name in names]


def probed_values_of(evaluation: Evaluation, experiment: str, metrics: Sequence[str]) -> list[File]:
    where = cases_of(evaluation, experiment).wildcards
    return [PROBED_VALUES.at(**where, metric=name) for name in metrics]


def training_labels(corpus: str, labelling: str, fold: int) -> File:
    where = {"corpus": corpus, "labelling": labelling}
    return FOLD_LABELS.at(**where, fold=fold) if fold else TRAINING_LABELS.at(**where)


def choice_of(recipe: Recipe) -> File:
    return CHOICE.at(corpus=recipe.view.corpus, system=recipe.name)


def transfer_checks(*evaluations: Evaluation) -> tuple[File, ...]:
    """Return those that must pass before a model from another corpus is used."""
    moves = dict.fromkeys(
        (row.view.corpus, row.system.arm.corpus, row.view.split) for row in evaluations
    )
    return tuple(
        TRANSFER_CHECKED.at(corpus=corpus, source=source, split=split)
        for corpus, source, split in moves
        if source
    )


AGAINST = "-against-"
ALL_WORDS = "all"  # in a path, where the label of an ablation could stand
TABLE_ENDINGS = ("parquet", "csv", "md", "tex")

DOCUMENTS = Artifact("corpora/{corpus}/documents.parquet")
NOTICES = Artifact("corpora/{corpus}/notices.parquet")
FACTS = Artifact("corpora/{corpus}/marks.parquet")  # about each document
CHECKED = Artifact("corpora/{corpus}/checked.json")
TRANSFER_CHECKED = Artifact("corpora/{corpus}/transfer/{source}/{split}.json")
SENTENCES = Artifact("corpora/{corpus}/sentences/{shard}.parquet")
SPLIT = Artifact("corpora/{corpus}/{split}.parquet")
TAGS = Artifact("corpora/{corpus}/tags/{shard}.parquet")
LABEL_SHARDS = Artifact("corpora/{corpus}/labels/{labelling}/{shard}.parquet")
LABELS = Artifact("corpora/{corpus}/labels/{labelling}.parquet")
TRAINING_LABELS = Artifact("corpora/{corpus}/labels/{labelling}/training.parquet")
VALIDATION_LABELS = Artifact("corpora/{corpus}/labels/{labelling}/validation.parquet")
FOLD_LABELS = Artifact("corpora/{corpus}/labels/{labelling}/training@fold-{fold}.parquet")

# These are made for each split of a view, so that no test document can retrain a model.
IDS = Artifact("corpora/{corpus}/words/{splits}/ids.arrow")
VOCABULARY = Artifact("corpora/{corpus}/words/{splits}/vocabulary.parquet")
VECTORS = Artifact("corpora/{corpus}/words/{splits}/vectors.arrow")
ROUGE_IDS = Artifact("corpora/{corpus}/words/{splits}/rouge.arrow")
ROUGE_IDS_WITHOUT_STOPWORDS = Artifact("corpora/{corpus}/words/{splits}/rouge-nostop.arrow")
VARIANT = Artifact("corpora/{corpus}/variants/{splits}/{variant}.arrow")

WEIGHTS = SystemArtifact("models/{corpus}/{system}/{seed}/model.safetensors")
RUN_SETTINGS = SystemArtifact("models/{corpus}/{system}/{seed}/settings.json")
CURVE = SystemArtifact("models/{corpus}/{system}/{seed}/curve.parquet")
CHOICE = SystemArtifact("models/{corpus}/{system}/choice.parquet")
PREDICTIONS = SystemArtifact("predictions/{corpus}/{system}/{split}.parquet")
EXPECTED = SystemArtifact("expected/{corpus}/{system}/{split}.parquet")
SCORES = SystemArtifact("scores/{corpus}/{system}/{split}{against}.parquet")
SUMMARIES = SystemArtifact("summaries/{corpus}/{system}/{split}.parquet")
EDITS = Artifact("corpora/{corpus}/edits/{experiment}.parquet")
CASES = SystemArtifact("scores/{corpus}/{system}/probes/{experiment}.parquet")
VALUES = SystemArtifact("metrics/{corpus}/{metric}/{system}/{split}.parquet")
PROBED_VALUES = SystemArtifact("metrics/{corpus}/{metric}/{system}/probes/{experiment}.parquet")
EXPORTED_EDITS = Artifact("exports/{corpus}/{experiment}.edits.jsonl")
EXPORT = SystemArtifact("exports/{corpus}/{system}/{split}.{ending}")

TABLE = Artifact("tables/{experiment}", TABLE_ENDINGS)
CORPORA_TABLE = Artifact("tables/corpora", TABLE_ENDINGS)
REPORT = Artifact("report.html")
VIEWER = Artifact("viewer.html")
FINDINGS = Artifact("findings.json")
FIRST_ANSWER = Artifact("differences/headlines/{corpus}.txt")
OVERVIEW = Artifact("overview.json")
METHODS = Artifact("methods", ("md", "tex", "bib"))
PLOTS = Artifact("report-plots", is_folder=True)
