"""The whole config."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, Field, create_model

from extsum.config.corpus import Corpus
from extsum.config.families import family_sections
from extsum.config.fields import (
    Count,
    Name,
    Names,
    Positive,
    ProtocolName,
    Section,
    Tag,
    Text,
    Whole,
    distinct,
)
from extsum.config.settings import BudgetSection, Model, Oracle, Settings, Training

Listed = Annotated[Names, Field(min_length=1)]


class RunSection(Section):
    corpora: Names = []
    """The corpora to run. By default those that your file adds."""
    experiments: Listed | None = None
    """The experiments for all of them. By default each corpus's own `experiments`."""
    split: Literal["valid", "test"] = "test"
    """The split to score. Tune on `valid`."""


class CommonSystemSection(Section):
    base: Text | None = None
    """The built-in system to start from, such as `avg-rnn` or `cnn-seq2seq+learned`."""
    summaries: Text | dict[Name, Text] | None = None
    """Or an outside system's table of `id` and `summary`; or one for each corpus, by name."""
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


class Plugin(Section):
    file: Text
    """Your Python file."""
    name: Text
    """The class in it."""
    options: dict[str, Any] = {}
    """Further arguments of its constructor."""


class Significance(Section):
    trials: Annotated[Count, Field(ge=100, le=10**7)] = 10_000
    """Of approximate randomisation."""
    level: Annotated[Positive, Field(lt=0.5)] = 0.05
    """Of the tests, and one minus the coverage of the intervals."""


class Report(Section):
    margin: Positive = 0.5
    """In points. Something "does not matter" only if its whole interval is this close to 0."""


class Config(Settings):
    results: Text = "results"
    """Where everything is written."""
    cache: Text | None = None
    """Where downloads are kept. By default `$EXTSUM_CACHE`, else `~/.cache/extsum`."""
    run: RunSection = RunSection()
    device: Literal["cpu", "cuda", "auto"] = "cpu"
    """Where to train. `auto` uses CUDA if it is there, and `cuda` fails at once without it."""
    jobs_per_gpu: Count = 1
    """How many training jobs share one local GPU. The rest wait."""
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
