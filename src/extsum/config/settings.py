"""The settings that the top level gives to every corpus, and a corpus to itself.

Defaults are the values of Kedzie et al.
"""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, create_model, field_validator, model_validator

from extsum.config.families import family_keys
from extsum.config.fields import (
    Count,
    LanguageCode,
    Name,
    Positive,
    Probability,
    ProtocolName,
    Section,
    Share,
    Text,
    Whole,
    distinct,
    one_of,
)
from extsum.metrics import protocols
from extsum.oracles import ORACLES
from extsum.oracles.options import DEFAULT_NODES, HIGHEST_ORDER
from extsum.text.languages.table import ENGLISH


class BudgetSection(Section):
    words: Count | None = None
    """Whitespace-separated words; characters in Chinese, Japanese and Thai."""
    sentences: Count | None = None
    """Whole sentences."""

    @model_validator(mode="after")
    def _one_limit(self) -> Self:
        if (self.words is None) == (self.sentences is None):
            raise ValueError("give either words or sentences")
        return self

    def plain(self) -> protocols.Budget:
        return protocols.Budget(self.words or 0, self.sentences or 0)


class Model(Section):
    dropout: Probability = 0.25
    """On embeddings, recurrent outputs and hidden layers."""
    encoder_size: Count = 300
    """The word-level GRU, for each direction."""
    filter_maps: Annotated[list[Count], Field(min_length=1)] = [25, 25, 50, 50, 50, 50]
    """The CNN encoder's feature maps for the widths 1, 2, 3 and so on."""
    extractor_size: Count = 300
    """Each sentence-level GRU, for each direction."""
    mlp_size: Count = 100
    """The scorer's hidden layer; also SummaRunner's sentence and document vectors."""
    position_size: Count = 16
    """SummaRunner's position and quartile embeddings."""
    min_count: Count = 3
    """How often a word must occur in training to get a learned embedding."""
    max_vocabulary: Count = 100_000
    """The most learned embeddings."""
    embedding_size: Count = 200
    """The size of learned embeddings that do not start from `vectors`."""


class Training(Section):
    epochs: Count = 50
    """The most that are run. By default the one with the best validation ROUGE-2 is kept."""
    patience: Count | None = None
    """[Stop](experiments.md#when-training-stops) after this many epochs without a better one."""
    average_weights: bool = False
    """Keep a moving average of the weights at the last epoch, in place of the best epoch."""
    learning_rate: Positive = 0.0001
    """Adam's."""
    batch_size: Count = 32
    """Documents in a step."""
    clip: Positive | None = 5.0
    """The limit on each element of the gradient."""
    class_weights: bool = True
    """Weigh positive labels by the ratio of negatives to positives."""
    loss: Name | None = None
    """One of your `losses`, for the models of Kedzie et al. By default their likelihood."""
    teacher_forcing: Share = 0.5
    """The share of epochs in which Cheng & Lapata's decoder reads the gold labels."""
    threads: Count = 1
    """CPU threads of a training job, whatever `--cores` is. They change the weights."""
    precision: Literal["float32", "tf32", "bfloat16", "auto"] = "float32"
    """Of matrix products. `tf32` needs a GPU, and [`auto`](reruns.md#precision) may be bfloat16."""


class Oracle(Section):
    method: Annotated[str, AfterValidator(one_of(ORACLES))] = "greedy"
    """The [search](oracles.md) that makes labels."""
    order: Annotated[Count, Field(le=HIGHEST_ORDER)] | None = None
    """The n-gram order of its objective. By default the method or the protocol decides."""
    measure: Literal["recall", "f1"] | None = None
    """The measure of its objective. By default the method or the protocol decides."""
    window: Count | None = None
    """How many of a document's first sentences it may pick; never more than `sentence_limit`."""
    sentences: Count | None = None
    """The most sentences it picks. By default a sentence budget decides, else the method."""
    nodes: Count = DEFAULT_NODES
    """The most solver nodes that `exact` spends on a document."""


class MeteorSection(Section):
    implementation: Literal["nltk", "1.5", "none"] = "nltk"
    """NLTK's formula, the METEOR 1.5 program (needs Java), or no METEOR."""
    wordnet: Text | None = None
    """A folder with WordNet, such as `~/nltk_data/corpora/wordnet`, for NLTK's synonyms."""
    jar: Text = "meteor-1.5"
    """The 1.5 program: a download's name, or your `meteor-1.5.jar` with `data/` beside it."""

    @field_validator("implementation", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        """YAML reads an unquoted 1.5 as a number."""
        return str(value) if isinstance(value, float) else value


class BertScoreSection(Section):
    model: Text | None = None
    """A name on the hub, or a folder. By default [that of the language](scores.md#bertscore)."""
    layer: Count | None = None
    """Whose vectors are matched. The usual models have a default."""


class CommonSettings(Section):
    seeds: Annotated[list[Whole], Field(min_length=1), AfterValidator(distinct)] = [
        3423452,
        8747842,
        2347283,
        7234821,
        5247881,
    ]
    """Each model is trained once for each."""
    probe_seeds: Annotated[list[Whole], AfterValidator(distinct)] = []
    """More seeds, for experiments that only probe. `quick` fills seven or more up to twelve."""
    shards: Annotated[Count, Field(le=1000)] = 32
    """Parallel jobs for splitting, tagging and labelling. It changes only bfloat16's rounding."""
    budget: BudgetSection = BudgetSection(words=protocols.DEFAULT_WORDS)
    """The length of a summary: one of the two. Long references need it set."""
    protocol: ProtocolName | None = None
    """How to label, validate and score: by default `paper` for words and `full` for sentences."""
    sentence_limit: Count | None = None
    """Labels, training and validation see only this many sentences. Testing sees them all."""
    language: LanguageCode | None = None
    """[Its code](languages.md), such as `fr`. Without it, any but English text stops a run."""
    splitter: Text | None = "en_core_web_md"
    """The spaCy pipeline that splits and tags: a download's name, a folder, or null for rules."""
    vectors: Text | None = "en_core_web_md"
    """A download such as `en_core_web_lg`, a spaCy pipeline, or a GloVe or word2vec text file."""
    trigram_blocking: bool = False
    """Skip a sentence that shares three words in a row with one already picked."""
    model: Model = Model()
    training: Training = Training()
    oracle: Oracle = Oracle()
    meteor: MeteorSection = MeteorSection()
    bertscore: BertScoreSection = BertScoreSection()

    @field_validator("seeds", "probe_seeds", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        if isinstance(value, int):
            raise ValueError("expected a list of seeds, such as [1, 2, 3]")
        return value

    @property
    def language_code(self) -> str:
        return self.language or ENGLISH

    @property
    def protocol_name(self) -> str:
        return self.protocol or protocols.default_protocol(self.budget.plain())


if TYPE_CHECKING:  # a type checker cannot know the families' keys
    Settings = CommonSettings
else:
    Settings = create_model("Settings", __base__=CommonSettings, **family_keys())
