"""The whole config."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, Field, create_model

from extsum.config.corpus import Corpus
from extsum.config.families import family_sections
from extsum.config.fields import (
    Count,
    Encoding,
    Name,
    Names,
    Positive,
    ProtocolName,
    Section,
    Tag,
    Text,
    Whole,
    distinct,
    one_of,
    variable_name,
    web_address,
    with_text,
)
from extsum.config.formats import READ_AS
from extsum.config.settings import BudgetSection, Model, Oracle, Settings, Training
from extsum.metrics.interface import Better
from extsum.probes import DRAWS

Listed = Annotated[Names, Field(min_length=1)]


class RunSection(Section):
    corpora: Names = []
    """The corpora to run. By default those that your file adds."""
    experiments: Listed | None = None
    """The experiments for all of them. By default each corpus's own `experiments`."""
    split: Literal["valid", "test"] = "test"
    """The split to score. Tune on `valid`."""
    metrics: Names = []
    """[Optional ones](scores.md#optional-metrics): `fragments`, `bertscore`, or your `metrics`."""


class Plugin(Section):
    file: Text
    """Your Python file."""
    name: Text
    """The class or function in it."""
    options: dict[str, Any] = {}
    """Its keyword arguments."""


class FunctionSection(Plugin):
    batch: Count | None = None
    """It then takes a list of up to this many documents, and returns a list."""


class MetricSection(Plugin):
    better: Better | None = "higher"
    """Null if it only describes a summary."""
    scale: Positive | None = None
    """Turns its values into points: 100 if they run from 0 to 1. Findings need it."""


class EndpointSection(Section):
    url: Annotated[str, AfterValidator(web_address)]
    """Its address, such as `http://127.0.0.1:8000/v1`. Nothing is sent anywhere else."""
    model: Text
    """The model's name there."""
    key_variable: Annotated[str, AfterValidator(variable_name)] | None = None
    """The environment variable that holds the key. Without it, no key is sent."""
    concurrency: Annotated[Count, Field(le=256)] = 4
    """The most calls at once."""
    timeout: Positive = 120
    """Seconds for one attempt, up to the end of its response."""
    retries: Whole = 5
    """More attempts after a rate limit, a server's fault or a lost connection."""


class CommonSystemSection(Section):
    base: Text | None = None
    """The built-in system to start from, such as `avg-rnn` or `cnn-seq2seq+learned`."""
    ranker: Plugin | None = None
    summaries: Text | dict[Name, Text] | None = None
    """Or an [outside system's file](experiments.md#outside-systems), or one for each corpus."""
    encoding: Encoding = "utf-8"
    """Of that file."""
    read_as: Annotated[str, AfterValidator(one_of(READ_AS))] | None = None
    """The ending that its name lacks, if it is a table."""
    function: FunctionSection | None = None
    huggingface: Text | None = None
    """Or a sequence-to-sequence or chat model: its name on the hub, or its folder."""
    endpoint: EndpointSection | None = None
    run: Text | None = None
    """Or the folder of a trained run from another study."""
    code: list[Text] = []
    """The files of that run's own encoder or extractor."""
    prompt: Annotated[str, AfterValidator(with_text)] | None = None
    """With `{text}` where the document goes. By default a chat model writes three sentences."""
    decoding: dict[str, Any] | None = None
    """Passed to the model, such as `{temperature: 0}`."""
    version: Text | None = None
    """Change it when the system behind a name has changed, to ask it again."""
    max_calls: Whole | None = None
    """A job that would bring its stored answers above this stops before its first call."""
    max_words: Count | None = None
    """Its input limit. A live system's documents are cut there, and the rest counts as hidden."""
    batch_size: Count | None = None
    """The documents that a Hugging Face model gets at once; by default 8."""
    model: Model = Model()
    training: Training = Training()
    oracle: Oracle = Oracle()


if TYPE_CHECKING:  # a type checker cannot know the families' keys
    SystemSection = CommonSystemSection
else:
    SystemSection = create_model("SystemSection", __base__=CommonSystemSection, **family_sections())


class ExperimentSection(Section):
    systems: Listed | None = None
    """The rows of the table. A built-in experiment has its own."""
    also: Names = []
    """Systems to add to those."""
    control: Text | None = None
    """What the others are tested against. By default the best system that is not an oracle."""
    split: Literal["valid", "test"] | None = None
    """In place of `run.split`."""
    targets: Annotated[list[Literal["human", "oracle"]], Field(min_length=1)] | None = None
    """What to score against: by default the human summary, and not the oracle's extract."""
    protocol: ProtocolName | None = None
    """In place of the corpus's. Models are trained for it."""
    budget: BudgetSection | None = None
    """In place of the corpus's. Models are trained for it, and an unset protocol follows it."""
    metric: Text | None = None
    """In place of `report.metric`."""
    probes: Names | None = None
    """The [edits](probes.md) of the scored documents that each system is asked about."""
    draws: Annotated[Count, Field(le=100)] = DRAWS
    """How often a random probe is drawn."""
    documents: Count | None = None
    """Probe a seeded sample of this size, and score no others. The built-in ones take 1,000."""
    train_on: Names = []
    """Also train its models on each of these corpora, and test them here."""
    train_sizes: Annotated[list[Count], AfterValidator(distinct)] = []
    """Also train them on this many documents. Each size holds the smaller ones."""
    sweep: dict[Text, Annotated[list[Any], Field(min_length=1)]] = {}
    """Values to try, such as `{training.learning_rate: [0.001, 0.003]}`. Validation chooses."""


class Significance(Section):
    trials: Annotated[Count, Field(ge=100, le=10**7)] = 10_000
    """Of approximate randomisation."""
    level: Annotated[Positive, Field(lt=0.5)] = 0.05
    """Of the tests, and one minus the coverage of the intervals."""
    marks: Literal["seeds", "paper"] = "seeds"
    """The test that bold and daggers follow. The paper's ignores how much seeds differ."""


class Report(Section):
    margin: Positive = 0.5
    """In points. Something "does not matter" only if its whole interval is this close to 0."""
    metric: Text | None = None
    """What findings use, such as `rougeL_f` or `bertscore_f`. By default the protocol's ROUGE-2."""
    better: Better | None = None
    """That metric's direction, if it is an optional one. `density` and the like have none."""


class Config(Settings):
    results: Text = "results"
    """Where everything is written."""
    cache: Text | None = None
    """Where downloads are kept. By default `$EXTSUM_CACHE`, else `~/.cache/extsum`."""
    run: RunSection = RunSection()
    device: Literal["cpu", "cuda", "auto"] | None = None
    """[Where models run](cluster.md#gpus). By default, a job that is given a GPU uses it."""
    jobs_per_gpu: Count = 1
    """How many jobs share one local GPU. The rest wait."""
    share_process: bool = True
    """On one Linux machine, [load the libraries once](cluster.md#one-machine) for all jobs."""
    checkpoint_seconds: Whole = 120
    """How often training saves its state, so that a killed job can go on."""
    freeze_code: bool = False
    """Rerun nothing because extsum or a library changed."""
    significance: Significance = Significance()
    report: Report = Report()
    corpora: dict[Name, Corpus] = {}
    systems: dict[Name, SystemSection] = {}
    experiments: dict[Name, ExperimentSection] = {}
    ablations: dict[Name, Annotated[list[Tag], Field(min_length=1), AfterValidator(distinct)]] = {}
    """Your own tag sets. `numbers: [NUM, SYM]` adds `+no-numbers` to the experiment `ablation`."""
    encoders: dict[Name, Plugin] = {}
    extractors: dict[Name, Plugin] = {}
    losses: dict[Name, Plugin] = {}
    probes: dict[Name, Plugin] = {}
    metrics: dict[Name, MetricSection] = {}
